// The Lagrangian of this problem is concave across its constraint, so plain descent-ascent leaves
// the solution (1, 0) at any step size. The stability analysis says how much optimism holds it.
//
//   minimise (x₁² − x₀²)/2  subject to  x₀ = 1

#include <hestenes/hestenes.hpp>
#include <iostream>

namespace hs = hestenes;

int main() {
  const auto problem = hs::minimize<2>([](const auto& x) {
                         return (x[1] * x[1] - x[0] * x[0]) / 2;
                       }).subject_to(hs::equal([](const auto& x) { return x[0]; }, 1.0));
  const Eigen::Vector2d start(0, 1);
  const hs::GradientDescent descent({.step = 0.1});
  const auto with_optimism = [&](double optimism) {
    return hs::PrimalDual(descent, hs::OptimisticAscent({.step = 0.1, .optimism = optimism}));
  };

  const auto plain =
      hs::solve(problem, start, hs::PrimalDual(descent, hs::GradientAscent({.step = 0.1})));
  const auto controlled = hs::solve(problem, start, with_optimism(3));
  std::cout << "Descent-ascent: " << plain << "\nPI control: " << controlled;
  if (plain.status != hs::Status::diverged || !controlled.solved()) return 1;

  const hs::Stability analysis(problem, controlled);
  const hs::GainRanges ranges = analysis.ranges(with_optimism);
  std::cout << "\nErrors change by " << analysis.spectrum(with_optimism(0)).radius
            << " a step without optimism, and by " << analysis.spectrum(with_optimism(3)).radius
            << " with optimism 3.\nStable from " << ranges.stable.at(0).lower << " to "
            << ranges.stable.at(0).upper << ", without spiralling from " << ranges.real.at(0).lower
            << ".\n";
  return std::abs(ranges.real.at(0).lower - 2.9) < 1e-4 ? 0 : 1;
}
