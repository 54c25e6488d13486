// Hock-Schittkowski problem 71: an equality, an inequality and bounds, with nothing to tune.

#include <hestenes/solve.hpp>
#include <iostream>

namespace hs = hestenes;

int main() {
  const auto problem =
      hs::minimize<4>([](const auto& x) { return x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2]; })
          .subject_to(hs::equal([](const auto& x) { return x.squaredNorm(); }, 40.0))
          .subject_to(hs::at_least([](const auto& x) { return x.prod(); }, 25.0))
          .within(hs::Box(1.0, 5.0));

  const auto result = hs::solve(problem, Eigen::Vector4d(1, 5, 5, 1));
  std::cout << result;
  return result.solved() && std::abs(result.objective - 17.0140173) < 1e-5 ? 0 : 1;
}
