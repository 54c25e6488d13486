#pragma once

#include <cmath>

#include "hestenes/problem/for_all.hpp"
#include "hestenes/sets/ball.hpp"

// Eight small problems in the front door's form, for the tests and the benchmark. Each gives its
// `problem()`, `start()` and `optimum`, and the exact or finely sampled `worst(x)` = (f, max ψ).

namespace standard {

namespace hs = hestenes;
using Eigen::Vector2d, Eigen::Vector3d;
using Vector1d = Eigen::Matrix<double, 1, 1>;

struct Worst {
  double objective;
  double constraint;
};

/// Shares no code with the library's search. The highest sample is polished by thirds.
template <class Function>
double highest_on(double lower, double upper, Function function, int steps = 20'011) {
  const double spacing = (upper - lower) / steps;
  double highest = -hs::infinity;
  double before = -hs::infinity;
  double here = function(lower);
  for (int i = 0; i <= steps; ++i) {
    const double at = lower + i * spacing;
    const double after = i < steps ? function(std::min(upper, at + spacing)) : -hs::infinity;
    if (here > before && here >= after) {
      double left = std::max(lower, at - spacing);
      double right = std::min(upper, at + spacing);
      for (int round = 0; round < 40; ++round) {
        const double third = (right - left) / 3;
        const bool rises = function(left + third) < function(right - third);
        (rises ? left : right) += rises ? third : -third;
      }
      highest = std::max({highest, here, function(left)});
    }
    before = std::exchange(here, after);
  }
  return highest;
}

/// A problem with one family on [0, 1].
template <class Self, int Variables>
struct OnUnitInterval {
  using Point = Eigen::Matrix<double, Variables, 1>;

  static auto problem() {
    return hs::minimize<Variables>(Self::f).subject_to(
        hs::for_all<1>(hs::Box(0.0, 1.0), Self::psi));
  }

  static Worst worst(const Point& x) {
    return {Self::f(x), highest_on(0, 1, [&](double w) { return Self::psi(x, Vector1d(w)); })};
  }
};

struct RobustLinear {
  static constexpr double optimum = -0.8293807;
  static constexpr auto f = [](const auto& x) { return -x[0] - 1.2 * x[1]; };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    return (1 + 0.5 * w[0]) * x[0] + (1 + 0.2 * w[0] + 0.4 * w[1]) * x[1] - 1;
  };

  static auto problem() {
    return hs::minimize<2>(f).subject_to(hs::for_all<2>(hs::Ball(1.0), psi).concave());
  }

  static Vector2d start() { return {0, 0}; }
  static Worst worst(const Vector2d& x) {
    return {f(x), x.sum() - 1 + std::hypot(0.5 * x[0] + 0.2 * x[1], 0.4 * x[1])};
  }
};

struct MinMax {
  static constexpr double optimum = 1.3090702;
  static constexpr auto phi = [](const auto& x, const auto& y) {
    return 0.5 * (x - Vector3d(2, 1, -1)).squaredNorm() + y[0] * (x[0] - x[1]) +
           y[1] * (x[1] + x[2]) - 0.5 * y.squaredNorm();
  };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    return x.squaredNorm() - 1 + w[0] * x[0] + w[1] * x[2] - 0.5 * w.squaredNorm();
  };
  static constexpr auto f = [](const auto& x) {
    auto y = x.template head<2>().eval();
    y << x[0] - x[1], x[1] + x[2];
    return phi(x, y);
  };

  static auto problem() {
    return hs::minimize<3>(hs::max_over<2>(hs::Everywhere{}, phi).concave())
        .subject_to(hs::for_all<2>(hs::Box(-1.0, 1.0), psi).concave());
  }

  static Vector3d start() { return {0, 0, 0}; }
  static Worst worst(const Vector3d& x) {
    return {f(x), psi(x, Vector2d(std::clamp(x[0], -1.0, 1.0), std::clamp(x[2], -1.0, 1.0)))};
  }
};

