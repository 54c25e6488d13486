// The default's first steps on a robust two-task network with 32 hidden units and 64 samples, as
// the number of features grows.

#include "harness/measure.hpp"
#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "support/robust_tasks.hpp"

namespace {

constexpr int steps = 30;

void robust_network(bench::State& state, int weights) {
  support::TwoTasks data = support::synthetic_tasks(64, weights / 32);
  data.features /= std::sqrt(static_cast<double>(data.features.cols()));
  support::TwoTaskNetwork network(std::move(data), 32);
  const auto problem = support::task_priority({.network = &network, .task = 0, .decay = 0.001},
                                              {.network = &network, .task = 1, .threshold = 0.3});
  const Eigen::VectorXd start = network.initial_weights();
  hestenes::Count taken = 0;
  const bench::Cost cost = bench::measure(
      [&] { taken = hestenes::solve(problem, start, {.max_iterations = steps}).iterations; });
  if (taken != steps) return state.SkipWithError("the run ended early");
  bench::report(state, {cost.seconds / steps, cost.mebibytes});
}

[[maybe_unused]] const bool registered = [] {
  for (const int weights : {10'000, 100'000}) {
    bench::add("robust network step, n=" + std::to_string(weights), bench::ours, "for_all, double",
               [=](bench::State& state) { robust_network(state, weights); });
  }
  return true;
}();

}  // namespace
