#pragma once

#include "hestenes/core/types.hpp"

namespace hestenes {

/// A view of a method's current point, in the user's units. The next step outdates it.
template <Real Scalar>
struct Iterate {
  using Entries = Eigen::Map<const Vector<Scalar>>;

  template <Dense Point, Dense Multipliers, Dense Constraints>
  Iterate(const Point& point, Scalar value, const Multipliers& estimate, const Constraints& rows)
      : x(point.data(), point.size()),
        objective(value),
        multipliers(estimate.data(), estimate.size()),
        constraints(rows.data(), rows.size()) {}

  Entries x;
  Scalar objective;
  Entries multipliers;
  Entries constraints;
};

}  // namespace hestenes
