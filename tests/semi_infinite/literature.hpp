#pragma once

#include <numbers>
#include <string>
#include <vector>

#include "hestenes/problem/for_all.hpp"
#include "support/checks.hpp"

// Many problems of one type, so that they are compiled once. Watson's are from Coope and Watson,
// Mathematical Programming 32 (1985); the lettered ones from Price's thesis (Canterbury, 1992).

namespace literature {

namespace hs = hestenes;
using hs::Index;
using hs::testing::vector;

enum class Kind {
  watson1,
  watson2,
  watson3,
  watson4,
  watson5,
  watson6,
  watson7,
  watson8,
  watson9,
  watson14,
  price_k,
  price_l,
  price_m,
  price_n,
  chebyshev_power,
  spike,
  moving_spike,
  spike_2d,
  ripple,
  robust_box,
  hidden_bump,
  root,
  kink,
  enclosing,
  far_optimum,
  uneven_variables,
  no_interior,
  held_by_spike,
  cosines,
  robust_ball,
};

struct Case {
  std::string name;
  Kind kind;
  Eigen::VectorXd start;
  Index dimension;
  double lower;  ///< of every entry of w
  double upper;
  double optimum;
  double parameter = 0;
  bool unique = true;           ///< no other local minimum is known
  double bound = hs::infinity;  ///< on every |xⱼ|
};

template <class X, class T>
T polynomial(const X& x, Index terms, const T& w) {
  T sum = 0;
  for (Index i = terms - 1; i >= 0; --i) sum = sum * w + x[i];
  return sum;
}

template <class T>
T square(const T& value) {
  return value * value;
}

struct Objective {
  Kind kind;
  double scale;

  template <class X>
  typename X::Scalar operator()(const X& x) const {
    return scale * value(x);
  }

  template <class X>
  typename X::Scalar value(const X& x) const {
    using std::exp;
    using T = typename X::Scalar;
    T sum = 0;
    switch (kind) {
      case Kind::watson1:
        return x[0] * x[0] / 3 + x[0] / 2 + x[1] * x[1] - x[1];
      case Kind::watson2:
        return x[0] * x[0] / 3 + x[0] / 2 + x[1] * x[1];
      case Kind::watson3:
      case Kind::watson7:
        return x.squaredNorm();
      case Kind::watson4:
        for (Index i = 0; i < x.size(); ++i) sum += x[i] / static_cast<double>(i + 1);
        return sum;
      case Kind::watson5:
        for (Index i = 0; i < x.size(); ++i) sum += exp(x[i]);
        return sum;
      case Kind::watson6:
        return square<T>(x[0] - 13 + ((5 - x[1]) * x[1] - 2) * x[1]) +
               square<T>(x[0] - 29 + ((x[1] + 1) * x[1] - 14) * x[1]);
      case Kind::watson8:
        return x[0] + x[1] / 2 + x[2] / 2 + x[3] / 3 + x[4] / 4 + x[5] / 3;
      case Kind::watson9:
        return -4 * x[0] - 2 * (x[3] + x[5]) / 3;
      case Kind::watson14:
        return 1.21 * exp(x[0]) + exp(x[1]);
      case Kind::price_k:
        return x[1] * x[1] - 4 * x[1];
      case Kind::price_l:
        return square<T>(x[0] + x[1] - 2) + (x[0] < x[1] ? 31 : 1) * square<T>(x[0] - x[1]);
      case Kind::price_m:
        return square<T>(x[0] - 2) + x[1] * x[1];
      case Kind::price_n:
      case Kind::chebyshev_power:
      case Kind::cosines:
      case Kind::root:
      case Kind::enclosing:
        return x[x.size() - 1];
      case Kind::robust_box:
      case Kind::robust_ball:
      case Kind::held_by_spike:
        return -x.sum();
      case Kind::far_optimum:
        return x[0] + x[1];
      case Kind::uneven_variables:
        return square<T>(1e-4 * x[0] - 2) + square<T>(1e4 * x[1] - 2);
      default:
        for (Index i = 0; i < x.size(); ++i) sum += square<T>(x[i] - 2);
        return sum;
    }
  }
};

struct Constraint {
  Kind kind;
  double parameter;
  double scale;

  template <class X, class W>
  typename X::Scalar operator()(const X& x, const W& w) const {
    return scale * value(x, w);
  }

