#pragma once

#include "hestenes/methods/newton/interior.hpp"

namespace hestenes::newton {

/// One subproblem of the method of multipliers on c(x) − s = 0, with the bounds in a log barrier:
///
///   minimise φ = f + λᵀr + ‖r‖²/(2σ) + μ·barrier(v)   subject to   c(x) − s = r,   r = σ(y − λ)
template <Real Scalar>
struct Subproblem {
  /// The barrier pulls an entry with a single bound back by this share of μ.
  static constexpr Scalar pull = 1e-5;
  /// The relative residual to which Newton systems are refined.
  static constexpr Scalar accuracy = 1e-8;

  /// defect = c(x) − s − r
  void update_defect(const Workspace<Scalar>& work, Interior<Scalar>& interior) const {
    for (Index i = 0; i < work.rows; ++i) {
      interior.defect[i] =
          interior.mismatch(work, i) - softness * (work.multipliers[i] - estimate[i]);
    }
  }

  Vector<Scalar> estimate;  ///< λ
  Scalar barrier = 0;       ///< μ
  Scalar softness = 0;      ///< σ, the reciprocal of the penalty
};

}  // namespace hestenes::newton
