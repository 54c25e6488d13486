#pragma once

#include <array>

#include "hestenes/problem/concepts.hpp"
#include "hestenes/sets/box.hpp"

namespace nonlinear {

namespace hs = hestenes;
using hs::Index;
using hs::infinity;

template <int Power>
auto power(const auto& x) {
  if constexpr (Power == 1) {
    return x;
  } else {
    return x * power<Power - 1>(x);
  }
}

/// The shared half of a small problem written as a struct. `Self` adds generic `objective` and
/// `constraints`, which the builder differentiates, and derivatives by hand for everyone else.
template <class Self, int N, int M>
struct Small {
  using Scalar = double;
  static constexpr int fixed_variables = N;
  static constexpr int fixed_rows = M;
  using Point = hs::Vector<double, N>;
  using Rows = hs::Vector<double, M>;
  using Jacobian = hs::DenseJacobian<double, M, N>;
  using Hessian = hs::Matrix<double, N, N>;

  static Index variables() { return N; }
  static Index rows() { return M; }
  static hs::Everywhere set() { return {}; }

  static double evaluate(const Point& x, Rows& c) {
    c = Rows(Self::constraints(x).data());
    return Self::objective(x);
  }
};

}  // namespace nonlinear
