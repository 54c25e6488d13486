#pragma once

#include <Eigen/SparseCore>
#include <algorithm>

#include "hestenes/core/types.hpp"

namespace hestenes {

template <class Scalar>
using SparseMatrix = Eigen::SparseMatrix<Scalar, Eigen::ColMajor, int>;

template <class Scalar>
using SparseJacobian = Eigen::SparseMatrix<Scalar, Eigen::RowMajor, int>;

/// An Eigen sparse matrix with storage of its own.
template <class T>
concept Sparse = requires(const T& matrix) {
  matrix.outerIndexPtr();
  matrix.valuePtr();
};

/// The stored entries of a compressed matrix, as a vector.
template <Sparse Storage>
auto stored_values(Storage& matrix) {
  using Values = Vector<typename Storage::Scalar>;
  return Eigen::Map<std::conditional_t<std::is_const_v<Storage>, const Values, Values>>(
      matrix.valuePtr(), matrix.nonZeros());
}

/// Where a compressed matrix has entries, kept to notice a change.
class Pattern {
 public:
  Pattern() = default;

  template <Sparse Storage>
  explicit Pattern(const Storage& matrix)
      : starts_(Indices(matrix.outerIndexPtr(), matrix.outerSize() + 1)),
        indices_(Indices(matrix.innerIndexPtr(), matrix.nonZeros())),
        inner_size_(matrix.innerSize()) {}

  template <Sparse Storage>
  [[nodiscard]] bool matches(const Storage& matrix) const {
    return matrix.isCompressed() && matrix.outerSize() + 1 == starts_.size() &&
           matrix.innerSize() == inner_size_ &&
           std::equal(starts_.data(), starts_.data() + starts_.size(), matrix.outerIndexPtr()) &&
           std::equal(indices_.data(), indices_.data() + indices_.size(), matrix.innerIndexPtr());
  }

 private:
  using Indices = Eigen::Map<const Vector<int>>;

  Vector<int> starts_;
  Vector<int> indices_;
  Index inner_size_ = 0;
};

/// Calls visit(column, value) for each stored entry in one row of a dense or sparse Jacobian.
template <class Jacobian, class Visitor>
void for_each_in_row(const Jacobian& jacobian, Index row, Visitor visit) {
  if constexpr (Sparse<Jacobian>) {
    for (typename Jacobian::InnerIterator entry(jacobian, row); entry; ++entry) {
      visit(entry.col(), entry.value());
    }
  } else {
    for (Index column = 0; column < jacobian.cols(); ++column) visit(column, jacobian(row, column));
  }
}

}  // namespace hestenes
