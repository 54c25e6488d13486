#pragma once

#include <cmath>

#include "harness/measure.hpp"
#include "hestenes/core/types.hpp"

namespace bench {

using hestenes::Index;

struct Size {
  Index variables;
  int rounds;
  Index steps;  ///< in one round
};

/// Registers `run(state, size)` for sizes in the first cache level, the second, and memory. 512
/// steps hold two stopping tests, as they do in a long solve. At the largest size so many take too
/// long.
inline void add_sizes(const std::string& workload, const std::string& setting,
                      const std::function<void(State&, Size)>& run, Index smallest = 0) {
  for (const Size size : {Size{100, 600, 512}, {10'000, 16, 512}, {10'000'000, 10, 1}}) {
    if (size.variables < smallest) continue;
    add(workload + ", n=" + std::to_string(size.variables), ours, setting,
        [=](State& state) { run(state, size); });
  }
}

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
