#pragma once

#include <cstdint>
#include <optional>

#include "hestenes/core/require.hpp"

namespace hestenes {

using Count = std::int64_t;

template <Real Scalar>
inline constexpr double default_tolerance = sizeof(Scalar) < sizeof(double) ? 1e-4 : 1e-6;

/// When a solve ends. The same options serve every method.
struct Options {
  /// solved ⇔ max(feasibility, stationarity, complementarity) ≤ tolerance.
  /// By default 1e-6, or 1e-4 in float.
  std::optional<double> tolerance = std::nullopt;
  /// By default the method's own limit.
  std::optional<Count> max_iterations = std::nullopt;
  /// Calls of the problem's `evaluate`.
  Count max_evaluations = std::numeric_limits<Count>::max();
  /// Seconds of wall-clock time, checked before every evaluation and every step.
  double time_limit = infinity;
};

inline void validate(const Options& options) {
  if (options.tolerance) require_positive("tolerance", *options.tolerance);
  require(options.max_iterations.value_or(0) >= 0, "max_iterations must be at least 0");
  require(options.max_evaluations >= 1, "max_evaluations must be at least 1");
  require(options.time_limit >= 0, "time_limit must be at least 0, but is ", options.time_limit);
}

}  // namespace hestenes
