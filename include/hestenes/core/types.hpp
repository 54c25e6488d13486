#pragma once

#include <Eigen/Core>
#include <concepts>
#include <limits>

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Hestenes must see NaN and infinity: drop -ffast-math, or add -fno-finite-math-only after it"
#endif

namespace hestenes {

using Index = Eigen::Index;

/// A size that is known only at run time.
inline constexpr int dynamic = Eigen::Dynamic;

/// The bound of a side that has none.
inline constexpr double infinity = std::numeric_limits<double>::infinity();

template <class T>
concept Real = std::floating_point<T>;

template <class Scalar>
inline constexpr Scalar infinite = std::numeric_limits<Scalar>::infinity();

template <class Scalar>
inline constexpr Scalar epsilon = std::numeric_limits<Scalar>::epsilon();

template <class Scalar, int Size = dynamic>
using Vector = Eigen::Matrix<Scalar, Size, 1>;

template <class Scalar, int Rows = dynamic, int Columns = dynamic>
using Matrix = Eigen::Matrix<Scalar, Rows, Columns>;

/// Each row's gradient is contiguous. Eigen stores a single column in column order only.
template <class Scalar, int Rows = dynamic, int Columns = dynamic>
using DenseJacobian = Eigen::Matrix<Scalar, Rows, Columns,
                                    Columns == 1 && Rows != 1 ? Eigen::ColMajor : Eigen::RowMajor>;

/// Contiguous entries that belong to someone else.
template <class Scalar>
using View = Eigen::Ref<Vector<Scalar>>;

template <class Scalar>
using ConstView = Eigen::Ref<const Vector<Scalar>>;

namespace detail {
template <class Derived>
void as_dense(const Eigen::DenseBase<Derived>& value);
}

/// A dense Eigen vector, matrix or expression.
template <class T>
concept Dense = requires(const T& value) { detail::as_dense(value); };

}  // namespace hestenes
