#pragma once

#include "nonlinear/small_problem.hpp"

// Problems with inequalities or bounds from Hock and Schittkowski, "Test Examples for Nonlinear
// Programming Codes" (1981), under their numbers there.

namespace nonlinear {

struct Hs35 : Small<Hs35, 3, 1> {
  static constexpr const char* name = "hs35";
  static constexpr double optimum = 1.0 / 9;
  static Point start() { return {0.5, 0.5, 0.5}; }
  static auto set() { return hs::Box(0.0, infinity); }
  static void row_bounds(Rows& lower, Rows& upper) { lower << -infinity, upper << 3; }
  static auto objective(const auto& x) {
    return 9 - 8 * x[0] - 6 * x[1] - 4 * x[2] + 2 * x[0] * (x[0] + x[1] + x[2]) + 2 * x[1] * x[1] +
           x[2] * x[2];
  }
  static auto constraints(const auto& x) { return std::array{x[0] + x[1] + 2 * x[2]}; }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    g << 4 * x[0] + 2 * x[1] + 2 * x[2] - 8, 2 * x[0] + 4 * x[1] - 6, 2 * x[0] + 2 * x[2] - 4;
    j << 1, 1, 2;
  }
  static void hessian(const Point& /*x*/, double w, const Rows& /*y*/, Hessian& h) {
    h << 4 * w, 0, 0, 2 * w, 4 * w, 0, 2 * w, 0, 2 * w;
  }
};

struct Hs43 : Small<Hs43, 4, 3> {
  static constexpr const char* name = "hs43";
  static constexpr double optimum = -44;
  static Point start() { return Point::Zero(); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setConstant(-infinity);
    upper << 8, 10, 5;
  }
  static auto objective(const auto& x) {
    return x.squaredNorm() + x[2] * x[2] - 5 * x[0] - 5 * x[1] - 21 * x[2] + 7 * x[3];
  }
  static auto constraints(const auto& x) {
    const auto a = x[0] * x[0], b = x[1] * x[1], c = x[2] * x[2], d = x[3] * x[3];
    return std::array{a + b + c + d + x[0] - x[1] + x[2] - x[3],
                      a + 2 * b + c + 2 * d - x[0] - x[3], 2 * a + b + c + 2 * x[0] - x[1] - x[3]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    g << 2 * x[0] - 5, 2 * x[1] - 5, 4 * x[2] - 21, 2 * x[3] + 7;
    j << 2 * x[0] + 1, 2 * x[1] - 1, 2 * x[2] + 1, 2 * x[3] - 1,  //
        2 * x[0] - 1, 4 * x[1], 2 * x[2], 4 * x[3] - 1,           //
        4 * x[0] + 2, 2 * x[1] - 1, 2 * x[2], -1;
  }
  static void hessian(const Point& /*x*/, double w, const Rows& y, Hessian& h) {
    const double all = 2 * (w + y.sum());
    h = Point(all + 2 * y[2], all + 2 * y[1], all + 2 * w, all + 2 * (y[1] - y[2])).asDiagonal();
  }
};

struct Hs60 : Small<Hs60, 3, 1> {
  static constexpr const char* name = "hs60";
  static constexpr double optimum = 0.03256820025;
  static Point start() { return {2, 2, 2}; }
  static auto set() { return hs::Box(-10.0, 10.0); }
  static void row_bounds(Rows& lower, Rows& upper) { lower[0] = upper[0] = 4 + 3 * std::sqrt(2); }
  static auto objective(const auto& x) {
    return power<2>(x[0] - 1) + power<2>(x[0] - x[1]) + power<4>(x[1] - x[2]);
  }
  static auto constraints(const auto& x) {
    return std::array{x[0] * (1 + x[1] * x[1]) + power<4>(x[2])};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double cubic = 4 * power<3>(x[1] - x[2]);
    g << 4 * x[0] - 2 * x[1] - 2, 2 * (x[1] - x[0]) + cubic, -cubic;
    j << 1 + x[1] * x[1], 2 * x[0] * x[1], 4 * power<3>(x[2]);
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    const double bend = 12 * w * power<2>(x[1] - x[2]);
    h << 4 * w, 0, 0,                                            //
        2 * (y[0] * x[1] - w), 2 * (w + y[0] * x[0]) + bend, 0,  //
        0, -bend, bend + 12 * y[0] * x[2] * x[2];
  }
};

struct Hs63 : Small<Hs63, 3, 2> {
  static constexpr const char* name = "hs63";
  static constexpr double optimum = 961.7151721;
  static Point start() { return {2, 2, 2}; }
  static auto set() { return hs::Box(0.0, infinity); }
  static void row_bounds(Rows& lower, Rows& upper) { lower = upper = Rows(56, 25); }
  static auto objective(const auto& x) {
    return 1000 - x.squaredNorm() - x[1] * x[1] - x[0] * (x[1] + x[2]);
  }
  static auto constraints(const auto& x) {
    return std::array{8 * x[0] + 14 * x[1] + 7 * x[2], x.squaredNorm()};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    g << -2 * x[0] - x[1] - x[2], -4 * x[1] - x[0], -2 * x[2] - x[0];
    j << 8, 14, 7, 2 * x[0], 2 * x[1], 2 * x[2];
  }
  static void hessian(const Point& /*x*/, double w, const Rows& y, Hessian& h) {
    h << 2 * (y[1] - w), 0, 0, -w, 2 * y[1] - 4 * w, 0, -w, 0, 2 * (y[1] - w);
  }
};

struct Hs65 : Small<Hs65, 3, 1> {
  static constexpr const char* name = "hs65";
  static constexpr double optimum = 0.9535288567;
  static Point start() { return {-4.5, 4.5, 0}; }
  static auto set() { return hs::Box(Point(-4.5, -4.5, -5), Point(4.5, 4.5, 5)); }
  static void row_bounds(Rows& lower, Rows& upper) { lower << -infinity, upper << 48; }
  static auto objective(const auto& x) {
    return power<2>(x[0] - x[1]) + power<2>(x[0] + x[1] - 10) / 9 + power<2>(x[2] - 5);
  }
  static auto constraints(const auto& x) { return std::array{x.squaredNorm()}; }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double apart = 2 * (x[0] - x[1]), together = 2 * (x[0] + x[1] - 10) / 9;
    g << together + apart, together - apart, 2 * (x[2] - 5);
    j = 2 * x.transpose();
  }
  static void hessian(const Point& /*x*/, double w, const Rows& y, Hessian& h) {
    const double diagonal = 20 * w / 9 + 2 * y[0];
    h << diagonal, 0, 0, -16 * w / 9, diagonal, 0, 0, 0, 2 * (w + y[0]);
  }
};