  template <class X, class W>
  typename X::Scalar value(const X& x, const W& w) const {
    using std::abs, std::cos, std::exp, std::sin, std::sqrt, std::tan;
    using T = typename X::Scalar;
    const T t = w[0];
    const T u = w[w.size() - 1];
    const auto quadratic = [&] {
      return x[0] + x[1] * t + x[2] * u + x[3] * t * t + x[4] * t * u + x[5] * u * u;
    };
    const auto bump = [&](const T& squared_distance) {
      return exp(-parameter * parameter * squared_distance);
    };
    T sum = 0;
    switch (kind) {
      case Kind::watson1:
        return x[0] * x[0] + 2 * x[0] * x[1] * t - sin(t);
      case Kind::watson2:
        return square<T>(1 - square<T>(x[0] * t)) - x[0] * t * t - x[1] * x[1] + x[1];
      case Kind::watson3:
        return x[0] + x[1] * exp(x[2] * t) + exp(2 * t) - 2 * sin(4 * t);
      case Kind::watson4:
        return tan(t) - polynomial(x, x.size(), t);
      case Kind::watson5:
        return 1 / (1 + t * t) - polynomial(x, x.size(), t);
      case Kind::watson6:
        return x[0] * x[0] + 2 * x[1] * t * t + exp(x[0] + x[1]) - exp(t);
      case Kind::watson7:
        return x[0] * (t + u * u + 1) + x[1] * (t * u - u * u) + x[2] * (t * u + u * u + u) + 1;
      case Kind::watson8:
        return exp(t * t + u * u) - quadratic();
      case Kind::watson9:
        return quadratic() - 3 - square<T>(t * t - u * u);
      case Kind::watson14:
        return t - exp(x[0] + x[1]);
      case Kind::price_k:
      case Kind::price_l:
      case Kind::price_m:
        return x[0] * cos(t) + x[1] * sin(t) - 1;
      case Kind::price_n:
        return 2 * square<T>(x[0] * t) - square<T>(t * t) + x[0] * x[0] - x[1];
      case Kind::chebyshev_power:
        sum = 1;
        for (Index i = 1; i < x.size(); ++i) sum *= t;
        return abs(sum - polynomial(x, x.size() - 1, t)) - x[x.size() - 1];
      case Kind::spike:
        return x[0] *
                   (0.5 + 2 * bump(square<T>(t - 0.61803)) + 0.1 * (t - 0.61803) * (t - 0.61803)) -
               1;
      case Kind::moving_spike:
        return x[0] * (0.25 + bump(square<T>(t - 0.5 - 0.2 * sin(x[1])))) + x[1] - 2;
      case Kind::spike_2d:
        return x[0] * (0.5 + 2 * bump(square<T>(t - 0.3713) + square<T>(u - 0.8291))) - 1;
      case Kind::ripple:
        return x[0] * cos(parameter * (t - 0.7)) * (1 - square<T>(t - 0.7)) - 1;
      case Kind::robust_box:
        for (Index i = 0; i < x.size(); ++i)
          sum += (1 + static_cast<double>(i % 2 + 2) * w[i]) * x[i];
        return sum - 1;
      case Kind::hidden_bump:
        for (Index j = 0; j < w.size(); ++j)
          sum += square<T>(w[j] - 0.7 + 0.1 * static_cast<double>(j));
        return x[0] * (0.5 + 0.1 * sum + 2 * bump(sum)) - 1;
      case Kind::cosines:
        for (Index i = 0; i + 1 < x.size(); ++i) sum += x[i] * cos(static_cast<double>(i) * t);
        return abs(1 / (parameter - cos(t)) - sum) - x[x.size() - 1];
      case Kind::robust_ball:
        for (Index i = 0; i < x.size(); ++i) sum += static_cast<double>(i + 1) * x[i] * w[i];
        return sum - w.squaredNorm() - 1;
      case Kind::root:
        return abs(sqrt(t) - x[0] - x[1] * t) - x[2];
      case Kind::kink:
        return x[0] * (2 - abs(t - 0.377)) - 1;
      case Kind::enclosing:
        return square<T>(x[0] - 1 - 2 * cos(t)) + square<T>(x[1] + 3 - sin(t)) - x[2];
      case Kind::far_optimum:
        return (x[0] - 1e6) * cos(t) + (x[1] - 1e6) * sin(t) - 1;
      case Kind::uneven_variables:
        return 1e-4 * x[0] * cos(t) + 1e4 * x[1] * sin(t) - 1;
      case Kind::no_interior:
        return t * (x[0] - 2 * x[1]);
      case Kind::held_by_spike:
        return x[0] * bump(square<T>(t - 0.4142)) - 1;
    }
    return sum;
  }
};

inline auto make(const Case& of, double objective_scale = 1, double constraint_scale = 1) {
  return hs::minimize(of.start.size(), Objective{of.kind, objective_scale})
      .subject_to(hs::for_all(of.dimension, hs::Box(of.lower, of.upper),
                              Constraint{of.kind, of.parameter, constraint_scale}))
      .within(hs::Box(-of.bound, of.bound));
}

inline std::vector<Case> cases() {
  using std::numbers::pi, std::numbers::sqrt2;
  const auto zeros = [](Index size) -> Eigen::VectorXd { return Eigen::VectorXd::Zero(size); };
  const double round = square(2 * sqrt2 - 1);
  return {
      {"Watson 2", Kind::watson2, vector({-1, -1}), 1, 0, 1, 0.1944660, 0, false},
      {"Watson 3", Kind::watson3, vector({1, 1, 1}), 1, 0, 1, 5.3346873, 0, false},
      {"Watson 4, n = 3", Kind::watson4, zeros(3), 1, 0, 1, 0.6490421},
      {"Watson 4, n = 6", Kind::watson4, zeros(6), 1, 0, 1, 0.6160852},
      {"Watson 4, n = 8", Kind::watson4, zeros(8), 1, 0, 1, 0.6156532},
      {"Watson 5", Kind::watson5, vector({1, 0.5, 0}), 1, 0, 1, 4.3011838},
      {"Watson 6", Kind::watson6, vector({1, 2}), 1, 0, 1, 97.158852, 0, false},
      {"Watson 7", Kind::watson7, vector({2, -1, 1}), 2, 0, 1, 1},
      {"Watson 8", Kind::watson8, zeros(6), 2, 0, 1, 2.4356435},
      {"Watson 9", Kind::watson9, zeros(6), 2, -1, 1, -12},
      {"Watson 14", Kind::watson14, vector({0.8, 0.9}), 1, 0, 1, 2.2},
      {"Price K", Kind::price_k, vector({0.9, 0}), 1, 0, pi, -3},
      {"Price L", Kind::price_l, vector({0, -0.1}), 1, 0, pi, square(2 - sqrt2)},
      {"Price M", Kind::price_m, vector({0, 0.1}), 1, 0, pi, 1, 0, true, 1},
      {"Price N", Kind::price_n, vector({0.5, 0.5}), 1, -1, 1, 0},
      {"Chebyshev, degree 5", Kind::chebyshev_power, zeros(6), 1, -1, 1, 0x1p-4},
      {"Chebyshev, degree 12", Kind::chebyshev_power, zeros(13), 1, -1, 1, 0x1p-11},
      // The error of the best polynomial of degree n for 1/(a − u) is (a − √(a² − 1))ⁿ/(a² − 1).
      {"30 cosines", Kind::cosines, zeros(31), 1, 0, pi,
       std::pow(1.02 - std::sqrt(0.0404), 29) / 0.0404, 1.02},
      {"ellipsoid of 4 dimensions", Kind::robust_ball, zeros(4), 4, -3, 3,
       -2 * std::sqrt(205.0 / 144)},
      {"spike of width 1e-3", Kind::spike, zeros(1), 1, 0, 1, 2.56, 1e3},
      {"spike of width 5e-5", Kind::spike, zeros(1), 1, 0, 1, 2.56, 2e4},
      {"moving spike", Kind::moving_spike, zeros(2), 1, 0, 1, 6.25 / 2.5625, 2e3},
      {"spike in a square", Kind::spike_2d, zeros(1), 2, 0, 1, 2.56, 500},
      {"300 ripples", Kind::ripple, zeros(1), 1, 0, 1, 1, 600 * pi},
      {"box of 6 dimensions", Kind::robust_box, zeros(6), 6, -1, 1, -1.0 / 3},
      {"bump in 3 dimensions", Kind::hidden_bump, zeros(1), 3, 0, 1, 2.56, 40},
      {"bump in 5 dimensions", Kind::hidden_bump, zeros(1), 5, 0, 1, 2.56, 8},
      {"line near a root", Kind::root, zeros(3), 1, 0, 1, 0.125},
      {"kink in w", Kind::kink, zeros(1), 1, 0, 1, 2.25},
      {"circle round an ellipse", Kind::enclosing, zeros(3), 1, 0, 2 * pi, 4},
      {"far optimum", Kind::far_optimum, zeros(2), 1, 0, 2 * pi, 2e6 - sqrt2},
      {"uneven variables", Kind::uneven_variables, zeros(2), 1, 0, pi, round},
      {"no interior", Kind::no_interior, zeros(2), 1, -1, 1, 0.8},
      {"bounded by a spike alone", Kind::held_by_spike, zeros(1), 1, 0, 1, -1, 5e3},
  };
}

}  // namespace literature
