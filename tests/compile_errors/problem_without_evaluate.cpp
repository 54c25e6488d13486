// error: a problem needs .Scalar evaluate
#include "hestenes/solve.hpp"
#include "products.hpp"

struct OnlyGradient : Products {
  void evaluate() = delete;
};

int main() { hestenes::solve(OnlyGradient{}, Eigen::VectorXd::Zero(1)); }
