#pragma once

#include <cmath>
#include <numbers>
#include <tuple>

#include "hestenes/problem/autodiff/jet.hpp"
#include "nonlinear/small_problem.hpp"

// Ten small problems of design, geometry and fitting, which the solver was not tuned on.

namespace nonlinear {

/// The peers and the test get first derivatives in forward mode, inlined whole.
template <class Self, int N, int M>
struct Design : Small<Self, N, M> {
  using Base = Small<Self, N, M>;

  [[gnu::flatten]] static void derivatives(const typename Base::Point& x, typename Base::Point& g,
                                           typename Base::Jacobian& jacobian) {
    const auto variables = hs::autodiff::jets<double, N, 1>(x);
    const auto objective = Self::objective(variables);
    const auto rows = Self::constraints(variables);
    for (int j = 0; j < N; ++j) {
      g[j] = objective.gradient(j);
      for (int i = 0; i < M; ++i) jacobian(i, j) = rows[i].gradient(j);
    }
  }
};

/// Rows of one type, also where a float meets a double.
template <class... Numbers>
auto rows_of(const Numbers&... values) {
  return std::array<std::common_type_t<Numbers...>, sizeof...(values)>{values...};
}

/// The least sheet metal for a silo: radius, height of the wall, height of the conical roof.
struct Silo : Design<Silo, 3, 2> {
  static constexpr const char* name = "silo";
  static constexpr double optimum = 55.5675995;
  static Point start() { return {1, 1, 1}; }
  static auto set() { return hs::Box(0.1, 10.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 30, 0;
    upper << 30, infinity;
  }
  static auto objective(const auto& x) {
    using std::sqrt;
    return std::numbers::pi * x[0] * (1.5 * x[0] + 2 * x[1] + sqrt(x[0] * x[0] + x[2] * x[2]));
  }
  static auto constraints(const auto& x) {
    return rows_of(std::numbers::pi * x[0] * x[0] * (x[1] + x[2] / 3), x[2] - x[0]);
  }
};

/// The lightest pair of tubes under a load: diameter, wall, height. They neither yield nor buckle.
struct Truss : Design<Truss, 3, 2> {
  static constexpr const char* name = "truss";
  static constexpr double optimum = 3.0823471;
  static Point start() { return {3, 1, 2}; }
  static auto set() { return hs::Box(0.2, 6.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setConstant(-infinity);
    upper << 1, 0;
  }
  static auto length(const auto& x) {
    using std::sqrt;
    return sqrt(9 + x[2] * x[2]);
  }
  static auto objective(const auto& x) { return x[0] * x[1] * length(x); }
  static auto constraints(const auto& x) {
    const auto stress = 0.5 * length(x) / (x[0] * x[1] * x[2]);
    return rows_of(stress, stress - 0.9 * (x[0] * x[0] + x[1] * x[1]) / (9 + x[2] * x[2]));
  }
};

/// The lightest stepped cantilever with a limit on the deflection of its tip.
struct Cantilever : Design<Cantilever, 6, 1> {
  static constexpr const char* name = "cantilever";
  static constexpr double optimum = 22.6701134;
  static Point start() { return Point::Constant(4); }
  static auto set() { return hs::Box(1.5, 10.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << -infinity;
    upper << 2.5;
  }
  static auto objective(const auto& x) { return x.sum(); }
  static auto constraints(const auto& x) {
    auto deflection = 1 / power<3>(x[0]);
    for (int k = 1; k < 6; ++k) deflection += (3 * k * (k + 1) + 1) / power<3>(x[k]);
    return rows_of(deflection);
  }
};

/// The smallest circle around five discs: its centre and radius.
struct Enclosure : Design<Enclosure, 3, 5> {
  static constexpr const char* name = "enclosure";
  static constexpr double optimum = 3.6903941;
  static Point start() { return {0, 0, 1}; }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setZero();
    upper.setConstant(infinity);
  }
  static auto objective(const auto& x) { return x[2]; }
  static auto constraints(const auto& x) {
    using std::sqrt;
    const auto room = [&](double right, double up, double radius) {
      return x[2] - radius - sqrt(power<2>(x[0] - right) + power<2>(x[1] - up));
    };
    return rows_of(room(1, 4, 0.5), room(-2, 1, 1), room(3, -1, 0.7), room(4, 2, 0.2),
                   room(0.5, -2, 0.4));
  }
};

/// The nearest points of two tilted ellipses.
struct EllipseGap : Design<EllipseGap, 4, 2> {
  static constexpr const char* name = "ellipse gap";
  static constexpr double optimum = 4.72924811;
  static Point start() { return {0, 0, 5, 3}; }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setConstant(-infinity);
    upper << 1, 1;
  }
  static auto objective(const auto& x) { return power<2>(x[0] - x[2]) + power<2>(x[1] - x[3]); }
  static auto constraints(const auto& x) {
    const auto right = x[2] - 5, up = x[3] - 3;
    return rows_of(0.3 * x[0] * x[0] + 0.4 * x[0] * x[1] + x[1] * x[1],
                   right * right - 0.6 * right * up + 0.25 * up * up);
  }
};

/// The largest crate, by its half sides, within an ellipsoid and a limit on length plus girth.
struct Crate : Design<Crate, 3, 2> {
  static constexpr const char* name = "crate";
  static constexpr double optimum = -3.05981021;
  static Point start() { return {1, 0.5, 0.5}; }
  static auto set() { return hs::Box(0.1, infinity); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setConstant(-infinity);
    upper << 1, 7;
  }
  static auto objective(const auto& x) { return -x.prod(); }
  static auto constraints(const auto& x) {
    return rows_of(x[0] * x[0] / 16 + x[1] * x[1] / 9 + x[2] * x[2] / 2, x[0] + 2 * (x[1] + x[2]));
  }
};

/// Two exponentials through eight readings, with a known first value and a known area.
struct DecayFit : Design<DecayFit, 4, 2> {
  static constexpr const char* name = "decay fit";
  static constexpr double optimum = 0.0108048079;
  static Point start() { return {2, 2, 2, 0.5}; }
  static auto set() { return hs::Box(0.05, 20.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 5, 8;
    upper = lower;
  }
  static auto objective(const auto& x) {
    using std::exp;
    constexpr std::array readings{3.17, 2.13, 1.61, 1.22, 1.02, 0.83, 0.73, 0.59};
    const auto misfit = [&](int k) {
      const double time = -0.5 * (k + 1);
      return power<2>(x[0] * exp(time * x[1]) + x[2] * exp(time * x[3]) - readings[k]);
    };
    auto total = misfit(0);
    for (int k = 1; k < 8; ++k) total += misfit(k);
    return total;
  }
  static auto constraints(const auto& x) { return rows_of(x[0] + x[2], x[0] / x[1] + x[2] / x[3]); }
};

/// The least bending of a planar arm of four links that reaches a point.
struct Arm : Design<Arm, 4, 2> {
  static constexpr const char* name = "arm";
  static constexpr double optimum = 1.27951163;
  static Point start() { return Point::Constant(0.2); }
  static auto set() { return hs::Box(-0.9, 0.9); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 1.2, 2.1;
    upper = lower;
  }
  static auto objective(const auto& x) { return x.squaredNorm() + 2 * x[0] * x[0]; }
  static auto constraints(const auto& x) {
    using std::cos, std::sin;
    const auto second = x[0] + x[1], third = second + x[2], fourth = third + x[3];
    return rows_of(cos(x[0]) + 0.9 * cos(second) + 0.7 * cos(third) + 0.4 * cos(fourth),
                   sin(x[0]) + 0.9 * sin(second) + 0.7 * sin(third) + 0.4 * sin(fourth));
  }
};

/// The die of greatest entropy with a given mean and a bounded second moment.
struct LoadedDie : Design<LoadedDie, 6, 3> {
  static constexpr const char* name = "loaded die";
  static constexpr double optimum = -1.57317731;
  static Point start() { return Point::Constant(1.0 / 6); }
  static auto set() { return hs::Box(1e-6, 1.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 1, 4.3, -infinity;
    upper << 1, 4.3, 20;
  }
  static auto objective(const auto& x) {
    using std::log;
    auto total = x[0] * log(x[0]);
    for (int k = 1; k < 6; ++k) total += x[k] * log(x[k]);
    return total;
  }
  static auto constraints(const auto& x) {
    return rows_of(x.sum(), x[0] + 2 * x[1] + 3 * x[2] + 4 * x[3] + 5 * x[4] + 6 * x[5],
                   x[0] + 4 * x[1] + 9 * x[2] + 16 * x[3] + 25 * x[4] + 36 * x[5]);
  }
};

/// The cheapest output of four power stations, with line losses and a cap on emissions.
struct Dispatch : Design<Dispatch, 4, 2> {
  static constexpr const char* name = "dispatch";
  static constexpr double optimum = 25.4228237;
  static Point start() { return Point::Ones(); }
  static auto set() { return hs::Box(0.5, 3.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 7, -infinity;
    upper << 7, 6;
  }
  static auto objective(const auto& x) {
    return x[0] * (2 + 0.3 * x[0]) + x[1] * (2.6 + 0.2 * x[1]) + x[2] * (3.4 + 0.5 * x[2]) +
           x[3] * (4.5 + 0.1 * x[3]);
  }
  static auto constraints(const auto& x) {
    using std::exp;
    return rows_of(x.sum() - 0.02 * x.squaredNorm() - 0.015 * x[0] * x[1],
                   exp(0.55 * x[0]) + 0.4 * x[1] * x[1] + 0.3 * x[2] + 0.1 * x[3]);
  }
};

using Designs = std::tuple<Silo, Truss, Cantilever, Enclosure, EllipseGap, Crate, DecayFit, Arm,
                           LoadedDie, Dispatch>;

}  // namespace nonlinear
