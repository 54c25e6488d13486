#pragma once

#include <cmath>
#include <numbers>

#include "hestenes/problem/autodiff/operators.hpp"

namespace hestenes::autodiff {

/// The functions of <cmath> for an active number T, each as its value, slope and curvature.
///
/// At a kink the slope is a subgradient. Where a slope is infinite, T's rule `steep(value, slope)`
/// keeps zero derivatives zero, so that ‖x‖ has the gradient 0 at the origin. An infinite
/// curvature, like that of x^1.5 at 0, is left out: it could only stop a Newton step.
template <class T, Real Scalar>
struct Math : Operators<T, Scalar> {
  friend T sqrt(const T& a) {
    const Scalar root = std::sqrt(a.value());
    return guarded(a, root, Scalar(0.5) / root, Scalar(-0.25) / (root * a.value()));
  }
  friend T cbrt(const T& a) {
    const Scalar root = std::cbrt(a.value());
    const Scalar slope = 1 / (3 * root * root);
    return guarded(a, root, slope, -2 * slope / (3 * a.value()));
  }
  friend T hypot(const T& a, const T& b) {
    const Scalar length = std::hypot(a.value(), b.value());
    const Scalar inverse = length == 0 ? 0 : 1 / length;
    const Scalar u = a.value() * inverse, v = b.value() * inverse;
    return T::curved(a, b, length, {u, v, v * v * inverse, -u * v * inverse, u * u * inverse});
  }
  friend T hypot(const T& a, const T& b, const T& c) { return hypot(hypot(a, b), c); }
  friend T fma(const T& a, const T& b, const T& c) { return a * b + c; }

  template <Plain Exponent>
  friend T pow(const T& a, Exponent exponent) {
    const Scalar x = a.value();
    const auto p = static_cast<Scalar>(exponent);
    if (p == 0) return T(1);
    if (p == 1) return a;
    if (p >= 2 && p <= 16 && p == static_cast<Scalar>(static_cast<int>(p))) {
      Scalar low = 1;  // x^(p−2)
      for (int k = 2; k < static_cast<int>(p); ++k) low *= x;
      return a.curved(low * x * x, p * low * x, p * (p - 1) * low);
    }
    const Scalar value = std::pow(x, p);
    const Scalar slope = p * (std::isnormal(value) ? value / x : std::pow(x, p - 1));
    return guarded(a, value, slope, x == 0 ? 0 : (p - 1) * slope / x);
  }
  template <Plain Base>
  friend T pow(Base base, const T& a) {
    const Scalar value = std::pow(static_cast<Scalar>(base), a.value());
    const Scalar rate = value == 0 ? 0 : std::log(static_cast<Scalar>(base));
    return a.curved(value, rate * value, rate * rate * value);
  }
  friend T pow(const T& a, const T& b) {
    const Scalar x = a.value(), p = b.value();
    // Without a logarithm of the base, the power exists only for a constant exponent.
    if (x <= 0) return T::sum(pow(a, p), b.linear(0, 0), 1);
    const Scalar value = std::pow(x, p), rate = std::log(x), low = value / x;
    return T::curved(
        a, b, value,
        {p * low, rate * value, p * (p - 1) * low / x, low * (1 + p * rate), rate * rate * value});
  }

  friend T exp(const T& a) {
    const Scalar value = std::exp(a.value());
    return a.curved(value, value, value);
  }
  friend T exp2(const T& a) {
    const Scalar value = std::exp2(a.value());
    return a.curved(value, ln2 * value, ln2 * ln2 * value);
  }
  friend T expm1(const T& a) {
    const Scalar slope = std::exp(a.value());
    return a.curved(std::expm1(a.value()), slope, slope);
  }
  friend T log(const T& a) { return logarithm(a, std::log(a.value()), a.value(), 1); }
  friend T log2(const T& a) { return logarithm(a, std::log2(a.value()), a.value(), 1 / ln2); }
  friend T log10(const T& a) { return logarithm(a, std::log10(a.value()), a.value(), 1 / ln10); }
  friend T log1p(const T& a) { return logarithm(a, std::log1p(a.value()), 1 + a.value(), 1); }

  friend T sin(const T& a) {
    const Scalar value = std::sin(a.value());
    return a.curved(value, std::cos(a.value()), -value);
  }
  friend T cos(const T& a) {
    const Scalar value = std::cos(a.value());
    return a.curved(value, -std::sin(a.value()), -value);
  }
  friend T tan(const T& a) {
    const Scalar value = std::tan(a.value()), slope = 1 + value * value;
    return a.curved(value, slope, 2 * value * slope);
  }
  friend T asin(const T& a) {
    const Scalar x = a.value(), slope = 1 / std::sqrt((1 - x) * (1 + x));
    return guarded(a, std::asin(x), slope, x * slope * slope * slope);
  }
  friend T acos(const T& a) {
    const Scalar x = a.value(), slope = -1 / std::sqrt((1 - x) * (1 + x));
    return guarded(a, std::acos(x), slope, x * slope * slope * slope);
  }
  friend T atan(const T& a) {
    const Scalar x = a.value(), slope = 1 / (1 + x * x);
    return a.curved(std::atan(x), slope, -2 * x * slope * slope);
  }
  friend T atan2(const T& a, const T& b) {
    const Scalar square = a.value() * a.value() + b.value() * b.value();
    const Scalar inverse = square == 0 ? 0 : 1 / square;
    const Scalar u = b.value() * inverse, v = -a.value() * inverse;
    return T::curved(a, b, std::atan2(a.value(), b.value()),
                     {u, v, 2 * u * v, v * v - u * u, -2 * u * v});
  }

