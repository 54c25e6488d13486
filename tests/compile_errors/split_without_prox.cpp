// error: needs prox\(x, step\) and value\(x\)
#include "hestenes/methods/admm/split.hpp"

struct OnlyValue {
  double value(const Eigen::VectorXd& x) const;
};

int main() {
  const hestenes::Split problem(OnlyValue(), hestenes::L1Norm(), hestenes::Identity(2));
}
