// PI control of the multiplier and the augmented Lagrangian are one method on equalities: with
// optimism = penalty, and a shifted first multiplier, they visit the same points.
//
//   minimise x²/2  subject to  exp(x) = e

#include <hestenes/hestenes.hpp>
#include <print>

namespace hs = hestenes;
using Number = hs::Vector<double, 1>;

int main() {
  const auto growth = [](const auto& x) {
    using std::exp;
    return exp(x[0]);
  };
  const auto problem = hs::minimize<1>([](const auto& x) {
                         return x[0] * x[0] / 2;
                       }).subject_to(hs::equal(growth, std::exp(1.0)));
  const Number start(2);
  const double step = 0.1;
  const double gain = 1;
  const hs::Momentum momentum({.step = 0.01, .momentum = 0.5});

  hs::Solver penalised(
      problem, hs::PrimalDual(momentum, hs::AugmentedLagrangian({.step = step, .penalty = gain})));
  hs::Solver controlled(
      problem, hs::PrimalDual(momentum, hs::OptimisticAscent({.step = step, .optimism = gain})));
  penalised.start(start);
  controlled.start({start, Number((gain - step) * (growth(start) - std::exp(1.0)))});

  std::puts("step   augmented Lagrangian   PI control");
  double gap = 0;
  for (bool more = true; more;) {
    more = penalised.step();
    more = controlled.step() && more;
    const auto first = penalised.progress();
    const auto second = controlled.progress();
    gap = std::max(gap, std::abs(first.x[0] - second.x[0]));
    if (first.iteration <= 3 || first.iteration % 20 == 0) {
      std::println("{:4}   {:20.15f}   {:.15f}", first.iteration, first.x[0], second.x[0]);
    }
  }
  std::println("The paths differ by at most {:.1e}.", gap);
  return gap < 1e-12 && penalised.resume().solved() && controlled.resume().solved() ? 0 : 1;
}
