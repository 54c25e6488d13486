#pragma once

#include "hestenes/core/result.hpp"

namespace hestenes::detail {

/// Whether a point beats the best so far: feasible before infeasible, then the lower objective or,
/// among infeasible points, the lower violation. A tie goes to the newer point.
template <Real Scalar>
bool improves(Scalar objective, const Residuals<Scalar>& residuals, const Result<Scalar>& best,
              Scalar tolerance) {
  if (best.residuals.feasibility <= tolerance) {
    return residuals.feasibility <= tolerance && objective <= best.objective;
  }
  return residuals.feasibility <= tolerance || residuals.violation <= best.residuals.violation;
}

template <class Archive, Real Scalar>
void serialize_residuals(Archive& archive, Residuals<Scalar>& residuals) {
  archive(residuals.feasibility, residuals.stationarity, residuals.complementarity,
          residuals.violation);
}

template <class Archive, Real Scalar>
void serialize_best(Archive& archive, Result<Scalar>& best) {
  archive(best.x, best.objective, best.multipliers, best.constraints);
  serialize_residuals(archive, best.residuals);
}

}  // namespace hestenes::detail
