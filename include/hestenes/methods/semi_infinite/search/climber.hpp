#pragma once

#include "hestenes/methods/semi_infinite/search/ascent.hpp"

namespace hestenes::semi_infinite {

/// Where a scan of W hands in its starts: each is ascended and offered to the working set.
template <Real Scalar>
struct Climber {
  Oracle<Scalar>& oracle;
  Ascent<Scalar>& ascent;
  Peak<Scalar>& scratch;
  Peaks<Scalar>& found;
  int steps;

  [[nodiscard]] bool climb_from(const Vector<Scalar>& w, Scalar reach) const {
    scratch.w = w;
    scratch.step = 0;
    if (!ascent.climb(oracle, scratch, reach, steps)) return false;
    found.offer(scratch, oracle);
    return true;
  }

  /// True if a leader within `radius` is at least as high, so that an ascent would likely end
  /// there.
  [[nodiscard]] bool explains(const Vector<Scalar>& w, Scalar value, Scalar radius) const {
    for (Index i = 0; i < found.size(); ++i) {
      if (found.leads(i) && found[i].value >= value - oracle.noise(value) &&
          oracle.length(found[i].w - w) <= radius) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace hestenes::semi_infinite
