#pragma once

#include "hestenes/primal/projected.hpp"
#include "hestenes/problem/concepts.hpp"

namespace hestenes::detail {

/// One step of any optimizer within the problem's set, which leaves the old point as it is.
template <class Held, class Optimizer>
class PrimalMove {
  using Scalar = ScalarOf<Held>;
  using Point = PointOf<Held>;
  using Running = RunningOf<Optimizer, Scalar>;
  using Projection = Projector<Scalar, Running, SetOf<Held>>;

 public:
  PrimalMove(const Optimizer& optimizer, Index variables)
      : optimizer_(optimizer.template prepare<Scalar>(variables)),
        projector_(variables),
        copy_(overwrites ? 0 : variables) {}

  /// Turns `gradient` into the next point. False if either is not finite.
  bool operator()(const SetOf<Held>& set, const Point& x, Point& gradient) {
    if constexpr (Projection::mapped || !overwrites) {
      if (!all_finite(gradient)) return false;
    }
    if constexpr (Projection::mapped) gradient = projector_.mapping(optimizer_, set, x, gradient);
    if (!step_over(x, gradient)) [[unlikely]] {
      optimizer_.reset();
      return false;
    }
    projector_.project(optimizer_, set, gradient);
    return BoxLike<SetOf<Held>> || all_finite(gradient);
  }

  [[nodiscard]] Running& optimizer() { return optimizer_; }

 private:
  static constexpr bool overwrites =
      requires(Running& optimizer, Point& x) { optimizer.step_over(x, x); };

  bool step_over(const Point& x, Point& gradient) {
    if constexpr (overwrites) {
      return optimizer_.step_over(x, gradient);
    } else {
      copy_ = x;
      optimizer_.step(copy_, gradient);
      gradient = copy_;
      return all_finite(gradient);
    }
  }

  Running optimizer_;
  Projection projector_;
  Vector<Scalar> copy_;
};

}  // namespace hestenes::detail
