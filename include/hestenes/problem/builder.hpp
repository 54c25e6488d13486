#pragma once

#include "hestenes/problem/functions/bind.hpp"
#include "hestenes/problem/model.hpp"

namespace hestenes {

namespace detail {

template <class T>
inline constexpr bool is_constraint = false;

template <class Function, class Lower, class Upper>
inline constexpr bool is_constraint<Constraint<Function, Lower, Upper>> = true;

/// Larger fixed sizes would put whole Hessians on the stack.
inline constexpr int most_fixed_variables = 64;

}  // namespace detail

/// What `minimize` returns: a `Problem`, and the way to one with more constraints. It owns copies
/// of its functions, and any number of threads may solve one const object.
template <class Point, class SimpleSet, class Objective, class... Constraints>
class Minimization : public detail::Model<Point, SimpleSet, Objective, Constraints...> {
 public:
  using detail::Model<Point, SimpleSet, Objective, Constraints...>::Model;

  /// Appends rows. An addition with a member `attach_to(problem)` returns the new problem itself.
  template <class Addition, class... More>
  [[nodiscard]] auto subject_to(Addition addition, More... more) && {
    if constexpr (sizeof...(More) > 0) {
      return std::move(*this).subject_to(std::move(addition)).subject_to(std::move(more)...);
    } else if constexpr (requires { std::move(addition).attach_to(std::move(*this)); }) {
      return std::move(addition).attach_to(std::move(*this));
    } else {
      static_assert(detail::is_constraint<Addition>,
                    "subject_to takes equal(f, value), at_least, at_most, between or for_all");
      return std::move(*this).append(std::move(addition));
    }
  }

  template <class... Additions>
  [[nodiscard]] auto subject_to(Additions... additions) const& {
    return Minimization(*this).subject_to(std::move(additions)...);
  }

  /// Keeps x in a set with a cheap projection. No function is evaluated outside it.
  template <detail::StatedSet<typename Point::Scalar> NewSet>
  [[nodiscard]] auto within(NewSet set) && {
    static_assert(std::same_as<SimpleSet, Everywhere>,
                  "a problem has one set: call within once, and state the rest as constraints");
    require_dimension("the set", set, this->variables_);
    return Minimization<Point, NewSet, Objective, Constraints...>(this->variables_, std::move(set),
                                                                  std::move(this->objective_),
                                                                  std::move(this->constraints_));
  }

  template <detail::StatedSet<typename Point::Scalar> NewSet>
  [[nodiscard]] auto within(NewSet set) const& {
    return Minimization(*this).within(std::move(set));
  }

 private:
  template <class Function, class Lower, class Upper>
  auto append(Constraint<Function, Lower, Upper> given) && {
    auto part = detail::bind_function<Point>(std::move(given.function), this->variables_);
    using Added = Constraint<decltype(part), Lower, Upper>;
    if constexpr (decltype(part)::fixed_rows != dynamic) {
      given.require_bound_sizes(decltype(part)::fixed_rows);
    }
    std::tuple<Added> added(Added{std::move(part), std::move(given.lower), std::move(given.upper),
                                  std::move(given.name)});
    return Minimization<Point, SimpleSet, Objective, Constraints..., Added>(
        this->variables_, std::move(this->set_), std::move(this->objective_),
        std::tuple_cat(std::move(this->constraints_), std::move(added)));
  }
};

namespace detail {

/// An objective with a member `minimized<Variables, Scalar>(variables)` makes the problem itself.
template <int Variables, Real Scalar, class Function>
auto make_minimization(Index variables, Function objective) {
  require(variables >= 1, "minimize needs at least 1 variable, but has ", variables);
  if constexpr (requires {
                  std::move(objective).template minimized<Variables, Scalar>(variables);
                }) {
    return std::move(objective).template minimized<Variables, Scalar>(variables);
  } else {
    using Point = Vector<Scalar, (Variables <= most_fixed_variables ? Variables : dynamic)>;
    auto part = bind_function<Point>(std::move(objective), variables);
    static_assert(decltype(part)::fixed_rows == 1 || decltype(part)::fixed_rows == dynamic,
                  "the objective must return one number");
    return Minimization<Point, Everywhere, decltype(part)>(variables, {}, std::move(part), {});
  }
}

}  // namespace detail

/// Begins a problem in a fixed number of variables. A generic function, `[](const auto& x) {...}`,
/// is differentiated automatically, and one that takes a plain vector by finite differences.
template <int Variables, Real Scalar = double, class Function>
[[nodiscard]] auto minimize(Function objective) {
  static_assert(Variables >= 1, "minimize<N> needs N ≥ 1; for a run-time size use minimize(n, f)");
  return detail::make_minimization<Variables, Scalar>(Variables, std::move(objective));
}

/// The same for a size that is known only at run time; `minimize<float>(n, f)` sets the scalar.
template <Real Scalar = double, class Function>
[[nodiscard]] auto minimize(Index variables, Function objective) {
  return detail::make_minimization<dynamic, Scalar>(variables, std::move(objective));
}

}  // namespace hestenes
