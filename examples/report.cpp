// Compares four methods on one problem, and writes what they did to an HTML page.
//
//   report [page.html]

#include <hestenes/hestenes.hpp>
#include <iostream>

namespace hs = hestenes;

int main(int argc, char** argv) try {
  // A saddle on a line, within a parabola. Descent-ascent swings around the solution, and optimism
  // damps that.
  const auto problem =
      hs::minimize<2>([](const auto& x) { return (x[0] - 1) * (x[0] - 1) - 0.25 * x[1] * x[1]; })
          .subject_to(hs::equal([](const auto& x) { return x[1] - 0.25 * x[0]; }, 0.5))
          .subject_to(hs::at_most([](const auto& x) { return x[0] * x[0] - x[1]; }, 0.0));
  const Eigen::Vector2d start(-1, 1.5);

  const hs::GradientDescent descent({.step = 0.05});
  const auto with_optimism = [&](double optimism) {
    return hs::PrimalDual(descent, hs::OptimisticAscent({.step = 0.2, .optimism = optimism}));
  };
  const auto comparison = hs::compare(
      problem, start, {.max_iterations = 400}, hs::Named("Newton", hs::NewtonMultipliers()),
      hs::Named("self-tuning", hs::PrimalDual()), hs::Named("PI, ω = 1", with_optimism(1)),
      hs::Named("PI, ω = 3", with_optimism(3)));
  std::cout << comparison;

  const hs::Result<double>& solution = comparison.runs.front().result;
  const std::string path = argc > 1 ? argv[1] : "report.html";
  hs::Report("Four methods on a saddle")
      .add(comparison)
      .add_contours(problem)
      .add_spectrum("PI", hs::Stability(problem, solution), with_optimism)
      .write(path);
  std::cout << "\nOpen " << path << " in a browser.\n";
  return solution.solved() && comparison.runs.back().result.solved() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
