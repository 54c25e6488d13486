#pragma once

#include <array>
#include <utility>

#include "hestenes/interop/ampl/expressions.hpp"

namespace hestenes::ampl {

/// The numbers of D. M. Gay, "Writing .nl Files".
enum class Code : std::size_t {
  plus = 0,
  minus = 1,
  times = 2,
  divide = 3,
  remainder = 4,
  power = 5,
  less = 6,
  minimum = 11,
  maximum = 12,
  floor = 13,
  ceil = 14,
  abs = 15,
  negate = 16,
  either = 20,
  both = 21,
  below = 22,
  at_most = 23,
  equal = 24,
  at_least = 28,
  above = 29,
  unequal = 30,
  negation = 34,
  choice = 35,
  tanh = 37,
  tan = 38,
  sqrt = 39,
  sinh = 40,
  sin = 41,
  log10 = 42,
  log = 43,
  exp = 44,
  cosh = 45,
  cos = 46,
  atanh = 47,
  atan2 = 48,
  atan = 49,
  asinh = 50,
  asin = 51,
  acosh = 52,
  acos = 53,
  sum = 54,
  quotient = 55,
  piecewise_linear = 64,
  power_of_number = 76,
  square = 77,
  number_to_power = 78,
  number = 80,
  variable = 82,
};

/// The codes that are one of our functions of one argument.
inline constexpr auto unary_codes = std::to_array<std::pair<Code, Operation>>({
    {Code::floor, Operation::floor}, {Code::ceil, Operation::ceil},
    {Code::abs, Operation::abs},     {Code::negation, Operation::is_zero},
    {Code::tanh, Operation::tanh},   {Code::tan, Operation::tan},
    {Code::sqrt, Operation::sqrt},   {Code::sinh, Operation::sinh},
    {Code::sin, Operation::sin},     {Code::log10, Operation::log10},
    {Code::log, Operation::log},     {Code::exp, Operation::exp},
    {Code::cosh, Operation::cosh},   {Code::cos, Operation::cos},
    {Code::atanh, Operation::atanh}, {Code::atan, Operation::atan},
    {Code::asinh, Operation::asinh}, {Code::asin, Operation::asin},
    {Code::acosh, Operation::acosh}, {Code::acos, Operation::acos},
});

}  // namespace hestenes::ampl
