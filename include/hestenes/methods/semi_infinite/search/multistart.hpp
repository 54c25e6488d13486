#pragma once

#include "hestenes/methods/semi_infinite/search/climber.hpp"
#include "hestenes/methods/semi_infinite/search/low_discrepancy.hpp"
#include "hestenes/methods/semi_infinite/search/shortlist.hpp"

namespace hestenes::semi_infinite {

/// A scan of W in dimensions too high for a grid: it samples low-discrepancy points, and ascends
/// from the highest and from a few others, which reach peaks that stand in low ground.
template <Real Scalar>
class Multistart {
 public:
  Multistart(Index dimension, Index most_samples, std::uint64_t seed)
      : points_(dimension + 1, seed),
        w_(dimension),
        centre_(dimension),
        best_(starts(most_samples)) {}

  /// Uses the points from number `first` on.
  [[nodiscard]] bool scan(const Climber<Scalar>& climber, Index first, Index samples) {
    Oracle<Scalar>& oracle = climber.oracle;
    const Index count = starts(samples);
    const auto spacing = static_cast<Scalar>(
        std::pow(static_cast<double>(samples), -1 / static_cast<double>(w_.size())));
    best_.restart(count);
    for (Index sample = first; sample < first + samples; ++sample) {
      Scalar value = 0;
      if (!oracle.value(locate(oracle, sample), value)) return false;
      best_.offer(value, sample);
    }
    for (const auto& [value, sample] : best_) {
      if (climber.explains(locate(oracle, sample), value, spacing / 4)) continue;
      if (!climber.climb_from(w_, spacing / 8)) return false;
    }
    for (Index sample = first; sample < first + count / 2; ++sample) {
      if (!climber.climb_from(locate(oracle, sample), spacing / 8)) return false;
    }
    return true;
  }

 private:
  static Index starts(Index samples) { return std::clamp(samples / 24, Index{4}, Index{1024}); }

  const Vector<Scalar>& locate(const Oracle<Scalar>& oracle, Index sample) {
    // A slightly larger box puts some samples on the faces.
    for (Index j = 0; j < w_.size(); ++j) {
      w_[j] = oracle.coordinate(j, static_cast<Scalar>(1.1 * points_(sample, j) - 0.05));
    }
    oracle.project(w_);
    // Nearly all of a box projects to the boundary of a round set, so half is drawn inside.
    const auto depth = static_cast<Scalar>(2 * points_(sample, w_.size()));
    if (!oracle.on_box && depth < 1) {
      oracle.centre(centre_);
      w_ = centre_ + std::sqrt(depth) * (w_ - centre_);
      oracle.project(w_);
    }
    return w_;
  }

  LowDiscrepancy points_;
  Vector<Scalar> w_;
  Vector<Scalar> centre_;
  Shortlist<Scalar> best_;
};

}  // namespace hestenes::semi_infinite
