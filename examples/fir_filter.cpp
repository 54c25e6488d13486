// A linear-phase low-pass filter of 41 taps with the least ripple (Chebyshev design). Its response
// is A(ω) = Σ aₖ·cos(kω), and the error must stay within the ripple at every frequency of two
// bands.

#include <iostream>
#include <numbers>

#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"

namespace hs = hestenes;
using std::numbers::pi;

constexpr int terms = 21;  // x holds the coefficients, then the ripple

/// weight·|A(ω) − gain| − ripple
struct Band {
  double from, to, gain, weight;

  template <class X, class W>
  auto operator()(const X& x, const W& frequency) const {
    using std::abs, std::cos;
    auto error = x[0] - gain;
    for (int k = 1; k < terms; ++k) error += x[k] * cos(k * frequency[0]);
    return weight * abs(error) - x[terms];
  }
};

int main() {
  const Band pass{0, 0.4 * pi, 1, 1};
  const Band stop{0.5 * pi, pi, 0, 10};
  const auto problem =
      hs::minimize<terms + 1>([](const auto& x) { return x[terms]; })
          .subject_to(hs::for_all<1>(hs::Box(pass.from, pass.to), pass).named("passband"))
          .subject_to(hs::for_all<1>(hs::Box(stop.from, stop.to), stop).named("stopband"));
  const auto result = hs::solve(problem, Eigen::VectorXd::Zero(terms + 1));
  std::cout << result << "Stopband attenuation " << -20 * std::log10(result.objective / stop.weight)
            << " dB\n";

  // The best filter touches its ripple at terms + 1 frequencies, and exceeds it nowhere.
  double excess = 0;
  for (const Band& band : {pass, stop}) {
    for (const double frequency : Eigen::VectorXd::LinSpaced(10'001, band.from, band.to).eval()) {
      excess = std::max(excess, band(result.x, std::array{frequency}));
    }
  }
  const auto touches =
      result.families[0].worst_cases().size() + result.families[1].worst_cases().size();
  std::cout << touches << " extremal frequencies, largest excess " << excess << '\n';
  return result.solved() && touches == terms + 1 && excess < 1e-6 ? 0 : 1;
}
