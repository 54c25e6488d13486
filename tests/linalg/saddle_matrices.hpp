#pragma once

#include <cstdint>
#include <vector>

#include "hestenes/core/sparse.hpp"

// Seeded quasi-definite matrices [H Jᵀ; J −D] of the shapes that optimization produces.

namespace hestenes::testing {

class Saddle {
 public:
  Saddle(int variables, int rows, std::uint64_t seed = 1)
      : variables_(variables), diagonal_(Eigen::VectorXd::Ones(variables + rows)), state_(seed) {}

  /// A number in [0, limit).
  int pick(int limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state_ >> 33) % limit);
  }

  void link(int i, int j) {
    if (i == j) return;
    const double value = (pick(2000) - 999.5) / 1000;
    entries_.emplace_back(std::max(i, j), std::min(i, j), value);
    if ((i < variables_) != (j < variables_)) return;
    diagonal_[i] += std::abs(value);
    diagonal_[j] += std::abs(value);
  }

  [[nodiscard]] Index variables() const { return variables_; }

  [[nodiscard]] SparseMatrix<double> lower() const {
    auto entries = entries_;
    for (int i = 0; i < diagonal_.size(); ++i) {
      entries.emplace_back(i, i, i < variables_ ? diagonal_[i] : -diagonal_[i]);
    }
    SparseMatrix<double> matrix(diagonal_.size(), diagonal_.size());
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

 private:
  int variables_;
  Eigen::VectorXd diagonal_;
  std::uint64_t state_;
  std::vector<Eigen::Triplet<double>> entries_;
};

/// A tridiagonal H, rows over `reach` adjacent variables, and some rows over all of them.
inline Saddle banded_saddle(int n, int reach, int dense_rows = 0) {
  const int rows = n - reach + 1;
  Saddle saddle(n, rows + dense_rows);
  for (int j = 0; j < n; ++j) {
    if (j > 0) saddle.link(j, j - 1);
    for (int k = 0; k < reach && j < rows; ++k) saddle.link(n + j, j + k);
    for (int k = 0; k < dense_rows; ++k) saddle.link(n + rows + k, j);
  }
  return saddle;
}

/// Optimal control: each next state depends on the whole stage before it.
inline Saddle control_saddle(int stages, int states, int inputs) {
  const int stage = states + inputs;
  const int n = stages * stage + states;
  Saddle saddle(n, stages * states);
  for (int t = 0; t < stages; ++t) {
    for (int i = 0; i < states; ++i) {
      for (int j = 0; j < stage; ++j) saddle.link(n + t * states + i, t * stage + j);
      saddle.link(n + t * states + i, (t + 1) * stage + i);
    }
  }
  return saddle;
}

/// One row for each point of a grid, over the point and its neighbours.
inline Saddle grid_saddle(int side, int dimensions) {
  const int n = dimensions == 2 ? side * side : side * side * side;
  Saddle saddle(n, n);
  for (int j = 0; j < n; ++j) {
    saddle.link(n + j, j);
    for (int stride = 1; stride < n; stride *= side) {
      if (j / stride % side == 0) continue;
      saddle.link(n + j, j - stride);
      saddle.link(n + j - stride, j);
    }
  }
  return saddle;
}

inline Saddle random_saddle(int n, int rows, int links, std::uint64_t seed = 1) {
  Saddle saddle(n, rows, seed);
  for (int i = 0; i < n + rows; ++i) {
    for (int k = 0; k < links; ++k) saddle.link(i, saddle.pick(n));
  }
  return saddle;
}

/// A diagonal H and a full J.
inline Saddle full_rows_saddle(int n, int rows) {
  Saddle saddle(n, rows);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < n; ++j) saddle.link(n + i, j);
  }
  return saddle;
}

}  // namespace hestenes::testing
