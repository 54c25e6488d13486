#pragma once

#include "hestenes/core/options.hpp"
#include "hestenes/core/status.hpp"
#include "hestenes/inner/damped.hpp"
#include "hestenes/inner/lbfgs.hpp"

namespace hestenes {

template <class I, class Scalar = double>
concept InnerMethod = InnerSolver<I, Scalar> || PrimalOptimizer<I, Scalar>;

template <Real Scalar>
struct Minimum {
  Status status;  ///< solved, stalled, iteration_limit, or evaluation_error at the start
  Scalar value;
  Scalar residual;  ///< the largest entry of the gradient that the set does not absorb
  Count steps;
};

/// Minimises smooth functions of one size over a set, never leaving it. Only the constructor
/// allocates. What it learns of the curvature carries over to the next call, until `reset()`.
template <Real Scalar, InnerMethod<Scalar> Inner = Lbfgs>
class Minimizer {
 public:
  explicit Minimizer(Index variables, const Inner& inner = Inner())
      : descent_(variables), rule_(prepare(inner, variables)) {}

  void reset() {
    descent_.reset();
    rule_.reset();
  }

  /// Improves x in place, until the residual is at most the tolerance.
  template <SmoothFunction<Scalar> Function, Set<Scalar> S = Everywhere>
  Minimum<Scalar> minimize(Function&& function, View<Scalar> x, Scalar tolerance,
                           Count max_steps = 10'000, const S& set = S()) {
    require_nonnegative("tolerance", static_cast<double>(tolerance));
    require_size("x", x.size(), descent_.at.x.size());
    require_finite("x", x);
    set.project(x);
    if (!begin(function, set, x)) {
      return {Status::evaluation_error, infinite<Scalar>, infinite<Scalar>, 0};
    }
    Count steps = 0;
    while (residual() > tolerance && steps < max_steps && step(function, set)) ++steps;
    x = at().x;
    const Status failure = steps < max_steps ? Status::stalled : Status::iteration_limit;
    return {residual() <= tolerance ? Status::solved : failure, at().value, residual(), steps};
  }

  /// To step by hand from a point of the set. False if the function is not finite there.
  template <SmoothFunction<Scalar> Function, Set<Scalar> S>
  [[nodiscard]] bool begin(Function& function, const S& set, const ConstView<Scalar>& x) {
    require_size("x", x.size(), descent_.at.x.size());
    descent_.at.x = x;
    return descent_.begin(function, set);
  }

  /// False, without a move, if no better point was found.
  template <SmoothFunction<Scalar> Function, Set<Scalar> S>
  bool step(Function& function, const S& set) {
    return rule_.step(function, set, descent_);
  }

  [[nodiscard]] const Sample<Scalar>& at() const { return descent_.at; }
  [[nodiscard]] Scalar residual() const { return max_norm(descent_.at.reduced); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(descent_, rule_);
  }

 private:
  static auto prepare(const Inner& inner, Index variables) {
    if constexpr (InnerSolver<Inner, Scalar>) {
      return inner.template prepare<Scalar>(variables);
    } else {
      return detail::Damped<Scalar, RunningOf<Inner, Scalar>>(
          inner.template prepare<Scalar>(variables), variables);
    }
  }

  Descent<Scalar> descent_;
  decltype(prepare(std::declval<const Inner&>(), 0)) rule_;
};

}  // namespace hestenes
