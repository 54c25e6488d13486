#pragma once

#include "hestenes/interop/ampl/expressions.hpp"
#include "hestenes/problem/autodiff/math.hpp"

namespace hestenes::ampl {

/// A function of one number at one argument, with its first two derivatives.
struct Curve : autodiff::Math<Curve, double> {
  Curve(double value = 0, double first = 0, double second = 0)
      : level(value), slope(first), curvature(second) {}

  // What autodiff::Math asks of a number. Each Curve sees one function only, so there is no chain.
  [[nodiscard]] double value() const { return level; }
  [[nodiscard]] double compared() const { return level; }
  static Curve linear(double value, double slope) { return {value, slope}; }
  static Curve steep(double value, double slope) { return {value, slope}; }
  static Curve curved(double value, double slope, double curvature) {
    return {value, slope, curvature};
  }

  double level;
  double slope;
  double curvature;
};

inline Curve curve_of(const Node& node, double argument) {
  const Curve x(argument);
  switch (node.operation) {
    case Operation::square:
      return {argument * argument, 2 * argument, 2};
    case Operation::power:
      return pow(x, node.exponent);
    case Operation::reciprocal:
      return 1.0 / x;
    case Operation::abs:
      return abs(x);
    case Operation::sqrt:
      return sqrt(x);
    case Operation::exp:
      return exp(x);
    case Operation::log:
      return log(x);
    case Operation::log10:
      return log10(x);
    case Operation::sin:
      return sin(x);
    case Operation::cos:
      return cos(x);
    case Operation::tan:
      return tan(x);
    case Operation::asin:
      return asin(x);
    case Operation::acos:
      return acos(x);
    case Operation::atan:
      return atan(x);
    case Operation::sinh:
      return sinh(x);
    case Operation::cosh:
      return cosh(x);
    case Operation::tanh:
      return tanh(x);
    case Operation::asinh:
      return asinh(x);
    case Operation::acosh:
      return acosh(x);
    case Operation::atanh:
      return atanh(x);
    case Operation::floor:
      return floor(x);
    case Operation::ceil:
      return ceil(x);
    case Operation::trunc:
      return trunc(x);
    case Operation::is_negative:
      return {std::isnan(argument) ? argument : argument < 0 ? 1 : 0};
    default:
      return {std::isnan(argument) ? argument : argument == 0 ? 1 : 0};
  }
}

}  // namespace hestenes::ampl
