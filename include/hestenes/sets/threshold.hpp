#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes::detail {

/// The weights of a plain projection.
struct UnitWeights {
  constexpr double operator[](Index /*entry*/) const { return 1; }
};

/// The level θ at which the parts max(0, vᵢ − θ/wᵢ) sum to a total: the projection on a simplex.
///
/// The sum is convex and piecewise linear in θ, so Newton's method reaches θ from below in a few
/// passes, with no sorting and no memory (Michelot, 1986). θ is kept as two terms, since a total
/// far below the values would be lost in the rounding of one.
template <class Weights>
class Threshold {
 public:
  template <Dense Values>
  Threshold(const Values& values, const Weights& weights, double total) : weights_(weights) {
    const double cancelled = search(values, total);
    if (cancelled > 4 * total) {
      coarse_ = fine_;
      search(values, total);
    }
  }

  /// NaN stays NaN.
  [[nodiscard]] double part(Index entry, double value) const {
    return std::max(above(entry, value, fine_) / weights_[entry], 0.0);
  }

 private:
  [[nodiscard]] double above(Index entry, double value, double level) const {
    return (weights_[entry] * value - coarse_) - level;
  }

  /// Finds the fine term, and returns how much it takes from the positive parts together.
  template <Dense Values>
  double search(const Values& values, double total) {
    // No part exceeds the total, which bounds θ from below.
    fine_ = -infinity;
    for (Index i = 0; i < values.size(); ++i) {
      fine_ = std::max(fine_, above(i, values[i], weights_[i] * total));
    }
    for (Index previous = values.size() + 1;;) {
      double sum = 0;
      double slope = 0;
      Index support = 0;
      for (Index i = 0; i < values.size(); ++i) {
        const double height = above(i, values[i], fine_);
        if (height >= 0) {
          const double give = 1.0 / weights_[i];
          sum += height * give;
          slope += give;
          ++support;
        }
      }
      if (support == 0) return infinity;
      fine_ += (sum - total) / slope;
      if (support >= previous) return std::abs(fine_) * slope;
      previous = support;
    }
  }

  const Weights& weights_;
  double coarse_ = 0;
  double fine_ = 0;
};

}  // namespace hestenes::detail
