#pragma once

#include <optional>

#include "hestenes/core/require.hpp"

namespace hestenes {

struct AdmmOptions {
  /// The first ρ. By default it is derived from the problem's curvature.
  std::optional<double> penalty = std::nullopt;
  /// Rebalances ρ at growing intervals.
  bool adaptive = true;
  /// α in (0, 2). The textbook method has 1.
  double relaxation = 1.6;
  /// Earlier steps that Anderson acceleration combines. 0 turns it off.
  int memory = 10;
  /// Finishes a quadratic program by solving for its active set.
  bool polish = true;
  /// Threads that share the shards of a consensus or sharing problem.
  int threads = 1;
};

inline constexpr int most_anderson_memory = 32;

inline void validate(const AdmmOptions& options) {
  if (options.penalty) require_positive("penalty", *options.penalty);
  require(options.relaxation > 0 && options.relaxation < 2,
          "relaxation must lie strictly between 0 and 2, but is ", options.relaxation);
  require(options.memory >= 0 && options.memory <= most_anderson_memory,
          "memory must lie between 0 and ", most_anderson_memory, ", but is ", options.memory);
  require(options.threads >= 1 && options.threads <= 4096,
          "threads must lie between 1 and 4096, but is ", options.threads);
}

}  // namespace hestenes
