#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "hestenes/problem/evaluator.hpp"
#include "nonlinear/sparse_problem.hpp"

// Every solver is held to one test that uses only its x and the hand-written derivatives.

namespace nonlinear {

inline constexpr double accuracy = 1e-6;

/// A problem to first order at one point.
struct Snapshot {
  Vector x, lowest, highest, gradient;
  Vector values, lower, upper;
  Jacobian jacobian;
  double objective = 0;
};

/// The largest of infeasibility, stationarity, complementarity and wrong sign, all absolute, with
/// multipliers fitted by least squares to the rows and bounds within 1e-4 of active.
double kkt_residual(const Snapshot& at);

/// How many MiB the resident memory rose by during the call, or 0 where that is not known.
double peak_memory(const std::function<void()>& call);

template <class P>
Snapshot snapshot(const P& problem, const Vector& x) {
  const hs::PointOf<P> point = x;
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

/// Registers `body(state)` under the name problem/solver.
void add_benchmark(const std::string& problem, const std::string& solver,
                   std::function<void(benchmark::State&)> body);

/// Times `solve()` with the loosest tolerance, given to `configure`, whose x passes the test.
template <class P, class Configure, class Solve>
void time_solves(benchmark::State& state, const P& problem, Configure configure, Solve solve) {
  double residual = infinity;
  for (const double tolerance : {1e-6, 1e-7, 1e-8, 1e-10, 1e-12, 1e-14}) {
    configure(tolerance);
    const Snapshot at = snapshot(problem, solve());
    residual = std::min(residual, kkt_residual(at));
    if (!(residual <= accuracy)) continue;
    for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(solve().data());
    state.counters["kkt"] = residual;
    state.counters["digits_asked"] = -std::log10(tolerance);
    if (std::abs(at.objective - P::optimum) > 1e-5 * (1 + std::abs(P::optimum))) {
      state.SetLabel("another minimum: " + std::to_string(at.objective));
    }
    return;
  }
  state.SkipWithError(("KKT residual " + std::to_string(residual)).c_str());
}

inline constexpr int closed_loop_steps = 50;

/// Times each step of a closed loop, after a cold solve that is not timed. `solve(problem, x, y,
/// warm)` replaces x and y. Every step must pass the test.
template <class P, class Configure, class Solve>
void time_closed_loop(benchmark::State& state, P problem, Configure configure, Solve solve) {
  const Eigen::Vector3d origin = problem.state;
  Vector first_x = problem.start(), first_y = Vector::Zero(problem.rows()), x, y;
  const auto run = [&](auto after_step) {
    x = first_x, y = first_y;
    for (int step = 0; step < closed_loop_steps; ++step) {
      problem.state = P::disturbed(x, step);
      P::shift(x, y);
      solve(problem, x, y, true);
      after_step();
    }
  };
  double residual = infinity;
  for (const double tolerance : {1e-6, 1e-7, 1e-8, 1e-10}) {
    configure(tolerance);
    problem.state = origin;
    first_x = problem.start();
    solve(problem, first_x, first_y, false);
    residual = 0;
    run([&] { residual = std::max(residual, kkt_residual(snapshot(problem, x))); });
    if (residual > accuracy) continue;
    while (state.KeepRunningBatch(closed_loop_steps)) run([] {});
    state.counters["kkt"] = residual;
    state.counters["digits_asked"] = -std::log10(tolerance);
    return;
  }
  state.SkipWithError(("KKT residual " + std::to_string(residual)).c_str());
}

}  // namespace nonlinear
