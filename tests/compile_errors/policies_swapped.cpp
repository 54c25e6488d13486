// error: PrimalDual's first argument needs
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "products.hpp"

int main() {
  const hestenes::PrimalDual method{hestenes::GradientAscent(), hestenes::Adam()};
  hestenes::solve(Products{}, Eigen::VectorXd::Zero(1), method);
}
