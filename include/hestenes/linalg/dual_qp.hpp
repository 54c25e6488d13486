#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "hestenes/core/require.hpp"

namespace hestenes {

/// The closed form of `DualQp` for one row with normal a and the target 0: the λ for which −λa is
/// the shortest z with lower ≤ aᵀz ≤ upper. A zero row gets 0.
template <Real Scalar>
Scalar single_row_multiplier(Scalar squared_norm, Scalar lower, Scalar upper) {
  if (!(squared_norm > 0)) return 0;
  return (std::max(-upper, Scalar(0)) - std::max(lower, Scalar(0))) / squared_norm;
}

/// The nearest point of a polyhedron, by Goldfarb and Idnani's dual active-set method:
///
///   minimise ½‖z − target‖²  subject to  lowerᵢ ≤ aᵢᵀz ≤ upperᵢ,      z = target − Σ λᵢaᵢ
///
/// λᵢ ≥ 0 at an upper bound and λᵢ ≤ 0 at a lower one, so that an equality's is free. The active
/// normals stay independent: redundant and zero rows get λ = 0. They are kept as QR, which does
/// not square their condition number. Fill the leading part of the inputs, then call `solve`.
template <Real Scalar>
class DualQp {
 public:
  DualQp() = default;

  DualQp(Index max_dimension, Index max_rows)
      : normals(Matrix<Scalar>::Zero(max_dimension, max_rows)),
        lower(Vector<Scalar>::Zero(max_rows)),
        upper(lower),
        slack(lower),
        point(Vector<Scalar>::Zero(max_dimension)),
        multipliers(lower),
        basis_(max_dimension, std::min(max_dimension, max_rows)),
        triangle_(basis_.cols(), basis_.cols()),
        norms_(lower),
        along_(basis_.cols()),
        exchange_(basis_.cols()),
        across_(max_dimension),
        active_(static_cast<std::size_t>(basis_.cols())),
        closed_(Vector<bool>::Constant(max_rows, false)) {}

  Matrix<Scalar> normals;  ///< column i is aᵢ
  Vector<Scalar> lower;
  Vector<Scalar> upper;
  Vector<Scalar> slack;  ///< how far a redundant row may disagree with the rows that imply it
  Vector<Scalar> point;  ///< the target before `solve`, and z after it
  Vector<Scalar> multipliers;

  /// For long or implicit normals: sets short ones with the inner products `gram`, by a pivoted
  /// Cholesky factorisation, and returns their dimension. The lower triangle is read.
  template <Dense Gram>
  Index set_inner_products(const Gram& gram) {
    const Index rows = gram.rows();
    require(rows <= std::min(normals.rows(), normals.cols()), "DualQp was set up for fewer rows");
    auto remaining = norms_.head(rows);  // the share of each squared norm that is not yet explained
    for (Index i = 0; i < rows; ++i) remaining[i] = gram(i, i) > 0 ? 1 : 0;
    Index rank = 0;
    for (Index pivot = 0; rank < rows && remaining.maxCoeff(&pivot) > 256 * epsilon<Scalar>;
         ++rank) {
      const Scalar length = std::sqrt(remaining[pivot] * gram(pivot, pivot));
      for (Index i = 0; i < rows; ++i) {
        normals(rank, i) = 0;
        if (remaining[i] == 0) continue;
        const Scalar known = normals.col(i).head(rank).dot(normals.col(pivot).head(rank));
        normals(rank, i) = (gram(std::max(i, pivot), std::min(i, pivot)) - known) / length;
        remaining[i] -= normals(rank, i) * normals(rank, i) / gram(i, i);
      }
      remaining[pivot] = 0;
    }
    return rank;
  }

  /// False if the rows are inconsistent. A zero row that cannot hold is passed over, and the
  /// others are solved; after any other conflict the outputs are finite but solve nothing.
  bool solve(Index dimension, Index rows) {
    require(dimension <= normals.rows() && rows <= normals.cols(), "DualQp was set up smaller");
    dimension_ = dimension;
    count_ = 0;
    multipliers.head(rows).setZero();
    bool consistent = true;
    for (Index i = 0; i < rows; ++i) {
      norms_[i] = normal(i).norm();
      closed_[i] = !(norms_[i] > 0);
      if (closed_[i] && std::max(lower[i], -upper[i]) > slack[i]) consistent = false;
    }
    // Each pass raises the dual objective, so only rounding could use up the passes.
    for (Index pass = 0; pass < 20 * rows + 1; ++pass) {
      const Side side = most_violated(rows);
      if (side.row < 0) return consistent;
      if (!enforce(side)) return false;
      refine();
    }
    return false;
  }

 private:
  /// One bound of a row: sign·aᵀz ≤ sign·bound.
  struct Side {
    Index row = -1;
    Scalar sign = 0;
  };

  auto normal(Index row) { return normals.col(row).head(dimension_); }
  auto basis(Index k) { return basis_.col(k).head(dimension_); }
  auto z() { return point.head(dimension_); }
  Side& active(Index k) { return active_[static_cast<std::size_t>(k)]; }

  Scalar excess(Side side) {
    return side.sign * (normal(side.row).dot(z()) - (side.sign > 0 ? upper : lower)[side.row]);
  }

