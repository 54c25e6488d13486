#pragma once

#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes {

namespace detail {

// Eigen compiles a reduction anew for each type, so contiguous entries share one for each scalar,
// and a few entries get a loop.

template <class Values>
concept Contiguous =
    (int{Values::Flags} & Eigen::DirectAccessBit) != 0 &&
    int{Values::InnerStrideAtCompileTime} == 1 &&
    (bool{Values::IsVectorAtCompileTime} || std::same_as<Values, typename Values::PlainObject>);

template <class Values>
concept Few = int{Values::SizeAtCompileTime} != dynamic && int{Values::SizeAtCompileTime} <= 16;

template <class Scalar>
using Entries = Eigen::Map<const Vector<Scalar>>;

}  // namespace detail

/// True when no entry is NaN or infinite. Unlike Eigen 3.4's allFinite, the sum is vectorised.
template <Dense Values>
bool all_finite(const Values& values) {
  using Scalar = typename Values::Scalar;
  if constexpr (!detail::Contiguous<Values> || std::same_as<Values, detail::Entries<Scalar>>) {
    return (values * Scalar(0)).sum() == 0;
  } else if constexpr (detail::Few<Values>) {
    Scalar sum = 0;
    for (Index k = 0; k < values.size(); ++k) sum += values.data()[k] * 0;
    return sum == 0;
  } else {
    return all_finite(detail::Entries<Scalar>(values.data(), values.size()));
  }
}

/// The largest magnitude, or 0 without entries. It can miss a NaN: test all_finite first.
template <Dense Values>
typename Values::Scalar max_norm(const Values& values) {
  using Scalar = typename Values::Scalar;
  if constexpr (!detail::Contiguous<Values> || std::same_as<Values, detail::Entries<Scalar>>) {
    return values.size() == 0 ? Scalar(0) : values.cwiseAbs().maxCoeff();
  } else if constexpr (detail::Few<Values>) {
    Scalar largest = 0;
    for (Index k = 0; k < values.size(); ++k)
      largest = std::max(largest, std::abs(values.data()[k]));
    return largest;
  } else {
    return max_norm(detail::Entries<Scalar>(values.data(), values.size()));
  }
}

}  // namespace hestenes
