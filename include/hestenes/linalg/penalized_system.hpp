#pragma once

#include <vector>

#include "hestenes/linalg/dense_factor.hpp"
#include "hestenes/linalg/gram.hpp"
#include "hestenes/linalg/kkt_system.hpp"

namespace hestenes::detail {

/// Minimises  ½xᵀ(P + S)x − bᵀx + ½ Σ Wᵢ(aᵢᵀx − tᵢ)²  for many b and t, with S and W diagonal.
///
/// A row with one entry goes into the diagonal. The other rows form [P + S, Aᵀ; A, −W⁻¹] if they
/// are sparse, so that one long row costs no fill, and P + S + AᵀWA if they are dense and many.
template <Real Scalar>
class PenalizedSystem {
 public:
  /// Takes the patterns of P's lower triangle and of A.
  PenalizedSystem(const SparseMatrix<Scalar>& hessian, const SparseJacobian<Scalar>& matrix)
      : variables_(hessian.cols()), weights_(matrix.rows()) {
    const int* starts = matrix.outerIndexPtr();
    Index entries = 0;
    for (int i = 0; i < matrix.rows(); ++i) {
      const int count = starts[i + 1] - starts[i];
      if (count > 1) {
        long_rows_.push_back(i);
        entries += count;
      } else {
        short_rows_.push_back({i, count == 1 ? matrix.innerIndexPtr()[starts[i]] : 0, 0});
      }
    }
    const Index rows = std::ssize(long_rows_);
    dense_ = (rows > 4 * variables_ ? 8 : 4) * entries > rows * variables_ &&
             (2 * rows > variables_ || 4 * hessian.nonZeros() > variables_ * variables_);
    diagonal_.resize(variables_ + (dense_ ? 0 : rows));
    work_.resize(variables_ + rows);
    if (dense_) {
      columns_.setZero(variables_, rows);
      batch_.resize(variables_, std::min(rows, Index(128)));
      gram_.resize(variables_, variables_);
      normal_.analyze(variables_);
      return;
    }
    long_matrix_ = select_rows(matrix, long_rows_);
    ones_.setOnes(rows);
    kkt_.analyze(hessian, long_matrix_);
  }

  /// Takes the values.
  void load(const SparseMatrix<Scalar>& hessian, const SparseJacobian<Scalar>& matrix) {
    for (ShortRow& each : short_rows_) each.value = matrix.row(each.row).sum();
    if (dense_) {
      for (Index k = 0; k < std::ssize(long_rows_); ++k) {
        for_each_in_row(matrix, long_rows_[k],
                        [&](Index j, Scalar value) { columns_(j, k) = value; });
      }
      return;
    }
    copy_rows(matrix, long_rows_, long_matrix_);
    kkt_.set_hessian(hessian);
    kkt_.set_jacobian(long_matrix_, ones_);
  }

  /// A weight of 0 drops its row. False unless the whole is positive definite.
  [[nodiscard]] bool factor(const SparseMatrix<Scalar>& hessian, const Vector<Scalar>& shifts,
                            const Vector<Scalar>& weights) {
    weights_ = weights;
    diagonal_.head(variables_) = shifts;
    for (const auto& [row, column, value] : short_rows_) {
      diagonal_[column] += weights[row] * value * value;
    }
    if (dense_) return factor_dense(hessian);
    const Scalar least = std::sqrt(std::numeric_limits<Scalar>::min());
    for (Index k = 0; k < std::ssize(long_rows_); ++k) {
      diagonal_[variables_ + k] = -1 / std::max(weights[long_rows_[k]], least);
    }
    return kkt_.factor(diagonal_);
  }

  /// Turns b into x, and t into the forces W(Ax − t).
  void solve(View<Scalar> x, View<Scalar> targets) {
    for (const auto& [row, column, value] : short_rows_) {
      x[column] += weights_[row] * value * targets[row];
    }
    const Index rows = std::ssize(long_rows_);
    auto tail = work_.tail(rows);
    if (dense_) {
      for (Index k = 0; k < rows; ++k) tail[k] = weights_[long_rows_[k]] * targets[long_rows_[k]];
      x.noalias() += columns_ * tail;
      normal_.solve(x);
      tail.noalias() = columns_.transpose() * x;
      for (Index k = 0; k < rows; ++k) {
        targets[long_rows_[k]] = weights_[long_rows_[k]] * (tail[k] - targets[long_rows_[k]]);
      }
    } else {
      work_.head(variables_) = x;
      for (Index k = 0; k < rows; ++k) tail[k] = targets[long_rows_[k]];
      kkt_.solve(work_);
      x = work_.head(variables_);
      for (Index k = 0; k < rows; ++k) targets[long_rows_[k]] = tail[k];
    }
    for (const auto& [row, column, value] : short_rows_) {
      targets[row] = weights_[row] * (value * x[column] - targets[row]);
    }
  }

  /// About how many solves take as long as one factorisation.
  [[nodiscard]] double factor_cost() const {
    const auto size = static_cast<double>(variables_);
    const auto rows = static_cast<double>(long_rows_.size());
    const double flops = dense_ ? size * size * (rows + size / 3) : kkt_.factors().factor_flops();
    const double entries =
        dense_ ? size * (rows + size / 2) : static_cast<double>(kkt_.factors().factor_entries());
    return 3 + flops / (16 * (entries + size + rows));
  }

  /// Empty if the system is dense.
  [[nodiscard]] const KktSystem<Scalar>& kkt() const { return kkt_; }

 private:
  struct ShortRow {
    int row;
    int column;
    Scalar value;
  };

  bool factor_dense(const SparseMatrix<Scalar>& hessian) {
    gram_ = hessian;
    gram_.diagonal() += diagonal_;
    const Index rows = std::ssize(long_rows_);
    for (Index k = 0; k < rows;) {
      Index filled = 0;
      for (; k < rows && filled < batch_.cols(); ++k) {
        const Scalar weight = weights_[long_rows_[k]];
        if (weight > 0) batch_.col(filled++) = std::sqrt(weight) * columns_.col(k);
      }
      add_gram(gram_, batch_.leftCols(filled));
    }
    return normal_.factor(gram_, 0);
  }

  Index variables_;
  bool dense_ = false;
  std::vector<ShortRow> short_rows_;
  std::vector<int> long_rows_;
  Vector<Scalar> weights_;
  Vector<Scalar> diagonal_;
  Vector<Scalar> work_;

  SparseJacobian<Scalar> long_matrix_;
  Vector<Scalar> ones_;
  KktSystem<Scalar> kkt_;

  Matrix<Scalar> columns_;  ///< the long rows of A, transposed
  Matrix<Scalar> batch_;
  Matrix<Scalar> gram_;
  DenseFactor<Scalar> normal_;
};

}  // namespace hestenes::detail
