#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/require.hpp"

namespace hestenes {

/// `function(x, gradient)` writes the gradient and returns the value, or NaN outside its domain.
template <class F, class Scalar>
concept SmoothFunction = requires(F& function, const Vector<Scalar>& x, Vector<Scalar>& gradient) {
  { function(x, gradient) } -> std::convertible_to<Scalar>;
};

/// A point with a function's value and gradient there.
template <Real Scalar>
struct Sample {
  explicit Sample(Index size) : x(Vector<Scalar>::Zero(size)), gradient(x) {}

  /// False if anything is not finite. The function never sees such an x.
  template <SmoothFunction<Scalar> Function>
  [[nodiscard]] bool evaluate(Function& function) {
    if (!all_finite(x)) return false;
    value = static_cast<Scalar>(function(std::as_const(x), gradient));
    require_size("the gradient", gradient.size(), x.size());
    return std::isfinite(value) && all_finite(gradient);
  }

  void swap(Sample& other) {
    x.swap(other.x);
    gradient.swap(other.gradient);
    std::swap(value, other.value);
  }

  Vector<Scalar> x;
  Vector<Scalar> gradient;
  Scalar value = 0;
};

/// What a function does along the straight line from one sample to another.
template <Real Scalar>
struct Chord {
  /// `magnitude` is the size of the terms that the value may be the small difference of.
  Chord(const Sample<Scalar>& from, const Sample<Scalar>& to, Scalar magnitude)
      : first_slope(from.gradient.dot(to.x - from.x)),
        last_slope(to.gradient.dot(to.x - from.x)),
        change(to.value - from.value) {
    // A difference that is lost in rounding gives way to the trapezoid rule on the slopes. Rounding
    // inside the function shows as a small change that lies beyond both slopes.
    const Scalar noise = 1024 * epsilon<Scalar> * std::abs(from.value);
    const bool flat = std::abs(change) <= noise && std::abs(first_slope) <= 64 * noise;
    const bool erratic =
        (change - first_slope) * (change - last_slope) > 0 &&
        std::max(std::abs(change), std::abs(first_slope)) <= hidden_rounding * magnitude;
    if (flat || erratic) {
      change = (first_slope + last_slope) / 2;
    }
  }

  static constexpr Scalar hidden_rounding =
      epsilon<Scalar> * (sizeof(Scalar) < sizeof(double) ? 1e2 : 1e5);

  Scalar first_slope;
  Scalar last_slope;
  Scalar change;
};

}  // namespace hestenes
