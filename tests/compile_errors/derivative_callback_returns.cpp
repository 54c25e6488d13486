// error: writes to its last argument and returns nothing

#include "hestenes/problem/builder.hpp"
#include "hestenes/problem/by_hand.hpp"

int main() {
  const auto value = [](const auto& x) { return x.squaredNorm(); };
  const auto gradient = [](const auto& x, auto& /*out*/) { return 2 * x; };
  Eigen::Vector2d x(1, 2), out;
  hestenes::minimize<2>(hestenes::with_gradient(value, gradient)).lagrangian_gradient(x, {}, out);
}
