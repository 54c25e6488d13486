#pragma once

#include "hestenes/problem/functions/black_box.hpp"
#include "hestenes/problem/functions/forward.hpp"
#include "hestenes/problem/functions/recorded.hpp"

namespace hestenes::detail {

/// Turns what the user wrote into a part. A wrapper such as `black_box` or `sum` has its own
/// `bind`.
template <class Point, class Function>
auto bind_function(Function function, [[maybe_unused]] Index variables) {
  if constexpr (requires { std::move(function).template bind<Point>(variables); }) {
    return std::move(function).template bind<Point>(variables);
  } else if constexpr (takes_plain_only<Function>) {
    return Differenced<Function, Point>(std::move(function));
  } else if constexpr (SmallPoint<Point>) {
    return Forward<Function, Point>(std::move(function));
  } else {
    return Recorded<Function, Point>(std::move(function));
  }
}

}  // namespace hestenes::detail
