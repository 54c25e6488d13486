#pragma once

#include <type_traits>

#include "hestenes/core/types.hpp"

// The numbers that carry derivatives live in a namespace of their own, so that their `exp` or `abs`
// is found from its argument and hides nothing.
namespace hestenes::autodiff {

template <class T>
concept Plain = std::is_arithmetic_v<T>;

/// A number that carries derivatives.
template <class T>
concept Active = requires { typename T::Underlying; };

/// The first and second derivatives of a function of two numbers, a and b.
template <Real Scalar>
struct Partials {
  Scalar a = 0, b = 0, aa = 0, ab = 0, bb = 0;
  bool linear_in_a = false;  ///< aa is 0 at every point
  bool linear_in_b = false;
};

/// The arithmetic of an active number T. Every result is a T, never an expression that could
/// dangle. T supplies `value()`, `compared()` (the value, read to take a branch) and these rules:
///   a.linear(value, slope)              a.curved(value, slope, curvature)
///   T::sum(a, b, sign)   T::product(a, b)   T::curved(a, b, value, partials)   T::either(first, a,
///   b)
template <class T, Real Scalar>
struct Operators {
  friend T operator+(const T& a) { return a; }
  friend T operator-(const T& a) { return a.linear(-a.value(), -1); }

  friend T operator+(const T& a, const T& b) { return T::sum(a, b, 1); }
  friend T operator+(const T& a, Scalar b) { return a.linear(a.value() + b, 1); }
  friend T operator+(Scalar a, const T& b) { return b + a; }

  friend T operator-(const T& a, const T& b) { return T::sum(a, b, -1); }
  friend T operator-(const T& a, Scalar b) { return a.linear(a.value() - b, 1); }
  friend T operator-(Scalar a, const T& b) { return b.linear(a - b.value(), -1); }

  friend T operator*(const T& a, const T& b) { return T::product(a, b); }
  friend T operator*(const T& a, Scalar b) { return a.linear(a.value() * b, b); }
  friend T operator*(Scalar a, const T& b) { return b * a; }

  friend T operator/(const T& a, const T& b) {
    const Scalar value = a.value() / b.value();
    const Scalar inverse = 1 / b.value();
    const Scalar slope = -value * inverse;
    return T::curved(a, b, value,
                     {inverse, slope, 0, -inverse * inverse, -2 * slope * inverse, true});
  }
  friend T operator/(const T& a, Scalar b) { return a.linear(a.value() / b, 1 / b); }
  friend T operator/(Scalar a, const T& b) {
    const Scalar value = a / b.value();
    const Scalar slope = -value / b.value();
    return b.curved(value, slope, -2 * slope / b.value());
  }

  friend T& operator+=(T& a, const T& b) { return a = a + b; }
  friend T& operator+=(T& a, Scalar b) { return a = a + b; }
  friend T& operator-=(T& a, const T& b) { return a = a - b; }
  friend T& operator-=(T& a, Scalar b) { return a = a - b; }
  friend T& operator*=(T& a, const T& b) { return a = a * b; }
  friend T& operator*=(T& a, Scalar b) { return a = a * b; }
  friend T& operator/=(T& a, const T& b) { return a = a / b; }
  friend T& operator/=(T& a, Scalar b) { return a = a / b; }

  friend bool operator==(const T& a, const T& b) { return a.compared() == b.compared(); }
  friend bool operator<(const T& a, const T& b) { return a.compared() < b.compared(); }
  friend bool operator<=(const T& a, const T& b) { return a.compared() <= b.compared(); }
  friend bool operator>(const T& a, const T& b) { return b < a; }
  friend bool operator>=(const T& a, const T& b) { return b <= a; }

  template <class Stream>
    requires requires(Stream& out) { out.precision(); }
  friend Stream& operator<<(Stream& out, const T& a) {
    out << a.value();
    return out;
  }
};

}  // namespace hestenes::autodiff

namespace hestenes {

/// The plain value of a number inside a generic function. Derivatives do not flow through it.
template <class T>
  requires autodiff::Plain<T> || autodiff::Active<T>
auto value_of(const T& number) {
  if constexpr (autodiff::Active<T>) {
    return number.compared();
  } else {
    return number;
  }
}

/// The number type of a generic function's argument: `NumberOf<decltype(x)> sum = 0;`.
template <class Argument>
using NumberOf = typename std::remove_cvref_t<Argument>::Scalar;

}  // namespace hestenes