  friend T sinh(const T& a) {
    const Scalar value = std::sinh(a.value());
    return a.curved(value, std::cosh(a.value()), value);
  }
  friend T cosh(const T& a) {
    const Scalar value = std::cosh(a.value());
    return a.curved(value, std::sinh(a.value()), value);
  }
  friend T tanh(const T& a) {
    const Scalar value = std::tanh(a.value()), slope = (1 - value) * (1 + value);
    return a.curved(value, slope, -2 * value * slope);
  }
  friend T asinh(const T& a) {
    const Scalar x = a.value(), slope = 1 / std::hypot(Scalar(1), x);
    return a.curved(std::asinh(x), slope, -x * slope * slope * slope);
  }
  friend T acosh(const T& a) {
    const Scalar x = a.value(), slope = 1 / std::sqrt((x - 1) * (x + 1));
    return guarded(a, std::acosh(x), slope, -x * slope * slope * slope);
  }
  friend T atanh(const T& a) {
    const Scalar x = a.value(), slope = 1 / ((1 - x) * (1 + x));
    return a.curved(std::atanh(x), slope, 2 * x * slope * slope);
  }

  friend T erf(const T& a) { return error_function(a, std::erf(a.value()), 1); }
  friend T erfc(const T& a) { return error_function(a, std::erfc(a.value()), -1); }

  friend T abs(const T& a) {
    const Scalar x = a.value();
    return a.linear(std::abs(x), x > 0 ? 1 : x < 0 ? -1 : 0);
  }
  friend T fabs(const T& a) { return abs(a); }
  friend T copysign(const T& a, const T& b) { return abs(a) * std::copysign(Scalar(1), b.value()); }
  friend T max(const T& a, const T& b) { return T::either(a.value() < b.value(), b, a); }
  friend T min(const T& a, const T& b) { return T::either(b.value() < a.value(), b, a); }
  friend T fmax(const T& a, const T& b) { return T::either(std::isnan(a.value()), b, max(a, b)); }
  friend T fmin(const T& a, const T& b) { return T::either(std::isnan(a.value()), b, min(a, b)); }
  friend T fdim(const T& a, const T& b) { return max(a - b, T(0)); }
  friend T clamp(const T& a, const T& low, const T& high) { return min(max(a, low), high); }

  friend T floor(const T& a) { return T(std::floor(a.compared())); }
  friend T ceil(const T& a) { return T(std::ceil(a.compared())); }
  friend T round(const T& a) { return T(std::round(a.compared())); }
  friend T trunc(const T& a) { return T(std::trunc(a.compared())); }
  friend T rint(const T& a) { return T(std::rint(a.compared())); }
  friend T fmod(const T& a, const T& b) { return rest(a, b, std::fmod(a.value(), b.value())); }
  friend T remainder(const T& a, const T& b) {
    return rest(a, b, std::remainder(a.value(), b.value()));
  }

  friend bool isfinite(const T& a) { return std::isfinite(a.compared()); }
  friend bool isinf(const T& a) { return std::isinf(a.compared()); }
  friend bool isnan(const T& a) { return std::isnan(a.compared()); }
  friend bool signbit(const T& a) { return std::signbit(a.compared()); }

 private:
  static constexpr Scalar ln2 = std::numbers::ln2_v<Scalar>;
  static constexpr Scalar ln10 = std::numbers::ln10_v<Scalar>;

  static T guarded(const T& a, Scalar value, Scalar slope, Scalar curvature) {
    if (std::isinf(slope)) [[unlikely]] {
      return a.steep(value, slope);
    }
    return a.curved(value, slope, std::isinf(curvature) ? 0 : curvature);
  }

  static T logarithm(const T& a, Scalar value, Scalar argument, Scalar factor) {
    const Scalar inverse = 1 / argument;
    return a.curved(value, factor * inverse, -factor * inverse * inverse);
  }

  static T error_function(const T& a, Scalar value, Scalar sign) {
    const Scalar x = a.value();
    const Scalar slope = 2 * sign * std::numbers::inv_sqrtpi_v<Scalar> * std::exp(-x * x);
    return a.curved(value, slope, -2 * x * slope);
  }

  /// a − k·b for the whole number k that gives `value`.
  static T rest(const T& a, const T& b, Scalar value) {
    const Scalar multiple = std::round((a.value() - value) / b.value());
    return (a - multiple * b).linear(value, 1);
  }
};

}  // namespace hestenes::autodiff
