#pragma once

#include <string>
#include <utility>

#include "hestenes/sets/box.hpp"

namespace hestenes {

/// lower ≤ function(x) ≤ upper, for one row or many. A bound is a number or has one entry per row.
template <class Function, Bound Lower, Bound Upper>
struct Constraint {
  Function function;
  Lower lower;
  Upper upper;
  std::string name;

  /// Messages about these rows use the name.
  [[nodiscard]] Constraint named(std::string text) && {
    name = std::move(text);
    return std::move(*this);
  }

  [[nodiscard]] Constraint named(std::string text) const& {
    return Constraint(*this).named(std::move(text));
  }

  /// The number of rows that the bounds imply, or `dynamic`.
  [[nodiscard]] Index bound_rows() const {
    return std::max(detail::bound_size(lower), detail::bound_size(upper));
  }

  void require_bound_sizes(Index rows) const {
    if constexpr (Dense<Lower>) require_size("a constraint's lower bound", lower.size(), rows);
    if constexpr (Dense<Upper>) require_size("a constraint's upper bound", upper.size(), rows);
  }
};

template <class Function, Bound Lower, Bound Upper>
auto between(Function function, const Lower& lower, const Upper& upper) {
  using OwnedLower = typename detail::OwnedBound<Lower>::type;
  using OwnedUpper = typename detail::OwnedBound<Upper>::type;
  Constraint<Function, OwnedLower, OwnedUpper> constraint{
      std::move(function), static_cast<OwnedLower>(lower), static_cast<OwnedUpper>(upper), {}};
  const Index rows = constraint.bound_rows() == dynamic ? 1 : constraint.bound_rows();
  constraint.require_bound_sizes(rows);
  for (Index i = 0; i < rows; ++i) {
    require_interval("constraint entry", i, detail::bound_entry(constraint.lower, i),
                     detail::bound_entry(constraint.upper, i));
  }
  return constraint;
}

template <class Function, Bound Value = double>
auto equal(Function function, const Value& value = 0) {
  return between(std::move(function), value, value);
}

template <class Function, Bound Lower = double>
auto at_least(Function function, const Lower& lower = 0) {
  return between(std::move(function), lower, infinity);
}

template <class Function, Bound Upper = double>
auto at_most(Function function, const Upper& upper = 0) {
  return between(std::move(function), -infinity, upper);
}

}  // namespace hestenes
