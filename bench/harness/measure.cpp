#include "harness/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <fstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bench {
namespace {

[[maybe_unused]] const bool described = [] {
  benchmark::AddCustomContext("flags", HESTENES_BENCHMARK_FLAGS);
  return true;
}();

/// A field of Linux's process status, or 0 elsewhere.
double mebibytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kibibytes;
  }
  return kibibytes / 1024;
}

Cost first_call(const Call& call) {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
  std::ofstream("/proc/self/clear_refs") << "5";  // restarts the high-water mark
  const double before = mebibytes("VmRSS:");
  const double seconds = seconds_of(call);
  return {seconds, mebibytes("VmHWM:") - before};
}

}  // namespace

void add(const std::string& workload, const std::string& solver, const std::string& setting,
         std::function<void(State&)> body) {
  benchmark::RegisterBenchmark((workload + "/" + solver + "/" + setting).c_str(), std::move(body))
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMicrosecond);
}

double seconds_of(const Call& call) {
  const auto began = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

Cost measure(const Call& call, const Call& prepare) {
  if (prepare) prepare();
  Cost cost = first_call(call);
  double spent = cost.seconds;
  for (int batches = 1; spent < (batches < 5 ? 1.5 : 0.08); ++batches) {
    const int calls = prepare ? 1 : 1 + static_cast<int>(2e-4 / std::max(cost.seconds, 1e-9));
    if (prepare) prepare();
    const double seconds = seconds_of([&] {
      for (int k = 0; k < calls; ++k) call();
    });
    spent += seconds;
    cost.seconds = std::min(cost.seconds, seconds / calls);
  }
  return cost;
}

void report(State& state, const Cost& cost) {
  while (state.KeepRunning()) state.SetIterationTime(cost.seconds);
  state.counters["MiB"] = cost.mebibytes;
}

double report_loosest(State& state, double accuracy, double loosest,
                      const std::function<Trial(double)>& attempt) {
  double least_error = INFINITY;
  double spent = 0;
  for (double tolerance = loosest; tolerance > 5e-15 && spent < 3; tolerance /= 10) {
    const Trial trial = attempt(tolerance);
    if (trial.error <= accuracy) {
      report(state, trial.cost);
      state.counters["error"] = trial.error;
      state.counters["tolerance"] = tolerance;
      return trial.cost.seconds;
    }
    least_error = std::min(least_error, trial.error);
    spent += 5 * trial.cost.seconds;
  }
  state.SkipWithError(std::format("error {:.2g}", least_error).c_str());
  return INFINITY;
}

void race(State& state, int rounds, long steps, const Call& batch,
          const std::vector<Runner>& rivals) {
  std::vector<double> least(rivals.size() + 1, INFINITY);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t k = 0; k < least.size(); ++k) {
      const double seconds = seconds_of(k == 0 ? batch : rivals[k - 1].batch);
      least[k] = std::min(least[k], seconds / static_cast<double>(steps));
    }
  }
  report(state, {least[0]});
  for (std::size_t k = 1; k < least.size(); ++k) {
    state.counters["rival " + rivals[k - 1].name] = least[k];
  }
}

}  // namespace bench