  Side most_violated(Index rows) {
    Side worst;
    Scalar farthest = 0;
    for (Index i = 0; i < rows; ++i) {
      if (closed_[i]) continue;
      const Scalar value = normal(i).dot(z());
      const Scalar past = std::max(value - upper[i], lower[i] - value);
      if (past > farthest * norms_[i] &&
          past > 16 * epsilon<Scalar> * normal(i).cwiseProduct(z()).cwiseAbs().sum()) {
        farthest = past / norms_[i];
        worst = {i, value > upper[i] ? Scalar(1) : Scalar(-1)};
      }
    }
    return worst;
  }

  /// Raises the side's multiplier until it holds, dropping active rows whose own reach zero.
  bool enforce(Side side) {
    const Scalar parallel = 4096 * epsilon<Scalar> * norms_[side.row];
    for (;;) {
      const Scalar height = split(side);
      const Scalar past = std::max(excess(side), Scalar(0));
      const bool dependent = height <= parallel || count_ == dimension_;
      if (dependent && multipliers[side.row] == 0 &&
          past <= slack[side.row] + parallel * z().norm()) {
        closed_[side.row] = true;
        return true;
      }
      Scalar step = dependent ? infinite<Scalar> : past / height / height;
      Index blocking = -1;
      for (Index k = 0; k < count_; ++k) {
        const auto [row, sign] = active(k);
        if (lower[row] == upper[row] || exchange_[k] * norms_[row] <= parallel) continue;
        const Scalar room = std::max(sign * multipliers[row], Scalar(0)) / exchange_[k];
        if (room < step) {
          step = room;
          blocking = k;
        }
      }
      if (!std::isfinite(step)) return false;
      if (!dependent) z() -= step * across_.head(dimension_);
      multipliers[side.row] += side.sign * step;
      for (Index k = 0; k < count_; ++k) {
        const auto [row, sign] = active(k);
        multipliers[row] -= sign * step * exchange_[k];
        if (lower[row] != upper[row] && sign * multipliers[row] < 0) multipliers[row] = 0;
      }
      if (blocking < 0) {
        add(side, height);
        return true;
      }
      drop(blocking);
    }
  }

  /// sign·a = Q·along + across, by Gram-Schmidt twice, and exchange = R⁻¹·along. Returns ‖across‖.
  Scalar split(Side side) {
    auto across = across_.head(dimension_);
    across = side.sign * normal(side.row);
    along_.head(count_).setZero();
    for (int pass = 0; pass < 2; ++pass) {
      for (Index k = 0; k < count_; ++k) {
        const Scalar part = basis(k).dot(across);
        along_[k] += part;
        across -= part * basis(k);
      }
    }
    exchange_.head(count_) = along_.head(count_);
    for (Index k = count_ - 1; k >= 0; --k) {
      exchange_[k] /= triangle_(k, k);
      exchange_.head(k) -= exchange_[k] * triangle_.col(k).head(k);
    }
    return across.norm();
  }

  void add(Side side, Scalar height) {
    basis(count_) = across_.head(dimension_) / height;
    triangle_.col(count_).head(count_) = along_.head(count_);
    triangle_(count_, count_) = height;
    closed_[side.row] = true;
    active(count_++) = side;
  }

  /// Removes a column of R, and rotates what follows back to a triangle.
  void drop(Index position) {
    multipliers[active(position).row] = 0;
    // Rows that were implied by the dropped one count again.
    for (Index i = 0; i < closed_.size(); ++i) closed_[i] = closed_[i] && !(norms_[i] > 0);
    --count_;
    for (Index k = position; k < count_; ++k) {
      active(k) = active(k + 1);
      triangle_.col(k).head(k + 2) = triangle_.col(k + 1).head(k + 2);
    }
    for (Index k = position; k < count_; ++k) {
      const Scalar length = std::hypot(triangle_(k, k), triangle_(k + 1, k));
      const auto rotate = [cosine = triangle_(k, k) / length, sine = triangle_(k + 1, k) / length](
                              Scalar& first, Scalar& second) {
        const Scalar turned = cosine * first + sine * second;
        second = cosine * second - sine * first;
        first = turned;
      };
      for (Index j = k; j < count_; ++j) rotate(triangle_(k, j), triangle_(k + 1, j));
      for (Index j = 0; j < dimension_; ++j) rotate(basis_(j, k), basis_(j, k + 1));
    }
    for (Index k = 0; k < count_; ++k) closed_[active(k).row] = true;
  }

  /// Puts z back on the active rows: a far target leaves rounding error of its own size.
  void refine() {
    for (Index k = 0; k < count_; ++k) {
      along_[k] =
          (excess(active(k)) - triangle_.col(k).head(k).dot(along_.head(k))) / triangle_(k, k);
    }
    for (Index k = 0; k < count_; ++k) z() -= along_[k] * basis(k);
  }

  Matrix<Scalar> basis_;
  Matrix<Scalar> triangle_;
  Vector<Scalar> norms_;
  Vector<Scalar> along_;
  Vector<Scalar> exchange_;
  Vector<Scalar> across_;
  std::vector<Side> active_;
  Vector<bool> closed_;  ///< active, zero, or implied by the active rows
  Index dimension_ = 0;
  Index count_ = 0;
};

}  // namespace hestenes
