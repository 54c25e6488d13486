#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/residuals.hpp"

namespace hestenes::classical {

/// Chooses the penalties ρᵢ = wᵢ/rᵢ², where rᵢ is the length of row i's gradient. So a row's
/// violation counts as a distance in x, and no result depends on the units of f or of a row.
template <Real Scalar>
class Penalties {
 public:
  using Rows = ConstView<Scalar>;

  explicit Penalties(Index rows) : scales_(Vector<Scalar>::Ones(rows)), weights_(scales_) {}

  /// A gradient can vanish by chance; then the slope over a finite step stands in.
  void measure(const Rows& norms, const Rows& slopes) {
    for (Index i = 0; i < scales_.size(); ++i) {
      const Scalar slope = norms[i] > 0 ? std::min(slopes[i], Scalar(1)) * Scalar(0.1) : slopes[i];
      const Scalar scale = std::max(norms[i], slope);
      scales_[i] = scale > 0 ? std::clamp(scale, 1 / widest, widest) : 1;
    }
  }

  /// The worst row first pulls several times as hard as the objective, whose slope is `force`.
  void start(Scalar force, const Rows& constraints, const Rows& lower, const Rows& upper) {
    Scalar distance = 1;
    for (Index i = 0; i < scales_.size(); ++i) {
      distance = std::max(distance, violation(constraints[i], lower[i], upper[i]) / scales_[i]);
    }
    first_ = 10 * force / distance;
    weights_.setConstant(first_);
    last_gap_ = infinite<Scalar>;
  }

  /// Follows the gradients as they change, by at most a factor of two in a round.
  void remeasure(const Rows& norms) {
    for (Index i = 0; i < scales_.size(); ++i) {
      if (norms[i] == 0) continue;
      scales_[i] =
          std::clamp(std::clamp(norms[i], scales_[i] / 2, scales_[i] * 2), 1 / widest, widest);
    }
  }

  /// max rᵢ|ŷᵢ − yᵢ|: how much a change of multipliers changes the gradient.
  [[nodiscard]] Scalar pull(const Rows& estimate, const Rows& multipliers) const {
    return max_norm((estimate - multipliers).cwiseProduct(scales_));
  }

  [[nodiscard]] Scalar pull(const Rows& estimate) const {
    return max_norm(estimate.cwiseProduct(scales_));
  }

  /// The gap |ŷᵢ − yᵢ|/ρᵢ is row i's violation, or its slack under a multiplier. Unless the worst
  /// gap fell to a quarter, the rows near it get higher penalties.
  void adapt(const Rows& estimate, const Rows& multipliers, bool may_raise) {
    const auto gaps =
        (estimate - multipliers).cwiseAbs().cwiseProduct(scales_).cwiseQuotient(weights_);
    const Scalar gap = max_norm(gaps);
    if (gap > std::exchange(last_gap_, gap) / 4 && may_raise) {
      weights_.array() *= (6 * (gaps.array() / gap).sqrt()).max(Scalar(1));
    }
  }

  void multiply(Scalar factor) { weights_ *= factor; }

  void write(View<Scalar> penalties) const {
    constexpr Scalar most = std::numeric_limits<Scalar>::max() / 16;
    penalties = weights_.cwiseQuotient(scales_.cwiseAbs2()).cwiseMin(most).cwiseMax(1 / most);
  }

  /// Whether the penalties have grown past any use.
  [[nodiscard]] bool spent() const { return !(growth() * epsilon<Scalar> < Scalar(1e8)); }

  /// The largest weight, over the first.
  [[nodiscard]] Scalar growth() const { return max_norm(weights_) / first_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(scales_, weights_, first_, last_gap_);
  }

 private:
  static constexpr Scalar widest = sizeof(Scalar) < sizeof(double) ? 1e12 : 1e60;

  Vector<Scalar> scales_;   ///< r
  Vector<Scalar> weights_;  ///< w
  Scalar first_ = 1;
  Scalar last_gap_ = 0;
};

}  // namespace hestenes::classical
