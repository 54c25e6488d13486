// error: needs the problem's .derivatives.
#include "hestenes/dual/dynamic_barrier.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "products.hpp"

int main() {
  const hestenes::PrimalDual method{hestenes::Adam(), hestenes::DynamicBarrier()};
  hestenes::solve(Products{}, Eigen::VectorXd::Zero(1), method);
}
