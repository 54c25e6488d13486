#pragma once

#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes {

/// The signs of the pivots. They sum to less than the size if the factorisation stopped early.
struct Inertia {
  Index positive = 0;
  Index negative = 0;
};

namespace detail {

/// Counts pivots, and says when to stop.
struct PivotCount {
  Index most_negative;
  Index total = 0;
  Index negative = 0;

  /// A pivot too small to invert counts as zero.
  template <Real Scalar>
  [[gnu::always_inline]] bool accept(Scalar pivot) {
    const Scalar size = std::abs(pivot);
    if (!(size >= std::numeric_limits<Scalar>::min() && size < infinite<Scalar>)) return false;
    ++total;
    negative += pivot < 0;
    return negative <= most_negative;
  }

  [[nodiscard]] Inertia inertia() const { return {total - negative, negative}; }
};

}  // namespace detail

}  // namespace hestenes
