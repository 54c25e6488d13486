#pragma once

#include <string>

#include "hestenes/problem/builder.hpp"
#include "hestenes/problem/semi_infinite.hpp"

namespace hestenes {

namespace detail {

struct NoMaximizer {};

/// The finite part of a worst-case objective.
struct Nothing {
  template <class Point>
  typename Point::Scalar operator()(const Point& /*x*/) const {
    return typename Point::Scalar(0);
  }
};

}  // namespace detail

/// A function ψ(x, w) with the set W over which it is maximised. See `for_all` and `max_over`.
template <bool IsObjective, int Dimension, class S, class Function,
          class Maximizer = detail::NoMaximizer>
struct Family {
  static constexpr bool is_objective = IsObjective;
  static constexpr int fixed_dimension = Dimension;

  Index dimension;
  S set;
  Function function;
  Maximizer maximizer;
  bool is_concave = false;
  std::string name{};
  Index rows_before = 0;  ///< the finite rows that were declared earlier

  /// Promises that ψ is concave in w on a convex W. An ascent then replaces the search of W.
  [[nodiscard]] Family concave() const {
    Family copy = *this;
    copy.is_concave = true;
    return copy;
  }

  /// Promises that `exact(x, w)` writes a global maximiser to w, which arrives as an earlier one.
  template <class Exact>
  [[nodiscard]] auto maximized_by(Exact exact) const {
    return Family<IsObjective, Dimension, S, Function, Exact>{
        dimension, set, function, std::move(exact), is_concave, name};
  }

  /// Messages about this family use the name.
  [[nodiscard]] Family named(std::string text) const {
    Family copy = *this;
    copy.name = std::move(text);
    return copy;
  }

  /// What `subject_to` calls. It also adds the family to a `Problem` of your own.
  template <Problem Finite>
  [[nodiscard]] auto attach_to(Finite finite) const {
    return SemiInfinite<Finite>(std::move(finite), {}).subject_to(*this);
  }

  /// What `minimize` calls.
  template <int Variables, Real Scalar>
  [[nodiscard]] auto minimized(Index variables) const {
    static_assert(IsObjective, "for_all is a constraint: give it to subject_to, or use max_over");
    auto finite = detail::make_minimization<Variables, Scalar>(variables, detail::Nothing{});
    return SemiInfinite<decltype(finite), Family>(std::move(finite), {*this});
  }
};

namespace detail {

template <bool IsObjective, int Dimension, class S, class Function>
Family<IsObjective, Dimension, S, Function> make_family(Index dimension, S set, Function function) {
  static_assert(Set<S, double> || Set<S, float>,
                "for_all and max_over take the set W first, then the function of (x, w)");
  require(dimension >= 1, "W needs at least 1 dimension, but has ", dimension);
  require_dimension("the set W", set, dimension);
  return {dimension, std::move(set), std::move(function), {}};
}

}  // namespace detail

/// The constraints psi(x, w) ≤ 0 for every w in `set`. Both arguments are vectors. A generic
/// function is differentiated automatically, and an argument of plain type by finite differences.
template <int Dimension, class S, class Function>
[[nodiscard]] auto for_all(S set, Function psi) {
  return detail::make_family<false, Dimension>(Dimension, std::move(set), std::move(psi));
}

template <class S, class Function>
[[nodiscard]] auto for_all(Index dimension, S set, Function psi) {
  return detail::make_family<false, dynamic>(dimension, std::move(set), std::move(psi));
}

/// The objective max phi(x, y) over y in `set`, for `minimize`.
template <int Dimension, class S, class Function>
[[nodiscard]] auto max_over(S set, Function phi) {
  return detail::make_family<true, Dimension>(Dimension, std::move(set), std::move(phi));
}

template <class S, class Function>
[[nodiscard]] auto max_over(Index dimension, S set, Function phi) {
  return detail::make_family<true, dynamic>(dimension, std::move(set), std::move(phi));
}

}  // namespace hestenes
