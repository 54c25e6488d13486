#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/semi_infinite/single_loop/steps.hpp"

namespace hestenes {

namespace semi_infinite {

struct FixedWeight {
  double weight;

  template <Real Scalar>
  Scalar operator()(const Pressure<Scalar>& /*at*/, Scalar /*barrier*/) const {
    return static_cast<Scalar>(weight);
  }
};

}  // namespace semi_infinite

struct GdmaOptions {
  double weight = 1;  ///< ρ
  InnerAscentOptions ascent = {};
  SearchOptions search = {};  ///< for the final search only
};

/// Gradient descent with multiple ascents, a baseline: x ← x − γ(∇ₓφ + ρ∇ₓψ), with the ascents of
/// `IdbPd`. It solves the constrained problem only if ρ is the optimal multiplier.
template <class Optimizer>
class Gdma {
 public:
  explicit Gdma(Optimizer optimizer, GdmaOptions options = {})
      : optimizer_(std::move(optimizer)), options_(options) {
    require_nonnegative("Gdma weight", options.weight);
    require_positive("the ascent's step", options.ascent.step);
    validate(options.search);
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    return semi_infinite::SingleLoopSteps<Held, Optimizer, ExperimentSchedule,
                                          semi_infinite::FixedWeight>(
        std::forward<Held>(problem), optimizer_, ExperimentSchedule(), {options_.weight},
        options_.ascent, options_.search);
  }

 private:
  Optimizer optimizer_;
  GdmaOptions options_;
};

}  // namespace hestenes
