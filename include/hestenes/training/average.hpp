#pragma once

#include <optional>

#include "hestenes/core/options.hpp"

namespace hestenes {

/// The mean of the iterates after the first `after` steps. A `decay` below 1 caps the weight of the
/// past at that value, which gives an exponential average without a bias towards its start.
struct Averaging {
  Count after = 0;
  double decay = 1;
};

namespace detail {

inline void validate(const std::optional<Averaging>& averaging) {
  if (!averaging) return;
  require(averaging->after >= 0, "averaging.after must be at least 0, but is ", averaging->after);
  require(averaging->decay >= 0 && averaging->decay <= 1,
          "averaging.decay must lie in [0, 1], but is ", averaging->decay);
}

/// Takes in the point after `steps` steps. The mean is in double, since a float stops moving once
/// the new point's share is below its precision.
template <Dense Mean, Dense Point>
void add_to_average(Averaging averaging, Count steps, Mean&& mean, const Point& x) {
  if (steps <= averaging.after + 1) {
    mean = x.template cast<double>();
    return;
  }
  const double share =
      std::max(1 / static_cast<double>(steps - averaging.after), 1 - averaging.decay);
  mean += share * (x.template cast<double>() - mean);
}

}  // namespace detail

}  // namespace hestenes
