#pragma once

#include "hestenes/linalg/entries.hpp"
#include "hestenes/linalg/ldlt.hpp"

namespace hestenes::detail {

/// Factors a dense positive definite matrix, of which it reads the lower triangle.
template <Real Scalar>
class DenseFactor {
 public:
  void analyze(Index size) {
    require(size < 65'000, "a dense system of ", size, " rows is too large: use sparse matrices");
    lower_.resize(size, size);
    lower_.resizeNonZeros(size * (size + 1) / 2);
    int* rows = lower_.innerIndexPtr();
    for (int j = 0; j < size; ++j) {
      for (int i = j; i < size; ++i) *rows++ = i;
      lower_.outerIndexPtr()[j + 1] = static_cast<int>(rows - lower_.innerIndexPtr());
    }
    stored_values(lower_).setZero();
    factors_.analyze(lower_);
  }

  /// Of matrix + shift·I. False unless that is positive definite.
  [[nodiscard]] bool factor(const Matrix<Scalar>& matrix, Scalar shift) {
    const Index size = matrix.rows();
    for (Index j = 0; j < size; ++j) {
      auto column = stored_values(lower_).segment(lower_.outerIndexPtr()[j], size - j);
      column = matrix.col(j).tail(size - j);
      column[0] += shift;
    }
    return factors_.factor(lower_, 0).positive == size;
  }

  void solve(View<Scalar> in_place) { factors_.solve(in_place); }

 private:
  SparseMatrix<Scalar> lower_;
  Ldlt<Scalar> factors_;
};

}  // namespace hestenes::detail
