#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes::detail {

/// Anderson acceleration of v ← g(v), whose residual is r. With the latest differences ΔG and ΔR:
///
///   γ = argmin ‖r − ΔRγ‖² + η Σ γⱼ²‖ΔGⱼ‖²,   v ← g − ΔGγ
///
/// η bounds the move by ‖r‖/√η. A point whose residual is larger than its predecessor's is dropped
/// for the plain step, so ‖r‖ never rises along the points that are kept.
///
/// `measure` writes inner products and `advance` reads them, so that processes can add theirs in
/// between. Entries of g past the size of r are carried along and enter no product.
template <Real Scalar>
class Anderson {
 public:
  Anderson(Index size, Index counted, Index memory)
      : last_image_(size),
        last_residual_(counted),
        images_(size, memory),
        residuals_(counted, memory),
        gram_(Matrix<double>::Zero(memory, memory)),
        factor_(memory, memory),
        weights_(memory) {}

  [[nodiscard]] Index sums() const { return 2 * memory() + 2; }

  void clear() {
    seen_ = 0;
    extrapolated_ = false;
  }

  void measure(const Vector<Scalar>& image, const Vector<Scalar>& residual, View<double> sums) {
    sums.setZero();
    sums[0] = residual.squaredNorm();
    if (stored() == 0) return;
    const Index counted = residual.size();
    auto change = residuals_.col(slot());
    change = residual - last_residual_;
    sums[1] = (image.head(counted) - last_image_.head(counted)).squaredNorm();
    for (Index j = 0; j < stored(); ++j) {
      sums[2 + 2 * j] = residuals_.col(j).dot(change);
      sums[3 + 2 * j] = residuals_.col(j).dot(residual);
    }
  }

  /// True if the point just measured must be dropped.
  [[nodiscard]] bool rejects(const ConstView<double>& sums) const {
    return extrapolated_ && !(sums[0] <= last_square_);
  }

  void advance(const Vector<Scalar>& image, const Vector<Scalar>& residual,
               const ConstView<double>& sums, Vector<Scalar>& point) {
    if (rejects(sums)) {
      point = last_image_;
      return clear();
    }
    point = image;
    if (memory() == 0) return;
    extrapolated_ = false;
    if (stored() > 0) {
      images_.col(slot()) = image - last_image_;
      for (Index j = 0; j < stored(); ++j) {
        gram_(j, slot()) = gram_(slot(), j) = sums[2 + 2 * j];
        weights_[j] = sums[3 + 2 * j];
      }
      gram_(slot(), slot()) += damping * (sums[1] + gram_(slot(), slot()));
      extrapolated_ = solve_weights();
      for (Index j = 0; extrapolated_ && j < stored(); ++j) {
        point -= static_cast<Scalar>(weights_[j]) * images_.col(j);
      }
    }
    last_image_ = image;
    last_residual_ = residual;
    last_square_ = sums[0];
    ++seen_;
  }

 private:
  static constexpr double damping = sizeof(Scalar) < sizeof(double) ? 1e-5 : 1e-8;

  [[nodiscard]] Index memory() const { return weights_.size(); }
  [[nodiscard]] Index stored() const { return std::min(seen_, memory()); }
  [[nodiscard]] Index slot() const { return (seen_ - 1) % memory(); }

  /// Gaussian elimination, which needs no pivoting on a positive definite matrix.
  bool solve_weights() {
    const Index size = stored();
    factor_ = gram_;
    for (Index k = 0; k < size; ++k) {
      if (!(factor_(k, k) > 0)) return false;
      for (Index j = k + 1; j < size; ++j) {
        const double ratio = factor_(j, k) / factor_(k, k);
        for (Index i = j; i < size; ++i) factor_(i, j) -= ratio * factor_(i, k);
        weights_[j] -= ratio * weights_[k];
      }
    }
    for (Index k = size - 1; k >= 0; --k) {
      for (Index i = k + 1; i < size; ++i) weights_[k] -= factor_(i, k) * weights_[i];
      weights_[k] /= factor_(k, k);
    }
    return std::isfinite(weights_[0]);
  }

  Vector<Scalar> last_image_;
  Vector<Scalar> last_residual_;
  Matrix<Scalar> images_;     ///< ΔG
  Matrix<Scalar> residuals_;  ///< ΔR
  Matrix<double> gram_;
  Matrix<double> factor_;
  Vector<double> weights_;  ///< γ
  double last_square_ = 0;
  Index seen_ = 0;
  bool extrapolated_ = false;
};

}  // namespace hestenes::detail
