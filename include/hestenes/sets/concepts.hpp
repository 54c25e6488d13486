#pragma once

#include "hestenes/core/require.hpp"

namespace hestenes {

/// A closed set with a cheap projection: `project(x)` moves x to the nearest point of the set, in
/// place, and allocates nothing. A set of one particular size also has `dimension()`.
template <class S, class Scalar>
concept Set = Real<Scalar> && requires(const S& set, View<Scalar> x) {
  set.project(x);
};

/// A product of intervals, whose ends may be infinite.
template <class S>
concept BoxLike = requires(const S& set, Index entry) {
  { set.lower(entry) } -> std::convertible_to<double>;
  { set.upper(entry) } -> std::convertible_to<double>;
};

/// The whole space.
struct Everywhere {
  template <Dense Point>
  void project(Point&& /*x*/) const {}

  static constexpr double lower(Index /*entry*/) { return -infinity; }
  static constexpr double upper(Index /*entry*/) { return infinity; }
};

template <class S>
void require_dimension(std::string_view field, const S& set, Index size) {
  if constexpr (requires { set.dimension(); }) {
    if (set.dimension() != dynamic) require_size(field, set.dimension(), size);
  }
}

}  // namespace hestenes
