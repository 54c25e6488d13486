#pragma once

#include <Eigen/Eigenvalues>
#include <complex>

#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/observe/iteration_matrix.hpp"

namespace hestenes {

/// The eigenvalues of one iteration at a solution. Near it, errors shrink by `radius` a step.
struct Spectrum {
  std::vector<std::complex<double>> eigenvalues;  ///< largest magnitude first
  double radius = 0;

  [[nodiscard]] bool stable() const { return radius < 1 - 1e-12; }

  /// No mode spirals.
  [[nodiscard]] bool real() const {
    return none([](std::complex<double> z) { return std::abs(z.imag()) > 1e-6; });
  }

  /// No mode spirals or changes its sign at every step.
  [[nodiscard]] bool monotone() const {
    return real() && none([](std::complex<double> z) { return z.real() < 0; });
  }

 private:
  /// Modes that are gone after one step do not count: rounding scatters a repeated 0.
  template <class Test>
  [[nodiscard]] bool none(Test test) const {
    return std::none_of(eigenvalues.begin(), eigenvalues.end(),
                        [&](std::complex<double> z) { return std::abs(z) > 1e-4 && test(z); });
  }
};

/// The gains that are tried, evenly spaced in the logarithm. A range between two of them is missed.
struct GainSearch {
  double lowest = 1e-3;
  double highest = 1e4;
  int samples = 200;
};

/// Each list holds disjoint ranges, in rising order. An end at the search's limit may go further.
struct GainRanges {
  std::vector<Interval> stable;
  std::vector<Interval> real;      ///< stable, and no mode spirals
  std::vector<Interval> monotone;  ///< real, and no mode alternates either
};

/// How single-loop methods behave near one solution, whose active rows and bounds are taken to stay
/// active. It runs the method's own policies, so it also serves those of a user.
template <Real Number = double>
class Stability {
 public:
  /// `solution` is a result, or `{x, multipliers}`.
  template <Problem P>
  Stability(P&& problem, const Start<ScalarOf<P>>& solution)
      : model_(detail::Linearizer<P&>(problem, solution).template run<Number>()) {
    static_assert(BoxLike<SetOf<P>>,
                  "a stability analysis takes no set but a box: state the set as constraint rows");
  }

  template <PrimalOptimizer<Number> Optimizer, DualUpdater<Number> Updater>
  [[nodiscard]] Spectrum spectrum(const PrimalDual<Optimizer, Updater>& method) const {
    return spectrum_of(detail::iteration_matrix(model_, method.optimizer(), method.updater()));
  }

  /// `make(gain)` returns the method with that optimism or penalty, or any other number to vary.
  template <std::invocable<double> Make>
  [[nodiscard]] GainRanges ranges(Make make, GainSearch search = {}) const {
    require_positive("lowest", search.lowest);
    require(search.lowest < search.highest && search.highest < infinity,
            "highest must be finite and above lowest, but is ", search.highest);
    require(search.samples >= 2, "samples must be at least 2, but is ", search.samples);
    // How many of stable, real and monotone hold, in that order.
    const auto grade = [&](double gain) {
      const Spectrum found = spectrum(make(gain));
      return found.stable() ? 1 + int{found.real()} + int{found.monotone()} : 0;
    };
    GainRanges ranges;
    const std::array lists{&ranges.stable, &ranges.real, &ranges.monotone};
    double last_gain = search.lowest;
    int last_grade = 0;
    for (int sample = 0; sample < search.samples; ++sample) {
      const double gain =
          search.lowest * std::pow(search.highest / search.lowest, sample / (search.samples - 1.0));
      const int now = grade(gain);
      for (int level = std::min(now, last_grade); level < std::max(now, last_grade); ++level) {
        const auto holds = [&](double middle) { return grade(middle) > level; };
        auto& list = *lists.at(static_cast<std::size_t>(level));
        if (now > level) {
          list.push_back({edge(gain, last_gain, holds), search.highest});
        } else {
          list.back().upper = edge(last_gain, gain, holds);
        }
      }
      last_gain = gain;
      last_grade = now;
    }
    return ranges;
  }

 private:
  template <class Test>
  static double edge(double inside, double outside, Test holds) {
    while (std::abs(inside - outside) > 1e-8 * inside) {
      const double middle = (inside + outside) / 2;
      (holds(middle) ? inside : outside) = middle;
    }
    return inside;
  }

  static Spectrum spectrum_of(const Matrix<Number>& matrix) {
    Spectrum found;
    if (matrix.size() == 0) return found;
    require(all_finite(matrix), "the method's steps are so large that one iteration overflows");
    const Eigen::EigenSolver<Matrix<Number>> solver(matrix, false);
    if (solver.info() != Eigen::Success) {
      throw std::runtime_error("hestenes: the eigenvalues of the iteration did not converge");
    }
    found.eigenvalues.assign(solver.eigenvalues().begin(), solver.eigenvalues().end());
    std::sort(found.eigenvalues.begin(), found.eigenvalues.end(),
              [](auto first, auto second) { return std::norm(first) > std::norm(second); });
    found.radius = std::abs(found.eigenvalues.front());
    return found;
  }

  detail::Linearization<Number> model_;
};

}  // namespace hestenes
