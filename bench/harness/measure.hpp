#pragma once

#include <benchmark/benchmark.h>

#include <concepts>
#include <functional>
#include <string>
#include <vector>

// How every benchmark is named, timed and reported, for bench/table.py to read.

namespace bench {

using benchmark::State;
using Call = std::function<void()>;

/// The solver's name in our own entries, whose setting gives the interface and the scalar type.
inline const std::string ours = "Hestenes";

/// What an answer's error may be, and the same for `float` and for the slow baselines.
inline constexpr double fine = 1e-6;
inline constexpr double coarse = 1e-3;

inline std::string workload(const std::string& problem, double accuracy) {
  return accuracy == fine ? problem : problem + " to 1e-3";
}

template <class Scalar>
inline constexpr const char* scalar_name = std::same_as<Scalar, float> ? "float" : "double";

struct Cost {
  double seconds = 0;
  double mebibytes = 0;  ///< the rise in resident memory, or 0 if it was not measured
};

/// Registers the entry workload/solver/setting. Its body ends in `report` or `SkipWithError`.
void add(const std::string& workload, const std::string& solver, const std::string& setting,
         std::function<void(State&)> body);

double seconds_of(const Call& call);

/// The least time of repeated calls, and the memory of the first. `prepare` runs untimed before
/// each.
Cost measure(const Call& call, const Call& prepare = {});

void report(State& state, const Cost& cost);

struct Trial {
  Cost cost;
  double error;
};

/// Reports `attempt(tolerance)`, tightened tenfold from `loosest` until its error is within the
/// accuracy. Returns the time, or infinity if no attempt passed.
double report_loosest(State& state, double accuracy, double loosest,
                      const std::function<Trial(double)>& attempt);

struct Runner {
  std::string name;
  Call batch;
};

/// Reports the least time per step of our batch and of its rivals'. They take turns, so that all
/// meet the same noise.
void race(State& state, int rounds, long steps, const Call& batch,
          const std::vector<Runner>& rivals);

}  // namespace bench
