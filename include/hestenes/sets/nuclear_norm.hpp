#pragma once

#include <Eigen/Jacobi>

#include "hestenes/core/reduce.hpp"
#include "hestenes/sets/proximal.hpp"

namespace hestenes {

/// weight·(the sum of the singular values) of x, read column by column as a matrix.
///
/// Hestenes' one-sided Jacobi method rotates the columns of X until W = XV has orthogonal ones,
/// whose norms are the singular values. It needs no storage beyond W and V, whereas Eigen's
/// decompositions of a rectangular matrix allocate in every call.
template <Real S = double>
class NuclearNorm {
 public:
  using Scalar = S;

  NuclearNorm(Index rows, Index columns, double weight = 1)
      : rows_(rows), columns_(columns), weight_(static_cast<Scalar>(weight)) {
    require(rows >= 1 && columns >= 1, "NuclearNorm needs at least 1 row and 1 column");
    require_nonnegative("NuclearNorm weight", weight);
    rotated_.resize(std::max(rows, columns), std::min(rows, columns));
    rotation_.resize(rotated_.cols(), rotated_.cols());
  }

  void prox(View<Scalar> x, Scalar step) {
    const Scalar unit = decompose(x);
    Eigen::Map<Matrix<Scalar>> matrix(x.data(), rows_, columns_);
    matrix.setZero();
    for (Index k = 0; k < rotated_.cols(); ++k) {
      const Scalar singular = unit * rotated_.col(k).norm();
      if (singular <= step * weight_) continue;
      rotated_.col(k) *= unit * (1 - step * weight_ / singular);
      const auto left = (rows_ >= columns_ ? rotated_ : rotation_).col(k);
      const auto right = (rows_ >= columns_ ? rotation_ : rotated_).col(k);
      for (Index j = 0; j < columns_; ++j) matrix.col(j) += right[j] * left;
    }
  }

  [[nodiscard]] Scalar value(const ConstView<Scalar>& x) {
    const Scalar unit = decompose(x);
    return weight_ * unit * rotated_.colwise().norm().sum();
  }

  [[nodiscard]] Index dimension() const { return rows_ * columns_; }

 private:
  /// Works on X/unit, whose squares cannot overflow, and returns the unit.
  Scalar decompose(const ConstView<Scalar>& x) {
    require_dimension("NuclearNorm", *this, x.size());
    const Scalar unit = std::max(max_norm(x), std::numeric_limits<Scalar>::min());
    const Eigen::Map<const Matrix<Scalar>> matrix(x.data(), rows_, columns_);
    if (rows_ >= columns_) {
      rotated_ = matrix / unit;
    } else {
      rotated_ = matrix.transpose() / unit;
    }
    rotation_.setIdentity();
    constexpr int most_sweeps = 60;
    for (int k = 0; k < most_sweeps && sweep();) ++k;
    return unit;
  }

  /// False if all columns were orthogonal already.
  bool sweep() {
    const Scalar noise = epsilon<Scalar> * std::sqrt(static_cast<Scalar>(rotated_.rows()));
    bool turned = false;
    for (Index p = 0; p < rotated_.cols(); ++p) {
      for (Index q = p + 1; q < rotated_.cols(); ++q) {
        const Scalar first = rotated_.col(p).squaredNorm();
        const Scalar second = rotated_.col(q).squaredNorm();
        const Scalar cross = rotated_.col(p).dot(rotated_.col(q));
        if (!(std::abs(cross) > noise * std::max(std::sqrt(first * second), noise))) continue;
        Eigen::JacobiRotation<Scalar> turn;
        turn.makeJacobi(first, cross, second);
        rotated_.applyOnTheRight(p, q, turn);
        rotation_.applyOnTheRight(p, q, turn);
        turned = true;
      }
    }
    return turned;
  }

  Index rows_;
  Index columns_;
  Scalar weight_;
  Matrix<Scalar> rotated_;   ///< W
  Matrix<Scalar> rotation_;  ///< V
};

}  // namespace hestenes
