// An optimism that doubles whenever the violation stalls stops x from ringing around the solution.
// It also slows the last digits, which is why it is not the default.
//
//   minimise x²/2  subject to  exp(x) = e

#include <hestenes/hestenes.hpp>
#include <print>

namespace hs = hestenes;
using Number = hs::Vector<double, 1>;

/// How far x rises above the solution 1 after it has first fallen below it.
double rebound(const char* label, double growth) {
  const auto row = [](const auto& x) {
    using std::exp;
    return exp(x[0]) - std::exp(1.0);
  };
  const auto problem = hs::minimize<1>([](const auto& x) {
                         return x[0] * x[0] / 2;
                       }).subject_to(hs::equal(row, 0.0));
  const hs::PrimalDual method(hs::Momentum({.step = 0.01, .momentum = 0.5}),
                              hs::OptimisticAscent({.step = 0.1, .optimism = 1}, hs::Constant(),
                                                   hs::GrowOnStall({.growth = growth})));
  bool fell = false;
  double highest = 0;
  double optimism = 0;
  const auto watch = [&](const hs::Progress<double>& now) {
    fell = fell || now.x[0] < 1;
    if (fell) highest = std::max(highest, now.x[0] - 1);
    optimism = now.metrics[0].value;
  };
  const Number start(2);
  const auto result = hs::solve(problem, {start, Number(0.9 * row(start))}, method, {}, watch);
  std::println("{:<9} rebound {:.4f}, last optimism {:g}, {} iterations", label, highest, optimism,
               result.iterations);
  return result.solved() ? highest : std::nan("");
}

int main() {
  const double fixed = rebound("fixed", 1);
  const double adaptive = rebound("adaptive", 2);
  return fixed > 0.03 && adaptive < 1e-6 ? 0 : 1;
}
