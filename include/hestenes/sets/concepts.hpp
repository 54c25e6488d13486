#pragma once

#include "hestenes/core/require.hpp"

namespace hestenes {

/// A closed set with a cheap projection: `project(x)` moves x to the nearest point of the set, in
/// place, and allocates nothing. A set of one particular size also has `dimension()`.
template <class S, class Scalar>
concept Set = Real<Scalar> && requires(const S& set, View<Scalar> x) { set.project(x); };

namespace detail {

template <class S, class Scalar>
constexpr bool is_set() {
  static_assert(Set<S, Scalar>, "a set needs `void project(View<Scalar> x) const`");
  return true;
}

/// `Set`, with a compiler error that says what is missing.
template <class S, class Scalar>
concept StatedSet = is_set<S, Scalar>();

}  // namespace detail

/// A set that also projects in a diagonal metric: `project(x, weights)` moves x to the point z of
/// the set with the least Σ weightsᵢ(zᵢ − xᵢ)². The weights are positive and finite.
template <class S, class Scalar>
concept WeightedSet =
    Set<S, Scalar> && requires(const S& set, View<Scalar> x, const Vector<Scalar>& weights) {
      set.project(x, weights);
    };

struct Interval {
  double lower;
  double upper;
};

/// `extent(entry)` is an interval that holds that entry of every point of the set. Only a box with
/// an infinite bound, or a product with one, gives an infinite end.
template <class S>
concept HasExtent = requires(const S& set, Index entry) {
  { set.extent(entry) } -> std::same_as<Interval>;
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

  template <Dense Point, Dense Weights>
  void project(Point&& /*x*/, const Weights& /*weights*/) const {}

  static constexpr double lower(Index /*entry*/) { return -infinity; }
  static constexpr double upper(Index /*entry*/) { return infinity; }
};

template <class S>
void require_dimension(std::string_view field, const S& set, Index size) {
  if constexpr (requires { set.dimension(); }) {
    if (set.dimension() != dynamic) require_size(field, set.dimension(), size);
  }
}

namespace detail {

/// The entries' type. Sets work in double, and round to it once.
template <class Point>
using EntryOf = typename std::remove_cvref_t<Point>::Scalar;

}  // namespace detail

}  // namespace hestenes