struct Hs71 : Small<Hs71, 4, 2> {
  static constexpr const char* name = "hs71";
  static constexpr double optimum = 17.0140173;
  static Point start() { return {1, 5, 5, 1}; }
  static auto set() { return hs::Box(1.0, 5.0); }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower << 40, 25;
    upper << 40, infinity;
  }
  static auto objective(const auto& x) { return x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2]; }
  static auto constraints(const auto& x) { return std::array{x.squaredNorm(), x.prod()}; }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    const double sum = x[0] + x[1] + x[2], ends = x[0] * x[3], middle = x[1] * x[2];
    g << x[3] * sum + ends, ends, ends + 1, x[0] * sum;
    j << 2 * x.transpose(), middle * x[3], ends * x[2], ends * x[1], middle * x[0];
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    const double by_1 = w + y[1] * x[2], by_2 = w + y[1] * x[1], round = 2 * y[0];
    h << 2 * w * x[3] + round, 0, 0, 0,             //
        x[3] * by_1, round, 0, 0,                   //
        x[3] * by_2, y[1] * x[0] * x[3], round, 0,  //
        w * (2 * x[0] + x[1] + x[2]) + y[1] * x[1] * x[2], x[0] * by_1, x[0] * by_2, round;
  }
};

struct Hs100 : Small<Hs100, 7, 4> {
  static constexpr const char* name = "hs100";
  static constexpr double optimum = 680.6300574;
  static Point start() { return Point{{1, 2, 0, 4, 0, 1, 1}}; }
  static void row_bounds(Rows& lower, Rows& upper) {
    lower.setConstant(-infinity);
    upper << 127, 282, 196, 0;
  }
  static auto objective(const auto& x) {
    return power<2>(x[0] - 10) + 5 * power<2>(x[1] - 12) + power<4>(x[2]) +
           3 * power<2>(x[3] - 11) + 10 * power<6>(x[4]) + 7 * x[5] * x[5] + power<4>(x[6]) -
           4 * x[5] * x[6] - 10 * x[5] - 8 * x[6];
  }
  static auto constraints(const auto& x) {
    return std::array{
        2 * x[0] * x[0] + 3 * power<4>(x[1]) + x[2] + 4 * x[3] * x[3] + 5 * x[4],
        7 * x[0] + 3 * x[1] + 10 * x[2] * x[2] + x[3] - x[4],
        23 * x[0] + x[1] * x[1] + 6 * x[5] * x[5] - 8 * x[6],
        4 * x[0] * x[0] + x[1] * x[1] - 3 * x[0] * x[1] + 2 * x[2] * x[2] + 5 * x[5] - 11 * x[6]};
  }
  static void derivatives(const Point& x, Point& g, Jacobian& j) {
    g << 2 * (x[0] - 10), 10 * (x[1] - 12), 4 * power<3>(x[2]), 6 * (x[3] - 11),
        60 * power<5>(x[4]), 14 * x[5] - 4 * x[6] - 10, 4 * power<3>(x[6]) - 4 * x[5] - 8;
    j << 4 * x[0], 12 * power<3>(x[1]), 1, 8 * x[3], 5, 0, 0,  //
        7, 3, 20 * x[2], 1, -1, 0, 0,                          //
        23, 2 * x[1], 0, 0, 0, 12 * x[5], -8,                  //
        8 * x[0] - 3 * x[1], 2 * x[1] - 3 * x[0], 4 * x[2], 0, 0, 5, -11;
  }
  static void hessian(const Point& x, double w, const Rows& y, Hessian& h) {
    h.setZero();
    h.diagonal() << 2 * w + 4 * y[0] + 8 * y[3],
        10 * w + 36 * y[0] * x[1] * x[1] + 2 * (y[2] + y[3]),
        12 * w * x[2] * x[2] + 20 * y[1] + 4 * y[3], 6 * w + 8 * y[0], 300 * w * power<4>(x[4]),
        14 * w + 12 * y[2], 12 * w * x[6] * x[6];
    h(1, 0) = -3 * y[3];
    h(6, 5) = -4 * w;
  }
};

}  // namespace nonlinear
