#pragma once

#include <numbers>

#include "nonlinear/small_problem.hpp"

// Problems with equalities only, from the same collection as small_inequalities.hpp.

namespace nonlinear {

using std::numbers::sqrt2;

struct Hs39 : Small<Hs39, 4, 2> {
  static constexpr const char* name = "hs39";
  static constexpr double optimum = -1;
  static Point start() { return Point::Constant(2); }
  static void row_bounds(Rows& lower, Rows& upper) { lower = upper = Rows::Zero(); }
  static auto objective(const auto& x) { return -x[0]; }
  static auto constraints(const auto& x) {
    return std::array{x[1] - power<3>(x[0]) - x[2] * x[2], x[0] * x[0] - x[1] - x[3] * x[3]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    g << -1, 0, 0, 0;
    j << -3 * x[0] * x[0], 1, -2 * x[2], 0, 2 * x[0], -1, 0, -2 * x[3];
  }
  static void hessian(const Point& x, double /*w*/, const Rows& y, Hessian& h) {
    h = Point(2 * y[1] - 6 * y[0] * x[0], 0, -2 * y[0], -2 * y[1]).asDiagonal();
  }
};

struct Hs40 : Small<Hs40, 4, 3> {
  static constexpr const char* name = "hs40";
  static constexpr double optimum = -0.25;
  static Point start() { return Point::Constant(0.8); }
  static void row_bounds(Rows& lower, Rows& upper) { lower = upper = Rows(1, 0, 0); }
  static auto objective(const auto& x) { return -x.prod(); }
  static auto constraints(const auto& x) {
    return std::array{power<3>(x[0]) + x[1] * x[1], x[0] * x[0] * x[3] - x[2], x[3] * x[3] - x[1]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double front = -x[0] * x[1], back = -x[2] * x[3];
    g << x[1] * back, x[0] * back, front * x[3], front * x[2];
    j << 3 * x[0] * x[0], 2 * x[1], 0, 0,     //
        2 * x[0] * x[3], 0, -1, x[0] * x[0],  //
        0, -1, 0, 2 * x[3];
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    h << 6 * y[0] * x[0] + 2 * y[1] * x[3], 0, 0, 0,  //
        -w * x[2] * x[3], 2 * y[0], 0, 0,             //
        -w * x[1] * x[3], -w * x[0] * x[3], 0, 0,     //
        2 * y[1] * x[0] - w * x[1] * x[2], -w * x[0] * x[2], -w * x[0] * x[1], 2 * y[2];
  }
};

struct Hs77 : Small<Hs77, 5, 2> {
  static constexpr const char* name = "hs77";
  static constexpr double optimum = 0.24150513;
  static Point start() { return Point::Constant(2); }
  static void row_bounds(Rows& lower, Rows& upper) { lower = upper = Rows(2 * sqrt2, 8 + sqrt2); }
  static auto objective(const auto& x) {
    return power<2>(x[0] - 1) + power<2>(x[0] - x[1]) + power<2>(x[2] - 1) + power<4>(x[3] - 1) +
           power<6>(x[4] - 1);
  }
  static auto constraints(const auto& x) {
    using std::sin;
    return std::array{x[0] * x[0] * x[3] + sin(x[3] - x[4]), x[1] + power<4>(x[2]) * x[3] * x[3]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double cosine = std::cos(x[3] - x[4]);
    g << 4 * x[0] - 2 * x[1] - 2, 2 * (x[1] - x[0]), 2 * (x[2] - 1), 4 * power<3>(x[3] - 1),
        6 * power<5>(x[4] - 1);
    j << 2 * x[0] * x[3], 0, 0, x[0] * x[0] + cosine, -cosine,  //
        0, 1, 4 * power<3>(x[2]) * x[3] * x[3], 2 * power<4>(x[2]) * x[3], 0;
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    const double sine = y[0] * std::sin(x[3] - x[4]);
    h.setZero();
    h.diagonal() << 4 * w + 2 * y[0] * x[3], 2 * w, 2 * w + 12 * y[1] * power<2>(x[2] * x[3]),
        12 * w * power<2>(x[3] - 1) - sine + 2 * y[1] * power<4>(x[2]),
        30 * w * power<4>(x[4] - 1) - sine;
    h(1, 0) = -2 * w;
    h(3, 0) = 2 * y[0] * x[0];
    h(3, 2) = 8 * y[1] * power<3>(x[2]) * x[3];
    h(4, 3) = sine;
  }
};

struct Hs78 : Small<Hs78, 5, 3> {
  static constexpr const char* name = "hs78";
  static constexpr double optimum = -2.91970041;
  static Point start() { return Point{{-2, 1.5, 2, -1, -1}}; }
  static void row_bounds(Rows& lower, Rows& upper) { lower = upper = Rows(10, 0, -1); }
  static auto objective(const auto& x) { return x.prod(); }
  static auto constraints(const auto& x) {
    return std::array{x.squaredNorm(), x[1] * x[2] - 5 * x[3] * x[4],
                      power<3>(x[0]) + power<3>(x[1])};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double front = x[0] * x[1], back = x[3] * x[4];
    g << x[1] * x[2] * back, x[0] * x[2] * back, front * back, front * x[2] * x[4],
        front * x[2] * x[3];
    j << 2 * x.transpose(),                   //
        0, x[2], x[1], -5 * x[4], -5 * x[3],  //
        3 * x[0] * x[0], 3 * x[1] * x[1], 0, 0, 0;
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    const double front = w * x[0] * x[1], back = w * x[3] * x[4], round = 2 * y[0];
    const double but_0 = w * x[1] * x[2], but_1 = w * x[0] * x[2];
    h << round + 6 * y[2] * x[0], 0, 0, 0, 0,                //
        x[2] * back, round + 6 * y[2] * x[1], 0, 0, 0,       //
        x[1] * back, x[0] * back + y[1], round, 0, 0,        //
        but_0 * x[4], but_1 * x[4], front * x[4], round, 0,  //
        but_0 * x[3], but_1 * x[3], front * x[3], front * x[2] - 5 * y[1], round;
  }
};

struct Hs79 : Small<Hs79, 5, 3> {
  static constexpr const char* name = "hs79";
  static constexpr double optimum = 0.0787768209;
  static Point start() { return Point::Constant(2); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower = upper = Rows(2 + 3 * sqrt2, 2 * sqrt2 - 2, 2);
  }
  static auto objective(const auto& x) {
    return power<2>(x[0] - 1) + power<2>(x[0] - x[1]) + power<2>(x[1] - x[2]) +
           power<4>(x[2] - x[3]) + power<4>(x[3] - x[4]);
  }
  static auto constraints(const auto& x) {
    return std::array{x[0] + x[1] * x[1] + power<3>(x[2]), x[1] - x[2] * x[2] + x[3], x[0] * x[4]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double a = 2 * (x[0] - x[1]), b = 2 * (x[1] - x[2]);
    const double c = 4 * power<3>(x[2] - x[3]), d = 4 * power<3>(x[3] - x[4]);
    g << 2 * (x[0] - 1) + a, b - a, c - b, d - c, -d;
    j << 1, 2 * x[1], 3 * x[2] * x[2], 0, 0,  //
        0, 1, -2 * x[2], 1, 0,                //
        x[4], 0, 0, 0, x[0];
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    const double c = 12 * w * power<2>(x[2] - x[3]), d = 12 * w * power<2>(x[3] - x[4]);
    h << 4 * w, 0, 0, 0, 0,                                       //
        -2 * w, 4 * w + 2 * y[0], 0, 0, 0,                        //
        0, -2 * w, 2 * w + c + 6 * y[0] * x[2] - 2 * y[1], 0, 0,  //
        0, 0, -c, c + d, 0,                                       //
        y[2], 0, 0, -d, d;
  }
};

}  // namespace nonlinear
