#pragma once

#include <cstdint>
#include <type_traits>

#include "hestenes/core/types.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

// `return x - Eigen::Vector2d(1, 2);` returns an expression that refers to a vector which no longer
// exists. The type does not show that, but the address does: it lies in the stack that the call
// used.

namespace hestenes::detail {

template <class T>
concept OwnsEntries = std::is_base_of_v<Eigen::PlainObjectBase<T>, T>;

/// True if test(address) holds for a matrix that the expression refers to. No entry is read.
template <class Expression, class Test>
bool any_operand(const Expression& expression, Test test) {
  if constexpr (OwnsEntries<Expression>) {
    return test(reinterpret_cast<std::uintptr_t>(&expression));
  } else if constexpr (requires { expression.lhs(), expression.rhs(); }) {
    return any_operand(expression.lhs(), test) || any_operand(expression.rhs(), test);
  } else if constexpr (requires { expression.nestedExpression(); }) {
    return any_operand(expression.nestedExpression(), test);
  } else {
    return false;
  }
}

template <class Function, class Point>
[[gnu::noinline]] auto call_in_own_frame(const Function& function, const Point& x) {
  return function(x);
}

template <class Function, class Point>
[[gnu::noinline]] bool result_dangles(const Function& function, const Point& x) {
  constexpr std::uintptr_t depth = 1 << 15;
  const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return any_operand(call_in_own_frame(function, x), [top](std::uintptr_t address) {
#ifdef __SANITIZE_ADDRESS__
    // AddressSanitizer keeps locals off the stack, and marks them once they are gone.
    if (__asan_address_is_poisoned(reinterpret_cast<const void*>(address)) != 0) return true;
#endif
    return address == 0 || (address < top && address > top - depth);
  });
}

}  // namespace hestenes::detail
