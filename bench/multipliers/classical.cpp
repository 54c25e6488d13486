#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "nonlinear/harness.hpp"
#include "nonlinear/lukvle1.hpp"
#include "nonlinear/small.hpp"
#include "nonlinear/unicycle.hpp"

// Cold solves by the classical method with L-BFGS, on a solver that is already set up.

namespace nonlinear {
namespace {

template <class P>
void add_classical(const P& problem) {
  add_benchmark(name_of(problem), "classical", [=](benchmark::State& state) {
    const auto start = problem.start();
    hs::Solver solver(problem, hs::MethodOfMultipliers());
    time_solves(
        state, problem, [&](double tolerance) { solver.options().tolerance = tolerance; },
        [&]() -> const Vector& { return solver.solve(start).x; });
    state.counters["evaluations"] = static_cast<double>(solver.result().evaluations);
  });
}

const bool registered = [] {
  add_classical(Hs71());
  add_classical(Hs100());
  add_classical(Hs43());
  add_classical(Hs78());
  add_classical(Lukvle1{1000});
  add_classical(Lukvle1{100'000});
  add_classical(Unicycle());
  return true;
}();

}  // namespace
}  // namespace nonlinear
