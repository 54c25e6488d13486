#pragma once

#include <algorithm>

#include "hestenes/core/types.hpp"

namespace hestenes {

/// Rockafellar's estimate for one row: ŷ = ρ(z − clip(z, lower, upper)) with z = c + y/ρ, in a
/// form without the division. That is y + ρh for h = 0, and max(0, y + ρg) for g ≤ 0. Needs ρ > 0.
template <Real Scalar>
Scalar multiplier_estimate(Scalar multiplier, Scalar value, Scalar lower, Scalar upper,
                           Scalar penalty) {
  return std::max(multiplier + penalty * (value - upper), Scalar(0)) +
         std::min(multiplier + penalty * (value - lower), Scalar(0));
}

/// One row's term (ŷ² − y²)/(2ρ) of the augmented Lagrangian. Where ŷ ≠ 0 it is summed as
/// e(y + ρe/2), with e the distance past the bound, which stays accurate as ρ → 0.
template <Real Scalar>
Scalar augmented_term(Scalar multiplier, Scalar value, Scalar lower, Scalar upper, Scalar penalty) {
  const Scalar estimate = multiplier_estimate(multiplier, value, lower, upper, penalty);
  if (estimate == 0) return -multiplier * multiplier / (2 * penalty);
  const Scalar excess = value - (estimate > 0 ? upper : lower);
  return excess * (multiplier + penalty * excess / 2);
}

}  // namespace hestenes
