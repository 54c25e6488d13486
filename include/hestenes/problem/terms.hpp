#pragma once

#include "hestenes/problem/functions/added.hpp"
#include "hestenes/problem/functions/term_list.hpp"

// Large sparse models as many small terms. For k = 0 … count − 1, `indices(k)` returns a std::array
// of the variables of term k, and `term(v)` or `term(v, k)` gets their values as a small vector.

namespace hestenes {

template <class Left, class Right>
struct Added {
  using Summand = Added;

  Left left;
  Right right;

  template <class Point>
  auto bind(Index variables) && {
    auto first = detail::bind_function<Point>(std::move(left), variables);
    auto second = detail::bind_function<Point>(std::move(right), variables);
    return detail::AddedParts<decltype(first), decltype(second), Point>(std::move(first),
                                                                        std::move(second));
  }
};

template <class Function, int Width>
struct Sum {
  using Summand = Sum;

  detail::TermList<Function, Width> terms;

  template <class Point>
  auto bind(Index variables) && {
    return detail::Terms<Function, Width, true, Point>(std::move(terms), variables);
  }
};

template <class Function, int Width>
struct Each {
  detail::TermList<Function, Width> terms;

  template <class Point>
  auto bind(Index variables) && {
    return detail::Terms<Function, Width, false, Point>(std::move(terms), variables);
  }
};

/// The result of `indices(k)`: a std::array of whole numbers.
template <class Indices>
concept TermIndices = requires(const Indices& indices, Index k) {
  std::tuple_size<decltype(indices(k))>::value;
  { indices(k)[0] + 0 } -> std::integral;
};

namespace detail {

template <TermIndices Indices>
inline constexpr int width_of = std::tuple_size_v<std::invoke_result_t<const Indices&, Index>>;

template <TermIndices Indices, class Function>
auto list_terms(Index count, const Indices& indices, Function term) {
  constexpr int width = width_of<Indices>;
  static_assert(width >= 1 && width <= 32, "a term has from 1 to 32 variables");
  require(count >= 0, "the number of terms must be at least 0, but is ", count);
  TermList<Function, width> list{std::move(term), {}};
  list.variables.resize(static_cast<std::size_t>(count));
  for (Index k = 0; k < count; ++k) {
    const auto named = indices(k);
    for (int j = 0; j < width; ++j) {
      require(std::in_range<int>(named[j]) && std::in_range<unsigned>(named[j]), "term ", k,
              " names variable ", named[j], ", which does not exist");
      list.variables[k][j] = static_cast<int>(named[j]);
    }
  }
  return list;
}

}  // namespace detail

/// Σ term: an objective, or one constraint row. `+` adds another sum or any scalar function.
template <TermIndices Indices, class Function>
Sum<Function, detail::width_of<Indices>> sum(Index count, const Indices& indices, Function term) {
  return {detail::list_terms(count, indices, std::move(term))};
}

/// Constraint rows: those of term 0, then of term 1, and so on. A term returns a number or a
/// fixed-size vector.
template <TermIndices Indices, class Function>
Each<Function, detail::width_of<Indices>> each(Index count, const Indices& indices, Function term) {
  return {detail::list_terms(count, indices, std::move(term))};
}

template <class Left, class Right>
  requires requires { typename Left::Summand; } || requires { typename Right::Summand; }
Added<Left, Right> operator+(Left left, Right right) {
  return {std::move(left), std::move(right)};
}

/// Indices for terms of `Width` neighbouring variables, from first + k·stride on.
template <int Width>
auto window(Index first = 0, Index stride = 1) {
  return [first, stride](Index k) {
    std::array<Index, Width> indices{};
    for (int j = 0; j < Width; ++j) indices[j] = first + k * stride + j;
    return indices;
  };
}

}  // namespace hestenes
