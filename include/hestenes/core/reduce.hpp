#pragma once

#include "hestenes/core/types.hpp"

namespace hestenes {

/// True when no entry is NaN or infinite. Unlike Eigen 3.4's allFinite, the sum is vectorised.
template <Dense Values>
bool all_finite(const Values& values) {
  return (values.array() * typename Values::Scalar(0)).sum() == 0;
}

/// The largest magnitude, or 0 without entries. It can miss a NaN: test all_finite first.
template <Dense Values>
typename Values::Scalar max_norm(const Values& values) {
  return values.size() == 0 ? typename Values::Scalar(0) : values.array().abs().maxCoeff();
}

}  // namespace hestenes
