#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes {

/// How far a point and its multipliers are from the first-order conditions.
template <Real Scalar>
struct Residuals {
  Scalar feasibility = infinite<Scalar>;      ///< largest relative violation of a row
  Scalar stationarity = infinite<Scalar>;     ///< relative ∇f + Jᵀy that the set does not absorb
  Scalar complementarity = infinite<Scalar>;  ///< relative multiplier on a row that is not tight
  Scalar violation = infinite<Scalar>;        ///< largest violation, in the rows' own units

  [[nodiscard]] Scalar worst() const {
    return std::max({feasibility, stationarity, complementarity});
  }

  /// False for NaN.
  [[nodiscard]] bool within(Scalar tolerance) const {
    return feasibility <= tolerance && stationarity <= tolerance && complementarity <= tolerance;
  }
};

/// The distance from value to [lower, upper].
template <Real Scalar>
Scalar violation(Scalar value, Scalar lower, Scalar upper) {
  return std::max({lower - value, value - upper, Scalar(0)});
}

/// The violation over max(unit, |the broken bound|).
template <Real Scalar>
Scalar relative_violation(Scalar value, Scalar lower, Scalar upper, Scalar unit = 1) {
  if (value < lower) return (lower - value) / std::max(unit, std::abs(lower));
  if (value > upper) return (value - upper) / std::max(unit, std::abs(upper));
  return 0;
}

/// A positive multiplier claims that the upper bound is tight, a negative one the lower. The claim
/// costs nothing at that bound, and |multiplier|·unit at a relative distance of one or more.
template <Real Scalar>
Scalar unsupported(Scalar multiplier, Scalar value, Scalar lower, Scalar upper, Scalar unit = 1) {
  if (lower == upper) return 0;
  const Scalar distance = multiplier > 0 ? upper - value : value - lower;
  return std::abs(multiplier) * unit *
         std::clamp(distance / std::max(unit, std::abs(value)), Scalar(0), Scalar(1));
}

}  // namespace hestenes
