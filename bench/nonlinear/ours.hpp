#pragma once

#include "hestenes/solve.hpp"
#include "nonlinear/harness.hpp"

namespace nonlinear {

/// Registers `<form>_once`, which times `hs::solve` with all its set-up, and `<form>_reused`, which
/// times cold solves on one `Solver`. `make(problem)` gives the problem in that form.
template <class P, class Make>
void add_ours(const P& problem, const std::string& form, Make make) {
  add_benchmark(name_of(problem), form + "_once", [=](benchmark::State& state) {
    const auto start = problem.start();
    hs::Options options;
    hs::Result<double> result;
    const auto solve = [&]() -> const Vector& {
      result = hs::solve(make(problem), start, options);
      return result.x;
    };
    if (problem.variables() >= 1000) state.counters["MiB"] = peak_memory(solve);
    time_solves(
        state, problem, [&](double tolerance) { options.tolerance = tolerance; }, solve);
    state.counters["steps"] = static_cast<double>(result.iterations);
    state.counters["evaluations"] = static_cast<double>(result.evaluations);
  });
  add_benchmark(name_of(problem), form + "_reused", [=](benchmark::State& state) {
    const auto start = problem.start();
    auto model = make(problem);
    hs::Solver<decltype(model)&, typename hs::DefaultMethod<decltype(model)>::type> solver(model);
    time_solves(
        state, problem, [&](double tolerance) { solver.options().tolerance = tolerance; },
        [&]() -> const Vector& { return solver.solve(start).x; });
  });
}

inline constexpr auto as_struct = [](const auto& problem) { return problem; };

}  // namespace nonlinear
