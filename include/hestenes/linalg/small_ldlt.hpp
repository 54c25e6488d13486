#pragma once

#include <algorithm>

#include "hestenes/core/sparse.hpp"
#include "hestenes/linalg/inertia.hpp"

// LDLᵀ in the given order in a full square, by columns, with 1/D on the diagonal. It needs no
// analysis, which would cost a very small matrix more than all its factorisations.

namespace hestenes::detail {

template <Real Scalar>
void factor_small(const SparseMatrix<Scalar>& lower, Scalar* square, PivotCount& pivots) {
  const Index size = lower.rows();
  const int* starts = lower.outerIndexPtr();
  const int* rows = lower.innerIndexPtr();
  std::fill_n(square, size * size, Scalar(0));
  for (Index j = 0; j < size; ++j) {
    for (int p = starts[j]; p < starts[j + 1]; ++p)
      square[j * size + rows[p]] = lower.valuePtr()[p];
  }
  for (Index k = 0; k < size; ++k) {
    Scalar* column = square + k * size;
    if (!pivots.accept(column[k])) return;
    const Scalar inverse = column[k] = 1 / column[k];
    for (Index j = k + 1; j < size; ++j) {
      if (column[j] == 0) continue;
      const Scalar ratio = column[j] * inverse;
      Scalar* target = square + j * size;
      for (Index i = j; i < size; ++i) {
        target[i] -= ratio * column[i];
        asm("");  // vectorising so few entries costs more than it saves
      }
      column[j] = ratio;
    }
  }
}

template <Real Scalar>
void solve_small(const Scalar* square, Index size, Scalar* x) {
  for (Index i = 1; i < size; ++i) {
    Scalar sum = x[i];
    for (Index k = 0; k < i; ++k) {
      sum -= square[k * size + i] * x[k];
      asm("");
    }
    x[i] = sum;
  }
  for (Index k = size - 1; k >= 0; --k) {
    const Scalar* column = square + k * size;
    Scalar sum = x[k] * column[k];
    for (Index i = size - 1; i > k; --i) {
      sum -= column[i] * x[i];
      asm("");
    }
    x[k] = sum;
  }
}

}  // namespace hestenes::detail
