#include <hestenes/hestenes.hpp>
#include <iostream>

namespace hs = hestenes;

int main() {
  const auto problem = hs::minimize<2>([](const auto& x) {
                         return x.squaredNorm();
                       }).subject_to(hs::at_least([](const auto& x) { return x.sum(); }, 2.0));
  const auto result = hs::solve(problem, Eigen::Vector2d(3, 0));
  std::cout << result;
  return result.solved() && std::abs(result.objective - 2) < 1e-5 ? 0 : 1;
}
