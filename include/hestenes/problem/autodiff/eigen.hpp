#pragma once

#include <limits>

#include "hestenes/problem/autodiff/operators.hpp"

// What Eigen needs to hold active numbers, and to mix them with plain scalars and matrices.

template <hestenes::autodiff::Active T>
struct std::numeric_limits<T> : std::numeric_limits<typename T::Underlying> {};

namespace Eigen {

template <hestenes::autodiff::Active T>
struct NumTraits<T> : NumTraits<typename T::Underlying> {
  using Real = T;
  using NonInteger = T;
  using Nested = T;
  using Literal = typename T::Underlying;
  enum { RequireInitialization = 1 };

  static T epsilon() { return NumTraits<Literal>::epsilon(); }
  static T dummy_precision() { return NumTraits<Literal>::dummy_precision(); }
  static T highest() { return NumTraits<Literal>::highest(); }
  static T lowest() { return NumTraits<Literal>::lowest(); }
};

template <hestenes::autodiff::Active T, hestenes::autodiff::Plain U, class Operation>
struct ScalarBinaryOpTraits<T, U, Operation> {
  using ReturnType = T;
};

template <hestenes::autodiff::Plain U, hestenes::autodiff::Active T, class Operation>
struct ScalarBinaryOpTraits<U, T, Operation> {
  using ReturnType = T;
};

namespace internal {

/// Eigen's blocked kernels cannot mix number types, and skip a factor whose value is 0 or 1
/// although its derivatives are not. So every product with an active side is computed entry by
/// entry.
template <class Left, class Right>
  requires hestenes::autodiff::Active<typename traits<Left>::Scalar> ||
           hestenes::autodiff::Active<typename traits<Right>::Scalar>
struct product_type<Left, Right> {
  static constexpr bool inner =
      traits<Left>::RowsAtCompileTime == 1 && traits<Right>::ColsAtCompileTime == 1;
  enum { value = inner ? InnerProduct : CoeffBasedProductMode, ret = value };
};

}  // namespace internal

}  // namespace Eigen
