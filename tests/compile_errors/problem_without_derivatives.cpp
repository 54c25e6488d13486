// error: a problem needs .derivatives
#include "hestenes/solve.hpp"
#include "products.hpp"

struct OnlyValues : Products {
  void lagrangian_gradient() = delete;
};

int main() { hestenes::solve(OnlyValues{}, Eigen::VectorXd::Zero(1)); }
