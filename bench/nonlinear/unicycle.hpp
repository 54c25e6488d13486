#pragma once

#include <string>

#include "nonlinear/sparse_problem.hpp"

namespace nonlinear {

/// Drives a unicycle to (3, 1) past a round obstacle. Stage k holds (px, py, heading, speed, turn
/// rate) from variable 5k on. The rows are the initial state, the dynamics, and the obstacle.
struct Unicycle {
  using Scalar = double;
  static constexpr Index horizon = 50;
  static constexpr Index first_obstacle_row = 3 + 3 * horizon;
  static constexpr double period = 0.1;
  static constexpr double optimum = 121.09081;

  Eigen::Vector3d state = Eigen::Vector3d::Zero();
  hs::Box<Vector> box{-reach(), reach()};

  static auto state_cost(const auto& s) {
    return power<2>(s[0] - 3) + power<2>(s[1] - 1) + 0.1 * s[2] * s[2];
  }
  static auto input_cost(const auto& u) { return 0.1 * (u[0] * u[0] + u[1] * u[1]); }
  static auto clearance(const auto& p) { return power<2>(p[0] - 1.5) + power<2>(p[1] - 0.3); }
  static auto defects(const auto& v) {
    using std::cos, std::sin;
    return std::array{v[5] - v[0] - period * v[3] * cos(v[2]),
                      v[6] - v[1] - period * v[3] * sin(v[2]), v[7] - v[2] - period * v[4]};
  }

  static std::string name() { return "unicycle"; }
  static Index variables() { return 5 * horizon + 3; }
  static Index rows() { return first_obstacle_row + horizon; }
  static Vector start() { return Vector::Zero(variables()); }
  [[nodiscard]] const hs::Box<Vector>& set() const { return box; }

  static Vector reach() {
    return Vector::NullaryExpr(variables(), [](Index j) { return j % 5 < 3 ? infinity : 1.0; });
  }

  void row_bounds(Vector& lower, Vector& upper) const {
    lower << state, Vector::Zero(3 * horizon), Vector::Constant(horizon, 0.25);
    upper << state, Vector::Zero(3 * horizon), Vector::Constant(horizon, infinity);
  }

  static double evaluate(const Vector& x, Vector& c) {
    c.head<3>() = x.head<3>();
    double total = state_cost(x.data());
    for (Index k = 0; k < horizon; ++k) {
      const double* v = x.data() + 5 * k;
      total += input_cost(v + 3) + state_cost(v + 5);
      c.segment<3>(3 + 3 * k) = Eigen::Vector3d(defects(v).data());
      c[first_obstacle_row + k] = clearance(v + 5);
    }
    return total;
  }

  static Jacobian jacobian_pattern() {
    PatternWriter<Jacobian> pattern(rows(), variables(), 3 + 13 * horizon);
    for (Index j = 0; j < 3; ++j) pattern.add({j});
    for (Index j = 0; j < 5 * horizon; j += 5) {
      pattern.add({j, j + 2, j + 3, j + 5});
      pattern.add({j + 1, j + 2, j + 3, j + 6});
      pattern.add({j + 2, j + 4, j + 7});
    }
    for (Index j = 5; j <= 5 * horizon; j += 5) pattern.add({j, j + 1});
    return pattern.finish();
  }

  static Hessian hessian_pattern() {
    PatternWriter<Hessian> pattern(variables(), variables(), variables() + horizon);
    for (Index j = 0; j < variables(); ++j) {
      j % 5 == 2 && j < 5 * horizon ? pattern.add({j, j + 1}) : pattern.add({j});
    }
    return pattern.finish();
  }

  static void derivatives(const Vector& x, Vector& g, Jacobian& jacobian) {
    double* entry = std::fill_n(jacobian.valuePtr(), 3, 1.0);
    for (Index j = 0; j <= 5 * horizon; j += 5) {
      g.segment<3>(j) << 2 * (x[j] - 3), 2 * (x[j + 1] - 1), 0.2 * x[j + 2];
      if (j == 5 * horizon) break;
      g.segment<2>(j + 3) = 0.2 * x.segment<2>(j + 3);
      const double along = period * std::cos(x[j + 2]), across = period * std::sin(x[j + 2]);
      const std::array stage{-1.0, x[j + 3] * across, -along,  1.0,
                             -1.0, -x[j + 3] * along, -across, 1.0,
                             -1.0, -period,           1.0};
      entry = std::copy(stage.begin(), stage.end(), entry);
    }
    for (Index j = 5; j <= 5 * horizon; j += 5) {
      *entry++ = 2 * (x[j] - 1.5);
      *entry++ = 2 * (x[j + 1] - 0.3);
    }
  }

  static void hessian(const Vector& x, double w, const Vector& y, Hessian& hessian) {
    for (Index k = 0; k <= horizon; ++k) {
      double* h = hessian.valuePtr() + 6 * k;
      h[0] = h[1] = 2 * (w + (k == 0 ? 0 : y[first_obstacle_row + k - 1]));
      h[2] = 0.2 * w;
      if (k == horizon) break;
      const double along = period * std::cos(x[5 * k + 2]),
                   across = period * std::sin(x[5 * k + 2]);
      h[2] += x[5 * k + 3] * (y[3 + 3 * k] * along + y[4 + 3 * k] * across);
      h[3] = y[3 + 3 * k] * across - y[4 + 3 * k] * along;
      h[4] = h[5] = 0.2 * w;
    }
  }

  /// Moves a plan and its multipliers one stage on, repeating the last.
  static void shift(Vector& x, Vector& y) {
    std::copy(x.begin() + 5, x.end(), x.begin());
    std::copy(y.begin() + 3, y.begin() + first_obstacle_row, y.begin());
    std::copy(y.begin() + first_obstacle_row + 1, y.end(), y.begin() + first_obstacle_row);
  }

  /// Where the vehicle is after the plan's first input and a sideways gust.
  static Eigen::Vector3d disturbed(const Vector& plan, int step) {
    return plan.segment<3>(5) + Eigen::Vector3d(0, 0.002 * (1 + std::sin(step)), 0);
  }
};

}  // namespace nonlinear
