// error: PrimalDual's first argument needs
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"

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

int main() {
  const hestenes::PrimalDual method{hestenes::GradientAscent(), hestenes::Adam()};
  hestenes::solve(Products{}, Eigen::VectorXd::Zero(1), method);
}