struct Watson2 : OnUnitInterval<Watson2, 2> {
  static constexpr double optimum = 0.1944660;
  static constexpr auto f = [](const auto& x) { return x[0] * x[0] / 3 + x[1] * x[1] + x[0] / 2; };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    const auto inner = 1 - x[0] * x[0] * w[0] * w[0];
    return inner * inner - x[0] * w[0] * w[0] - x[1] * x[1] + x[1];
  };

  static Point start() { return {-1, -1}; }
};

struct Watson3 : OnUnitInterval<Watson3, 3> {
  static constexpr double optimum = 5.3346873;
  static constexpr auto f = [](const auto& x) { return x.squaredNorm(); };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    using std::exp, std::sin;
    return x[0] + x[1] * exp(x[2] * w[0]) + exp(2 * w[0]) - 2 * sin(4 * w[0]);
  };

  static Point start() { return {1, 1, 1}; }
};

struct Watson4 : OnUnitInterval<Watson4, 3> {
  static constexpr double optimum = 0.6490421;
  static constexpr auto f = [](const auto& x) { return x[0] + x[1] / 2 + x[2] / 3; };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    using std::tan;
    return tan(w[0]) - x[0] - x[1] * w[0] - x[2] * w[0] * w[0];
  };

  static Point start() { return {0, 0, 0}; }
};

struct Watson7 {
  static constexpr double optimum = 1;
  static constexpr auto f = Watson3::f;
  static constexpr auto psi = [](const auto& x, const auto& w) {
    const auto both = w[0] * w[1];
    const auto square = w[1] * w[1];
    return x[0] * (w[0] + square + 1) + x[1] * (both - square) + x[2] * (both + square + w[1]) + 1;
  };

  static auto problem() {
    return hs::minimize<3>(f).subject_to(hs::for_all<2>(hs::Box(0.0, 1.0), psi));
  }

  static Vector3d start() { return {2, -1, 1}; }

  /// ψ is linear in w₁, so one of its ends is highest.
  static Worst worst(const Vector3d& x) {
    const auto on_edges = [&](double w) {
      return std::max(psi(x, Vector2d(0, w)), psi(x, Vector2d(1, w)));
    };
    return {f(x), highest_on(0, 1, on_edges, 2003)};
  }
};

struct Chebyshev {
  using Point = Eigen::Matrix<double, 5, 1>;

  struct Side {
    double sign;

    template <class X, class W>
    auto operator()(const X& x, const W& w) const {
      using std::exp;
      return sign * (exp(w[0]) - x[0] - w[0] * (x[1] + w[0] * (x[2] + w[0] * x[3]))) - x[4];
    }
  };

  static constexpr double optimum = 0.00552837;
  static constexpr auto f = [](const auto& x) { return x[4]; };

  static auto problem() {
    const hs::Box interval(-1.0, 1.0);
    return hs::minimize<5>(f)
        .subject_to(hs::for_all<1>(interval, Side{1}))
        .subject_to(hs::for_all<1>(interval, Side{-1}));
  }

  static Point start() { return Point::Zero(); }
  static Worst worst(const Point& x) {
    const auto either = [&](double w) {
      return std::max(Side{1}(x, Vector1d(w)), Side{-1}(x, Vector1d(w)));
    };
    return {f(x), highest_on(-1, 1, either, 2003)};
  }
};

struct HiddenSpike : OnUnitInterval<HiddenSpike, 2> {
  static constexpr double optimum = 4.630303;
  static constexpr auto f = [](const auto& x) { return (x - Vector2d(2, 2)).squaredNorm(); };
  static constexpr auto psi = [](const auto& x, const auto& w) {
    using std::exp;
    const auto off = 400 * (w[0] - 0.828);
    return x[0] * (1 - (w[0] - 0.3) * (w[0] - 0.3)) + x[1] * (0.5 + 2 * exp(-off * off)) - 1;
  };

  static Point start() { return {0, 0}; }
};

}  // namespace standard
