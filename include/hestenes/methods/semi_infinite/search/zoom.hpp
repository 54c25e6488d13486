#pragma once

#include <array>

#include "hestenes/methods/semi_infinite/search/climber.hpp"

namespace hestenes::semi_infinite {

/// The fourth difference of five values that lie `stride` apart. Where ψ is smooth on that scale it
/// is of order h⁴, so the far tail of a spike between two samples stands out in it.
template <Real Scalar>
Scalar roughness(const Scalar* values, Index stride) {
  return std::abs(values[0] + values[4 * stride] - 4 * (values[stride] + values[3 * stride]) +
                  6 * values[2 * stride]);
}

/// Follows a rough place down to the feature that causes it. A window of five samples along one
/// axis is refined to nine, and the roughest five of those are the next window, until the
/// roughness falls: the feature is then resolved.
template <Real Scalar>
class Zoom {
 public:
  explicit Zoom(Index dimension) : centre_(dimension), probe_(dimension), highest_(dimension) {}

  /// `centre` is the middle of a rough window along `axis`, with samples `spacing` of the box
  /// apart.
  [[nodiscard]] bool explore(const Climber<Scalar>& climber, const Vector<Scalar>& centre,
                             Index axis, Scalar spacing) {
    Oracle<Scalar>& oracle = climber.oracle;
    centre_ = centre;
    value_ = -infinite<Scalar>;
    finest_ = spacing;
    promising_ = false;
    for (Index turn = 0; turn < centre.size() && (turn == 0 || promising_); ++turn) {
      if (!narrow(oracle, (axis + turn) % centre.size(), spacing)) return false;
    }
    if (!promising_ || climber.explains(highest_, value_, finest_)) return true;
    return climber.climb_from(highest_, finest_);
  }

 private:
  bool narrow(Oracle<Scalar>& oracle, Index axis, Scalar spacing) {
    const Scalar extent = oracle.upper[axis] - oracle.lower[axis];
    if (extent == 0) return true;
    Scalar first = (centre_[axis] - oracle.lower[axis]) / extent - 2 * spacing;
    first = std::max(Scalar(0), std::min(first, 1 - 4 * spacing));
    std::array<Scalar, 9> values{};
    const auto sample = [&](std::size_t i, Scalar share) {
      probe_ = centre_;
      probe_[axis] = oracle.coordinate(axis, share);
      oracle.project(probe_);
      if (!oracle.value(probe_, values[i])) return false;
      if (values[i] > value_) highest_ = probe_;
      value_ = std::max(value_, values[i]);
      return true;
    };
    for (std::size_t i = 0; i < 5; ++i) {
      if (!sample(i, first + static_cast<Scalar>(i) * spacing)) return false;
    }
    const Scalar seen = value_;
    const Scalar initial = roughness(values.data(), 1);
    for (Scalar roughest = initial; spacing > 64 * epsilon<Scalar>;) {
      spacing /= 2;
      for (std::size_t i = 4; i > 0; --i) values[2 * i] = values[i];
      for (std::size_t i = 1; i < 9; i += 2) {
        if (!sample(i, first + static_cast<Scalar>(i) * spacing)) return false;
      }
      Index best = 0;
      for (Index i = 1; i < 5; ++i) {
        if (roughness(values.data() + i, 1) > roughness(values.data() + best, 1)) best = i;
      }
      const Scalar now = roughness(values.data() + best, 1);
      first += static_cast<Scalar>(best) * spacing;
      for (std::size_t i = 0; i < 5; ++i) values[i] = values[i + static_cast<std::size_t>(best)];
      if (now <= roughest / 2 || now <= 16 * oracle.noise(values[2])) break;
      roughest = std::max(roughest, now);
      promising_ = promising_ || now > 8 * initial;
    }
    promising_ = promising_ || value_ > seen + oracle.noise(seen);
    centre_[axis] = oracle.coordinate(axis, first + 2 * spacing);
    finest_ = std::min(finest_, spacing);
    return true;
  }

  Vector<Scalar> centre_;
  Vector<Scalar> probe_;
  Vector<Scalar> highest_;
  Scalar value_ = 0;  ///< at `highest_`
  Scalar finest_ = 0;
  bool promising_ = false;  ///< the refinement showed something that the grid did not
};

}  // namespace hestenes::semi_infinite
