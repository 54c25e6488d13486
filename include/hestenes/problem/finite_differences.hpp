#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/reduce.hpp"
#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// Derivatives of a vector function from its values, one variable at a time and to second order.
/// It never leaves the box: near a bound, or where one side gives NaN, both steps go the other way.
/// A fixed variable has the derivative 0.
template <class Point>
class FiniteDifferences {
 public:
  using Scalar = typename Point::Scalar;

  FiniteDifferences(Index variables, Index rows)
      : x_(Point::Zero(variables)), centre_(rows), near_(rows), far_(rows), column_(rows) {}

  /// `function(x, out)` writes the rows to a pointer.
  template <class Function>
  void move_to(const Point& x, const Function& function) {
    x_ = x;
    function(x_, centre_.data());
  }

  /// ∂rows/∂xⱼ at the point of `move_to`, with steps of `stretch` times the usual length.
  template <class Function, BoxLike Bounds>
  const Vector<Scalar>& column(Index j, const Function& function, const Bounds& box,
                               Scalar stretch = 1) {
    const Scalar x = x_[j];
    const Scalar lower = std::min(x, static_cast<Scalar>(box.lower(j)));
    const Scalar upper = std::max(x, static_cast<Scalar>(box.upper(j)));
    const auto attempt = [&](Scalar near, Scalar far) {
      return parabola(j, std::clamp(x + near, lower, upper), std::clamp(x + far, lower, upper),
                      function);
    };
    step_ = stretch * std::cbrt(epsilon<Scalar>) * std::max(Scalar(1), std::abs(x));
    column_.setZero();
    if (std::min(upper - x, x - lower) >= step_ && attempt(step_, -step_)) return column_;
    const Scalar up = std::min(step_, (upper - x) / 2), down = -std::min(step_, (x - lower) / 2);
    step_ = 0;
    for (const Scalar step : {up >= -down ? up : down, up >= -down ? down : up}) {
      if (step != 0) step_ = std::abs(step);
      if (attempt(step, 2 * step)) break;
    }
    return column_;
  }

  [[nodiscard]] const Vector<Scalar>& values() const { return centre_; }

  /// The length of the last column's step, which is 0 for a fixed variable.
  [[nodiscard]] Scalar step() const { return step_; }

 private:
  /// The slope at xⱼ of the parabola through the values there and at two more places.
  template <class Function>
  bool parabola(Index j, Scalar near, Scalar far, const Function& function) {
    const Scalar x = x_[j], a = near - x, b = far - x;
    if (a == 0 || b == 0 || a == b) return false;
    x_[j] = near;
    function(x_, near_.data());
    x_[j] = far;
    function(x_, far_.data());
    x_[j] = x;
    column_ = ((near_ - centre_) * (b / a) - (far_ - centre_) * (a / b)) / (b - a);
    return all_finite(column_);
  }

  Point x_;
  Vector<Scalar> centre_;
  Vector<Scalar> near_;
  Vector<Scalar> far_;
  Vector<Scalar> column_;
  Scalar step_ = 0;
};

}  // namespace hestenes
