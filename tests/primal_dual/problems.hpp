#pragma once

#include <array>
#include <complex>
#include <functional>

#include "hestenes/dual/augmented_lagrangian.hpp"
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/primal/momentum.hpp"
#include "hestenes/sets/box.hpp"
#include "support/checks.hpp"

namespace hestenes::testing {

using Eigen::VectorXd;
using Numbers = std::array<std::complex<double>, 4>;

inline constexpr Interval zero{0, 0};
inline constexpr Interval nonpositive{-infinity, 0};

/// One type for every small problem, to keep the build short. `function` gives f and then the rows,
/// and complex steps give derivatives that are exact to rounding.
struct Small {
  using Scalar = double;

  Small(std::initializer_list<double> point, std::vector<Interval> levels,
        std::function<Numbers(const Numbers&)> values, Interval range = {-infinity, infinity})
      : start(vector(point)),
        bounds(std::move(levels)),
        function(std::move(values)),
        box(VectorXd::Constant(start.size(), range.lower),
            VectorXd::Constant(start.size(), range.upper)) {}

  [[nodiscard]] Index variables() const { return start.size(); }
  [[nodiscard]] Index rows() const { return static_cast<Index>(bounds.size()); }
  [[nodiscard]] const auto& set() const { return box; }

  void row_bounds(VectorXd& lower, VectorXd& upper) const {
    Index row = 0;
    for (const Interval& bound : bounds) {
      lower[row] = bound.lower;
      upper[row++] = bound.upper;
    }
  }

  double evaluate(const VectorXd& x, VectorXd& constraints) const {
    const Numbers values = function(complex(x));
    for (std::size_t i = 0; i < bounds.size(); ++i) constraints.data()[i] = values[i + 1].real();
    return values[0].real();
  }

  void derivatives(const VectorXd& x, VectorXd& gradient, DenseJacobian<double>& jacobian) const {
    for (Index j = 0; j < x.size(); ++j) {
      Numbers point = complex(x);
      point.data()[j].imag(0x1p-100);
      const Numbers values = function(point);
      gradient[j] = values[0].imag() * 0x1p100;
      for (Index i = 0; i < rows(); ++i) jacobian(i, j) = values.data()[i + 1].imag() * 0x1p100;
    }
  }

  static Numbers complex(const VectorXd& x) {
    Numbers point{};
    std::copy_n(x.data(), x.size(), point.begin());
    return point;
  }

  VectorXd start;
  std::vector<Interval> bounds;
  std::function<Numbers(const Numbers&)> function;
  Box<VectorXd> box;
};

/// The same problem through ∇f + Jᵀy alone. Like a network, it differentiates its last forward
/// pass.
struct Products {
  using Scalar = double;

  [[nodiscard]] Index variables() const { return inner.variables(); }
  [[nodiscard]] Index rows() const { return inner.rows(); }
  [[nodiscard]] const auto& set() const { return inner.set(); }
  void row_bounds(VectorXd& lower, VectorXd& upper) const { inner.row_bounds(lower, upper); }

  double evaluate(const VectorXd& x, VectorXd& constraints) {
    forward = x;
    return inner.evaluate(x, constraints);
  }

  void lagrangian_gradient(const VectorXd& /*x*/, const VectorXd& weights, VectorXd& gradient) {
    inner.derivatives(forward, gradient, jacobian);
    gradient += jacobian.transpose().lazyProduct(weights);
  }

  Small inner;
  VectorXd forward = VectorXd::Zero(inner.variables());
  DenseJacobian<double> jacobian = DenseJacobian<double>::Zero(inner.rows(), inner.variables());
};

inline std::complex<double> square(std::complex<double> z) { return z * z; }

/// Solved by x = 1, y = −1/e.
inline Small exponential() {
  return {{2}, {zero}, [](const Numbers& x) {
            return Numbers{square(x[0]) / 2.0, std::exp(x[0]) - std::exp(1.0)};
          }};
}

/// Solved by x = (1, 0), y = 1, where the Lagrangian is concave across the row.
inline Small saddle() {
  return {{0, 1}, {zero}, [](const Numbers& x) {
            return Numbers{(square(x[1]) - square(x[0])) / 2.0, x[0] - 1.0};
          }};
}

/// Solved by x = (1, 0, 3), y = (4, −2, −6): one row of each kind.
inline Small three_signs() {
  return {{0, 0, 0}, {{-infinity, 1}, {0, infinity}, {3, 3}}, [](const Numbers& x) {
            return Numbers{square(x[0] - 3.0) + square(x[1] + 1.0) + square(x[2]), x[0], x[1],
                           x[2]};
          }};
}

/// Hock and Schittkowski's problem 71, whose least value is 17.0140173.
inline Small hs71() {
  return {{1, 5, 5, 1},
          {{40, 40}, {25, infinity}},
          [](const Numbers& x) {
            return Numbers{x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2],
                           square(x[0]) + square(x[1]) + square(x[2]) + square(x[3]),
                           x[0] * x[1] * x[2] * x[3]};
          },
          {1, 5}};
}

/// `solve` with one problem type whatever the argument's constness, and from the problem's start.
template <class M>
Result<double> run(const Small& problem, const M& method, const Options& options = {}) {
  return solve(problem, problem.start, method, options);
}

/// Column t holds x, the stored multipliers and the gain after t steps.
struct Path {
  Eigen::MatrixXd x;
  Eigen::MatrixXd multipliers;
  VectorXd gains;
};

/// A run that ends early repeats its last column.
template <class M>
Path follow(const Small& problem, const M& method, Index steps, const VectorXd& multipliers = {}) {
  Solver<const Small&, M> solver(problem, method, {.tolerance = 1e-300});
  solver.start({problem.start,
                multipliers.size() > 0 ? multipliers : VectorXd(VectorXd::Zero(problem.rows()))});
  Path path{{problem.variables(), steps + 1}, {problem.rows(), steps + 1}, VectorXd(steps + 1)};
  for (Index t = 0; t <= steps; ++t, solver.step()) {
    const Progress<double> now = solver.progress();
    path.x.col(t) = now.x;
    path.gains[t] = now.metrics[0].value;
    if constexpr (requires { solver.stepper().dual(); }) {
      path.multipliers.col(t) = solver.stepper().dual().multipliers();
    } else {
      path.multipliers.col(t) = now.multipliers;
    }
  }
  return path;
}

/// Gradient descent with PI control.
inline auto pi(double optimism, double step = 0.1, double dual_step = 0.1) {
  return PrimalDual(GradientDescent({.step = step}),
                    OptimisticAscent({.step = dual_step, .optimism = optimism}));
}

inline auto alm(double penalty, double step = 0.1, double dual_step = 0.1) {
  return PrimalDual(GradientDescent({.step = step}),
                    AugmentedLagrangian({.step = dual_step, .penalty = penalty}));
}

inline auto gda(Order order, double step = 0.1, double dual_step = 0.1) {
  return PrimalDual(GradientDescent({.step = step}),
                    GradientAscent({.step = dual_step, .order = order}));
}

}  // namespace hestenes::testing
