#pragma once

#include "hestenes/problem/builder.hpp"
#include "hestenes/problem/terms.hpp"
#include "nonlinear/lukvle1.hpp"
#include "nonlinear/unicycle.hpp"

// The same problems through the builder, with every derivative automatic.

namespace nonlinear {

template <class Scalar, class P, int N, int M>
auto built(const Small<P, N, M>& /*problem*/) {
  typename P::Rows lower, upper;
  P::row_bounds(lower, upper);
  return hs::minimize<N, Scalar>([](const auto& x) { return P::objective(x); })
      .subject_to(hs::between([](const auto& x) { return P::constraints(x); }, lower, upper))
      .within(P::set());
}

template <class Scalar>
auto built(const Lukvle1& problem) {
  const Index n = problem.n;
  const auto cost = [](const auto& v) { return Lukvle1::cost(v); };
  const auto row = [](const auto& v) { return Lukvle1::row(v); };
  return hs::minimize<Scalar>(n, hs::sum(n - 1, hs::window<2>(), cost))
      .subject_to(hs::equal(hs::each(n - 2, hs::window<3>(), row), 0.0));
}

/// Without terms: two functions of all the variables.
inline auto built_whole(const Lukvle1& problem) {
  const Index n = problem.n;
  const auto cost = [n](const auto& x) {
    hs::NumberOf<decltype(x)> total = 0;
    for (Index k = 0; k + 1 < n; ++k) total += Lukvle1::cost(x.data() + k);
    return total;
  };
  const auto rows = [n](const auto& x, auto& c) {
    for (Index k = 0; k + 2 < n; ++k) c[k] = Lukvle1::row(x.data() + k);
  };
  return hs::minimize(n, cost).subject_to(hs::equal(hs::in_place(n - 2, rows), 0.0));
}

template <class Scalar>
auto built(const Unicycle& problem) {
  constexpr Index stages = Unicycle::horizon;
  const auto states = [](const auto& s) { return Unicycle::state_cost(s); };
  const auto inputs = [](const auto& u) { return Unicycle::input_cost(u); };
  const auto itself = [](const auto& v) { return v[0]; };
  const auto defects = [](const auto& v) { return Unicycle::defects(v); };
  const auto clearance = [](const auto& p) { return Unicycle::clearance(p); };
  return hs::minimize<Scalar>(Unicycle::variables(),
                              hs::sum(stages + 1, hs::window<3>(0, 5), states) +
                                  hs::sum(stages, hs::window<2>(3, 5), inputs))
      .subject_to(hs::equal(hs::each(3, hs::window<1>(), itself), problem.state))
      .subject_to(hs::equal(hs::each(stages, hs::window<8>(0, 5), defects), 0.0))
      .subject_to(hs::at_least(hs::each(stages, hs::window<2>(5, 5), clearance), 0.25))
      .within(problem.set());
}

template <class Scalar>
inline constexpr auto through_builder = [](const auto& problem) { return built<Scalar>(problem); };

}  // namespace nonlinear
