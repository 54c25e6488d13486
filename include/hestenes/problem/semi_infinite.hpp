#pragma once

#include <tuple>
#include <utility>

#include "hestenes/problem/concepts.hpp"

namespace hestenes {

/// A finite problem and families of infinitely many constraints, or a worst-case objective. It is
/// no `Problem`, so that no method can overlook the families. Each constraint family counts as one
/// row, max ψ(x, w) ≤ 0, in its place among the declared rows.
template <Problem Finite, class... Families>
class SemiInfinite {
 public:
  using Scalar = ScalarOf<Finite>;

  SemiInfinite(Finite finite, std::tuple<Families...> families)
      : finite_(std::move(finite)), families_(std::move(families)) {}

  template <class Addition, class... More>
  [[nodiscard]] auto subject_to(Addition addition, More... more) && {
    if constexpr (sizeof...(More) > 0) {
      return std::move(*this).subject_to(std::move(addition)).subject_to(std::move(more)...);
    } else if constexpr (requires { addition.rows_before; }) {
      static_assert(!Addition::is_objective, "max_over is an objective: give it to minimize");
      addition.rows_before = finite_.rows();
      return SemiInfinite<Finite, Families..., Addition>(
          std::move(finite_),
          std::tuple_cat(std::move(families_), std::tuple<Addition>(std::move(addition))));
    } else {
      return std::move(*this).around(std::move(finite_).subject_to(std::move(addition)));
    }
  }

  template <class... Additions>
  [[nodiscard]] auto subject_to(Additions... additions) const& {
    return SemiInfinite(*this).subject_to(std::move(additions)...);
  }

  template <detail::StatedSet<Scalar> S>
  [[nodiscard]] auto within(S set) && {
    return std::move(*this).around(std::move(finite_).within(std::move(set)));
  }

  template <detail::StatedSet<Scalar> S>
  [[nodiscard]] auto within(S set) const& {
    return SemiInfinite(*this).within(std::move(set));
  }

  [[nodiscard]] Index variables() const { return finite_.variables(); }
  [[nodiscard]] Finite& finite() { return finite_; }
  [[nodiscard]] const Finite& finite() const { return finite_; }
  [[nodiscard]] std::tuple<Families...>& families() { return families_; }
  [[nodiscard]] const std::tuple<Families...>& families() const { return families_; }

 private:
  template <class Other>
  auto around(Other finite) && {
    return SemiInfinite<Other, Families...>(std::move(finite), std::move(families_));
  }

  Finite finite_;
  std::tuple<Families...> families_;
};

namespace detail {

template <class P>
inline constexpr bool is_semi_infinite = false;

template <class Finite, class... Families>
inline constexpr bool is_semi_infinite<SemiInfinite<Finite, Families...>> = true;

}  // namespace detail

template <class P>
concept SemiInfiniteProblem = detail::is_semi_infinite<std::remove_cvref_t<P>>;

}  // namespace hestenes
