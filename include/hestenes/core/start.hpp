#pragma once

#include "hestenes/core/result.hpp"

namespace hestenes {

/// Where a solve begins: a point, `{point, multipliers}`, or an earlier result. It views its
/// arguments, so it lives only as a function parameter.
template <Real Scalar>
struct Start {
  template <Dense Point>
  Start(const Point& point) : x(point), multipliers(none()) {}

  template <Dense Point, Dense Multipliers>
  Start(const Point& point, const Multipliers& estimate)
      : x(point), multipliers(estimate), warm(true) {}

  Start(const Result<Scalar>& result) : Start(result.x, result.multipliers) {}

  // A view of an expression holds the evaluated entries, which Eigen's copy would leave behind.
  Start(const Start&) = delete;
  Start& operator=(const Start&) = delete;

  ConstView<Scalar> x;
  ConstView<Scalar> multipliers;
  bool warm = false;  ///< multipliers were given

 private:
  static Eigen::Map<const Vector<Scalar>> none() { return {nullptr, 0}; }
};

}  // namespace hestenes
