#pragma once

#include "hestenes/methods/semi_infinite/discretization/steps.hpp"
#include "hestenes/methods/semi_infinite/run/problem_model.hpp"

namespace hestenes {

/// Blankenship and Falk's adaptive discretisation, a baseline: any method for finite problems
/// solves the problem on a few points of each W, and then the most violated point is added. One
/// iteration is one such round.
template <class FiniteMethod>
class Discretization {
 public:
  explicit Discretization(FiniteMethod method, const DiscretizationOptions& options = {})
      : method_(std::move(method)), options_(options) {
    require(options.inner_iterations.value_or(1) >= 1, "inner_iterations must be at least 1");
    require(options.points >= 0 && options.points <= 4096, "points must lie in [0, 4096], but is ",
            options.points);
    validate(options.search);
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    using Steps = semi_infinite::DiscretizationSteps<
        ScalarOf<Held>, BoxLike<SetOf<decltype(problem.finite())>>, FiniteMethod>;
    return semi_infinite::Typed<Held, Steps>(std::forward<Held>(problem), method_, options_);
  }

 private:
  FiniteMethod method_;
  DiscretizationOptions options_;
};

}  // namespace hestenes
