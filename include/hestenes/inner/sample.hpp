#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "hestenes/core/reduce.hpp"
#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// `function(x, gradient)` writes the gradient and returns the value, or NaN outside its domain.
template <class F, class Scalar>
concept SmoothFunction = requires(F& function, const Vector<Scalar>& x, Vector<Scalar>& gradient) {
  { function(x, gradient) } -> std::convertible_to<Scalar>;
};

/// A function whose budget is spent may say so through `halted()`, which ends a search at once.
template <class Function>
bool halted([[maybe_unused]] Function& function) {
  if constexpr (requires { function.halted(); }) {
    return function.halted();
  } else {
    return false;
  }
}

/// A point with a function's value and gradient there.
template <Real Scalar>
struct Sample {
  explicit Sample(Index size) : x(Vector<Scalar>::Zero(size)), gradient(x), reduced(x) {}

  /// False if anything is not finite. The function never sees such an x.
  template <SmoothFunction<Scalar> Function, class S>
  [[nodiscard]] bool evaluate(Function& function, const S& set) {
    if (!all_finite(x)) return false;
    value = static_cast<Scalar>(function(std::as_const(x), gradient));
    require_size("the gradient", gradient.size(), x.size());
    if (!std::isfinite(value) || !all_finite(gradient)) return false;
    if constexpr (BoxLike<S>) {
      reduced = gradient;
      confine(set, reduced);
    } else {
      const Scalar reach = sizeof(Scalar) < sizeof(double) ? Scalar(3e-2) : Scalar(3e-3);
      const Scalar probe =
          reach * std::max(max_norm(x), Scalar(1e-3)) / std::max(max_norm(gradient), Scalar(1e-30));
      reduced = x - probe * gradient;
      set.project(reduced);
      reduced = (x - reduced) / probe;
    }
    return true;
  }

  /// Zeroes the entries that a box holds at a bound.
  template <class S>
  void confine([[maybe_unused]] const S& set, [[maybe_unused]] Vector<Scalar>& v) const {
    if constexpr (BoxLike<S> && !std::is_same_v<S, Everywhere>) {
      for (Index j = 0; j < v.size(); ++j) {
        const bool low = x[j] <= static_cast<Scalar>(set.lower(j));
        const bool high = x[j] >= static_cast<Scalar>(set.upper(j));
        v[j] = (low && gradient[j] >= 0) || (high && gradient[j] <= 0) ? 0 : v[j];
      }
    }
  }

  /// The slope along a step within the set. Rounding leaves x a little off a face that is not a
  /// bound, which would swamp a slope taken with the whole gradient.
  template <class S>
  [[nodiscard]] Scalar slope(const S& /*set*/, const auto& step) const {
    return (BoxLike<S> ? gradient : reduced).dot(step);
  }

  /// The size of the terms that the value may be the small sum of.
  [[nodiscard]] Scalar magnitude() const {
    return std::max(std::abs(value), x.cwiseProduct(gradient).cwiseAbs().sum());
  }

  void swap(Sample& other) {
    x.swap(other.x);
    gradient.swap(other.gradient);
    reduced.swap(other.reduced);
    std::swap(value, other.value);
  }

  Vector<Scalar> x;
  Vector<Scalar> gradient;
  /// On a box, the gradient without the entries that push against a bound. On another set, the
  /// gradient mapping (x − Π(x − γg))/γ for a γ so short that it is the gradient along the face.
  Vector<Scalar> reduced;
  Scalar value = 0;
};

/// What a function does along the straight line from one sample to another.
template <Real Scalar>
struct Chord {
  template <class S>
  Chord(const S& set, const Sample<Scalar>& from, const Sample<Scalar>& to, Scalar magnitude)
      : first_slope(from.slope(set, to.x - from.x)),
        last_slope(to.slope(set, to.x - from.x)),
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
