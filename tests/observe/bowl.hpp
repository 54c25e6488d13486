#pragma once

#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/schedule/decay.hpp"
#include "hestenes/sets/box.hpp"

namespace hestenes::testing {

/// min ‖x − (3, −1, 0, …)‖² subject to x₀ ≤ 1, x₁ ≥ 0 and, with more variables, x₂ = 3.
struct Bowl {
  using Scalar = double;

  [[nodiscard]] Index variables() const { return size; }
  [[nodiscard]] Index rows() const { return std::min<Index>(size, 3); }
  [[nodiscard]] static Box<double> set() { return {-4, 4}; }

  void row_bounds(Vector<double>& lower, Vector<double>& upper) const {
    lower = Eigen::Vector3d(-infinity, 0, 3).head(rows());
    upper = Eigen::Vector3d(1, infinity, 3).head(rows());
  }

  double evaluate(const Vector<double>& x, Vector<double>& values) {
    farthest = std::max(farthest, max_norm(x));
    values = x.head(rows());
    return x.squaredNorm() - 6 * x[0] + 2 * x[1] + 10;
  }

  void lagrangian_gradient(const Vector<double>& x, const Vector<double>& weights,
                           Vector<double>& gradient) const {
    gradient = 2 * x;
    gradient[0] -= 6;
    gradient[1] += 2;
    gradient.head(rows()) += weights;
  }

  Index size = 3;
  double farthest = 0;  ///< the largest entry that was evaluated
};

/// Adam and PI control, with a dual step that halves every 50 steps.
inline auto adam_with_pi() {
  return PrimalDual(
      Adam({.step = 0.05}),
      OptimisticAscent({.step = 0.1, .optimism = 1}, StepDecay({.factor = 0.5, .every = 50})));
}

using BowlSolver = Solver<Bowl, decltype(adam_with_pi())>;

inline BowlSolver bowl_solver(Count iterations, Index size = 3) {
  return {Bowl{size}, adam_with_pi(), {.max_iterations = iterations}};
}

}  // namespace hestenes::testing
