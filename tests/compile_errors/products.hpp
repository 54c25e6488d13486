#pragma once

#include <Eigen/Core>

/// A problem that gives no Jacobian.
struct Products {
  using Scalar = double;
  using Vector = Eigen::VectorXd;

  static int variables() { return 1; }
  static int rows() { return 0; }
  static void row_bounds(Vector& /*lower*/, Vector& /*upper*/) {}
  static double evaluate(const Vector& x, Vector& /*values*/) { return x[0]; }
  static void lagrangian_gradient(const Vector& /*x*/, const Vector& /*y*/, Vector& gradient) {
    gradient.setOnes();
  }
};
