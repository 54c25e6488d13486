#pragma once

#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "hestenes/core/types.hpp"

namespace bench {

using hestenes::Index;

struct Runner {
  std::string name;
  std::function<void()> batch;
};

/// Times a batch of each runner in turn, so that all meet the same noise. The counters give each
/// one's least nanoseconds a step, and the first runner's time over each other's.
inline void race(benchmark::State& state, Index steps, const std::vector<Runner>& runners) {
  std::vector<double> least(runners.size(), hestenes::infinity);
  for ([[maybe_unused]] auto round : state) {
    for (std::size_t k = 0; k < runners.size(); ++k) {
      const auto began = std::chrono::steady_clock::now();
      runners[k].batch();
      const std::chrono::duration<double, std::nano> taken =
          std::chrono::steady_clock::now() - began;
      least[k] = std::min(least[k], taken.count() / static_cast<double>(steps));
    }
  }
  for (std::size_t k = 0; k < runners.size(); ++k) {
    state.counters[runners[k].name + "_ns"] = least[k];
    if (k > 0) state.counters["over_" + runners[k].name] = least[0] / least[k];
  }
}

/// Registers `run(state, size)` for sizes in the first cache level, the second, and memory.
template <class Run>
void register_sizes(const std::string& name, Run run) {
  for (const auto& [size, rounds] :
       {std::pair<Index, int>(100, 300), {10'000, 12}, {10'000'000, 4}}) {
    const auto sized = [run](benchmark::State& state) { run(state, state.range(0)); };
    benchmark::RegisterBenchmark(name.c_str(), sized)->Arg(size)->Iterations(rounds);
  }
}

/// 512 steps hold two stopping tests, as they do in a long solve. At the largest size so many take
/// too long.
inline Index batch_steps(Index size) { return size > 1'000'000 ? 2 : 512; }

/// tᵢ = 1 + sin(i mod 1000)/2
template <class Scalar>
hestenes::Vector<Scalar> targets(Index size) {
  hestenes::Vector<Scalar> values(size);
  for (Index i = 0; i < size; ++i) {
    values[i] =
        i < 1000 ? static_cast<Scalar>(1 + std::sin(static_cast<double>(i)) / 2) : values[i - 1000];
  }
  return values;
}

}  // namespace bench
