#pragma once

#include <algorithm>

#include "hestenes/core/types.hpp"

namespace hestenes {

/// Adds F·Fᵀ to the lower triangle of `sum`; what lands above it means nothing. The tiles are small
/// enough for Eigen to keep its workspace on the stack, which rankUpdate does not.
template <Real Scalar, Dense Factor>
void add_gram(Matrix<Scalar>& sum, const Factor& factor) {
  constexpr Index tile = 48;
  constexpr Index deepest = 128;
  constexpr Index tallest = 96;
  const Index size = factor.rows();
  for (Index k = 0; k < factor.cols(); k += deepest) {
    const Index depth = std::min(deepest, factor.cols() - k);
    for (Index j = 0; j < size; j += tile) {
      const Index width = std::min(tile, size - j);
      for (Index i = j; i < size; i += tallest) {
        const Index height = std::min(tallest, size - i);
        sum.block(i, j, height, width).noalias() +=
            factor.block(i, k, height, depth) * factor.block(j, k, width, depth).transpose();
      }
    }
  }
}

}  // namespace hestenes
