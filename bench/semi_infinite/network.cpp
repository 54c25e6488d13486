// The default on a robust two-task network with 32 hidden units and 64 samples, as the number of
// features grows. The sizes run in rising order, so the process's peak memory is that of the
// latest.

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "support/robust_tasks.hpp"

namespace {

void robust_network(benchmark::State& state) {
  support::TwoTasks data = support::synthetic_tasks(64, state.range(0) / 32);
  data.features /= std::sqrt(static_cast<double>(data.features.cols()));
  support::TwoTaskNetwork network(std::move(data), 32);
  const auto problem = support::task_priority({.network = &network, .task = 0, .decay = 0.001},
                                              {.network = &network, .task = 1, .threshold = 0.3});
  const Eigen::VectorXd start = network.initial_weights();
  for ([[maybe_unused]] auto _ : state) {
    const auto result = hestenes::solve(problem, start, {.max_iterations = state.range(1)});
    state.SetLabel(std::string(name(result.status)));
    state.counters["steps"] = static_cast<double>(result.iterations);
    state.counters["multiplier"] = result.multipliers[0];
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["weights"] = static_cast<double>(network.size());
  state.counters["peak_MiB"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

BENCHMARK(robust_network)
    ->Args({10'000, 20'000})
    ->Args({100'000, 20'000})
    ->Args({1'000'000, 20})
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
