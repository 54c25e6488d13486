#pragma once

#include <string>

#include "harness/measure.hpp"
#include "hestenes/problem/evaluator.hpp"
#include "nonlinear/sparse_problem.hpp"

// Every solver is held to one test that uses only its x and the hand-written derivatives.

namespace nonlinear {

/// A problem to first order at one point.
struct Snapshot {
  Vector x, lowest, highest, gradient;
  Vector values, lower, upper;
  Jacobian jacobian;
  double objective = 0;
};

/// The largest of infeasibility, stationarity, complementarity and wrong sign, all absolute, with
/// multipliers fitted by least squares to the rows and bounds within `near` of active.
double kkt_residual(const Snapshot& at, double near = 1e-4);

template <class P>
Snapshot snapshot(const P& problem, const Vector& x) {
  const hs::PointOf<P>& point = x;
  hs::PointOf<P> gradient = point;
  hs::RowsOf<P> values = hs::RowsOf<P>::Zero(problem.rows()), lower = values, upper = values;
  auto jacobian = hs::Evaluator<const P&>(problem).make_jacobian();
  const double objective = problem.evaluate(point, values);
  problem.row_bounds(lower, upper);
  problem.derivatives(point, gradient, jacobian);
  Snapshot at{x, x, x, gradient, values, lower, upper, {}, objective};
  const auto& box = hs::set_of(problem);
  for (Index j = 0; j < x.size(); ++j) at.lowest[j] = box.lower(j), at.highest[j] = box.upper(j);
  if constexpr (hs::HasSparseJacobian<P>) {
    at.jacobian = jacobian;
  } else {
    at.jacobian = Eigen::MatrixXd(jacobian).sparseView();
  }
  return at;
}

template <class P>
std::string name_of(const P& problem) {
  if constexpr (requires { problem.name(); }) {
    return problem.name();
  } else {
    return P::name;
  }
}

/// The KKT residual, or infinity at another minimum than the known one.
template <class P>
double error_of(const P& problem, const Vector& x, double accuracy = bench::fine) {
  const Snapshot at = snapshot(problem, x);
  const bool known =
      std::abs(at.objective - P::optimum) <= 10 * accuracy * (1 + std::abs(P::optimum));
  return known ? kkt_residual(at, accuracy == bench::fine ? 1e-4 : 1e-2) : infinity;
}

/// Times a step of a closed loop, after a cold solve that is not timed. `solve(problem, x, y,
/// warm)` replaces x and y. Every step must pass the test.
template <class P, class Configure, class Solve>
void time_closed_loop(bench::State& state, const P& first, Configure configure, Solve solve) {
  constexpr int steps = 50;
  P problem = first;
  Vector x, y;
  const auto cold = [&] {
    x = first.start(), y = Vector::Zero(first.rows());
    solve(first, x, y, false);
  };
  const auto run = [&](auto after_step) {
    for (int step = 0; step < steps; ++step) {
      problem.state = P::disturbed(x, step);
      P::shift(x, y);
      solve(problem, x, y, true);
      after_step();
    }
  };
  bench::report_loosest(state, bench::fine, bench::fine, [&](double tolerance) -> bench::Trial {
    configure(tolerance);
    double error = 0;
    cold();
    run([&] { error = std::max(error, kkt_residual(snapshot(problem, x))); });
    return {{bench::measure([&] { run([] {}); }, cold).seconds / steps}, error};
  });
}

}  // namespace nonlinear
