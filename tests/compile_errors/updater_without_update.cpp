// error: second argument needs .update
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "products.hpp"

struct Idle {};

int main() {
  hestenes::solve(Products{}, Eigen::VectorXd::Zero(1),
                  hestenes::PrimalDual(hestenes::Adam(), Idle{}));
}
