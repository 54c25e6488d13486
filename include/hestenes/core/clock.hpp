#pragma once

#include <ctime>

namespace hestenes::detail {

/// Seconds on the monotonic clock. Including <chrono> would slow every user's compilation.
inline double clock_seconds() {
  std::timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace hestenes::detail
