// A program whose compile time is measured. It includes only what it uses.

#include <hestenes/dual/optimistic_ascent.hpp>
#include <hestenes/methods/primal_dual/primal_dual.hpp>
#include <hestenes/primal/adam.hpp>
#include <hestenes/problem/builder.hpp>
#include <iostream>

namespace hs = hestenes;

int main() {
  const auto problem = hs::minimize<2>([](const auto& x) {
                         return x.squaredNorm();
                       }).subject_to(hs::equal([](const auto& x) { return x.sum(); }, 1.0));
  const hs::PrimalDual method(hs::Adam({.step = 0.01}),
                              hs::OptimisticAscent({.step = 0.1, .optimism = 1}));
  std::cout << hs::solve(problem, Eigen::Vector2d(0, 0), method);
}
