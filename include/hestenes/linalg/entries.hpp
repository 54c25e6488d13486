#pragma once

#include <vector>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/require.hpp"
#include "hestenes/core/sparse.hpp"

// Reads the matrices that users hand over: dense or sparse, in either order, or expressions.

namespace hestenes {

template <class T>
concept SparseExpression = std::same_as<typename T::StorageKind, Eigen::Sparse>;

template <class T>
concept AnyMatrix = Dense<T> || SparseExpression<T>;

/// The matrix itself if its entries can be read in place, else a copy.
template <AnyMatrix M>
decltype(auto) evaluated(const M& matrix) {
  constexpr bool stored = Sparse<M> && requires { matrix.coeff(0, 0); };
  if constexpr (Dense<M> ? (M::Flags & Eigen::DirectAccessBit) != 0 : stored) {
    return matrix;
  } else {
    return typename M::PlainObject(matrix);
  }
}

/// Calls visit(row, column, value) for each entry of a dense matrix, or each stored one.
template <AnyMatrix M, class Visitor>
void for_each_entry(const M& matrix, Visitor visit) {
  if constexpr (Dense<M>) {
    for (Index column = 0; column < matrix.cols(); ++column) {
      for (Index row = 0; row < matrix.rows(); ++row) visit(row, column, matrix(row, column));
    }
  } else {
    for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
      for (Eigen::InnerIterator<M> entry(matrix, outer); entry; ++entry) {
        visit(entry.row(), entry.col(), entry.value());
      }
    }
  }
}

inline void require_finite_entry(std::string_view field, Index row, Index column, double value) {
  require(std::isfinite(value), field, "(", row, ", ", column, ") must be finite, but is ", value);
}

template <AnyMatrix M>
void require_finite_entries(std::string_view field, const M& matrix) {
  for_each_entry(matrix, [&](Index row, Index column, double value) {
    require_finite_entry(field, row, column, value);
  });
}

/// The entries for which keep(row, column) holds, less the zeros of a dense matrix.
template <Sparse Storage, AnyMatrix M, class Keep>
Storage gather(const M& matrix, bool transpose, Keep keep) {
  const bool by_row = Storage::IsRowMajor != transpose;
  Storage result(transpose ? matrix.cols() : matrix.rows(),
                 transpose ? matrix.rows() : matrix.cols());
  const auto for_each_kept = [&](auto visit) {
    for_each_entry(matrix, [&](Index row, Index column, typename M::Scalar value) {
      if ((Dense<M> && value == 0) || !keep(row, column)) return;
      visit(by_row ? row : column, by_row ? column : row, value);
    });
  };
  Vector<Index> next = Vector<Index>::Zero(result.outerSize() + 1);
  for_each_kept([&](Index outer, Index, auto) { ++next[outer + 1]; });
  for (Index k = 0; k < result.outerSize(); ++k) next[k + 1] += next[k];
  const Index count = next[result.outerSize()];
  require(count <= std::numeric_limits<int>::max(), "a matrix may have 2^31 - 1 entries at most");
  Eigen::Map<Vector<int>>(result.outerIndexPtr(), next.size()) = next.cast<int>();
  result.resizeNonZeros(count);
  for_each_kept([&](Index outer, Index inner, typename M::Scalar value) {
    result.innerIndexPtr()[next[outer]] = static_cast<int>(inner);
    result.valuePtr()[next[outer]++] = static_cast<typename Storage::Scalar>(value);
  });
  return result;
}

template <Sparse Storage, AnyMatrix M>
Storage compressed(std::string_view field, const M& matrix) {
  auto result = gather<Storage>(evaluated(matrix), false, [](Index, Index) { return true; });
  if (!all_finite(stored_values(result))) require_finite_entries(field, result);
  return result;
}

/// Accepts a symmetric matrix or one triangle of it, and says whether the upper one is to be read.
template <AnyMatrix M>
bool is_upper_triangle(std::string_view field, const M& matrix) {
  require(matrix.rows() == matrix.cols(), field, " must be square, but is ", matrix.rows(), " by ",
          matrix.cols());
  bool above = false;
  bool below = false;
  bool stored_above = false;
  bool stored_below = false;
  double largest = 0;
  for_each_entry(matrix, [&](Index row, Index column, double value) {
    require_finite_entry(field, row, column, value);
    stored_above |= row < column;
    stored_below |= row > column;
    above |= row < column && value != 0;
    below |= row > column && value != 0;
    largest = std::max(largest, std::abs(value));
  });
  if (!above && !below) return stored_above && !stored_below;
  if (!above || !below) return above;
  const double noise = std::sqrt(epsilon<typename M::Scalar>) * largest;
  for_each_entry(matrix, [&](Index row, Index column, double value) {
    const double mirrored = matrix.coeff(column, row);
    require(std::abs(value - mirrored) <= noise, field, " must be symmetric or one triangle, but ",
            field, "(", row, ", ", column, ") is ", value, " and its mirror image is ", mirrored);
  });
  return false;
}

template <Real Scalar, AnyMatrix M>
SparseMatrix<Scalar> lower_triangle(std::string_view field, const M& matrix) {
  const auto& entries = evaluated(matrix);
  const bool upper = is_upper_triangle(field, entries);
  return gather<SparseMatrix<Scalar>>(entries, upper, [upper](Index row, Index column) {
    return upper ? row <= column : row >= column;
  });
}

/// Copies the listed rows into a matrix that has room for exactly their entries.
template <Real Scalar>
void copy_rows(const SparseJacobian<Scalar>& matrix, const std::vector<int>& rows,
               SparseJacobian<Scalar>& chosen) {
  int* place = chosen.outerIndexPtr();
  for (const int row : rows) {
    const int first = matrix.outerIndexPtr()[row];
    const int count = matrix.outerIndexPtr()[row + 1] - first;
    std::copy_n(matrix.innerIndexPtr() + first, count, chosen.innerIndexPtr() + *place);
    std::copy_n(matrix.valuePtr() + first, count, chosen.valuePtr() + *place);
    place[1] = *place + count;
    ++place;
  }
}

template <Real Scalar>
SparseJacobian<Scalar> select_rows(const SparseJacobian<Scalar>& matrix,
                                   const std::vector<int>& rows) {
  SparseJacobian<Scalar> chosen(std::ssize(rows), matrix.cols());
  Index entries = 0;
  for (const int row : rows) entries += matrix.innerVector(row).nonZeros();
  chosen.resizeNonZeros(entries);
  copy_rows(matrix, rows, chosen);
  return chosen;
}

/// ½xᵀPx, from the lower triangle of P.
template <Real Scalar, Dense Point>
Scalar half_quadratic_form(const SparseMatrix<Scalar>& lower, const Point& x) {
  Scalar sum = 0;
  for (Index j = 0; j < lower.cols(); ++j) {
    Scalar column = 0;
    for (typename SparseMatrix<Scalar>::InnerIterator entry(lower, j); entry; ++entry) {
      column += entry.value() * (entry.row() == j ? x[j] / 2 : x[entry.row()]);
    }
    sum += column * x[j];
  }
  return sum;
}

}  // namespace hestenes
