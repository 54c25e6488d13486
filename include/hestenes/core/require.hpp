#pragma once

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "hestenes/core/types.hpp"

namespace hestenes {

/// Throws std::invalid_argument with the parts, streamed in order, as its message.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(Parts... parts) {
  std::ostringstream message;
  message << "hestenes: ";
  (message << ... << parts);
  throw std::invalid_argument(message.str());
}

/// Guards against misuse, in release builds too. Nothing is formatted unless the check fails.
template <class... Parts>
void require(bool holds, const Parts&... parts) {
  if (!holds) [[unlikely]] {
    reject(parts...);
  }
}

inline void require_size(std::string_view field, Index size, Index expected) {
  require(size == expected, field, " has ", size, " entries, but ", expected, " are expected");
}

inline void require_positive(std::string_view field, double value) {
  require(value > 0 && std::isfinite(value), field, " must be positive and finite, but is ", value);
}

inline void require_nonnegative(std::string_view field, double value) {
  require(value >= 0 && std::isfinite(value), field, " must be finite and at least 0, but is ",
          value);
}

/// Accepts bounds that some finite number satisfies.
inline void require_interval(std::string_view field, Index entry, double lower, double upper) {
  require(lower <= upper && lower < infinity && upper > -infinity, field, " ", entry,
          " has the lower bound ", lower, " and the upper bound ", upper,
          ", and no number lies between them");
}

template <Dense Values>
void require_finite(std::string_view field, const Values& values) {
  for (Index i = 0; i < values.size(); ++i) {
    require(std::isfinite(values(i)), field, "[", i, "] must be finite, but is ", values(i));
  }
}

}  // namespace hestenes
