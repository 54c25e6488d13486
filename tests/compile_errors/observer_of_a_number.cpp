// error: an observer takes
#include "hestenes/solve.hpp"
#include "products.hpp"

int main() {
  hestenes::solve(Products{}, Eigen::VectorXd::Zero(1), {}, [](double /*objective*/) {});
}
