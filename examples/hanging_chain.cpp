// A chain of given length hangs between two posts: 100,001 variables, written as small terms. The
// sparse Jacobian and Hessian are automatic, and the exact answer is the catenary cosh(x) −
// cosh(1).

#include <chrono>
#include <hestenes/hestenes.hpp>
#include <iostream>

namespace hs = hestenes;

int main() {
  // Over −1 ≤ x ≤ 1, variable 2k is the height of node k, and 2k + 1 the slope of the next segment.
  constexpr hs::Index segments = 50'000, n = 2 * segments + 1;
  constexpr double width = 2.0 / segments;
  const auto length = [](const auto& slope) {
    using std::sqrt;
    return sqrt(1 + slope * slope);
  };
  const auto energy = [=](const auto& v) { return width * (v[0] + v[2]) / 2 * length(v[1]); };
  const auto rise = [](const auto& v) { return (v[2] - v[0]) / width - v[1]; };
  const auto share = [=](const auto& v) { return width * length(v[0]); };

  Eigen::VectorXd reach = Eigen::VectorXd::Constant(n, hs::infinity);
  reach[0] = reach[n - 1] = 0;  // the posts
  const auto problem =
      hs::minimize(n, hs::sum(segments, hs::window<3>(0, 2), energy))
          .subject_to(hs::equal(hs::each(segments, hs::window<3>(0, 2), rise)))
          .subject_to(hs::equal(hs::sum(segments, hs::window<1>(1, 2), share), 2 * std::sinh(1)))
          .within(hs::Box(-reach, reach));

  const auto parabola = [](hs::Index j) {
    const double x = static_cast<double>(j) * width / 2 - 1;
    return j % 2 == 0 ? x * x - 1 : 2 * x;
  };
  const auto began = std::chrono::steady_clock::now();
  const auto result = hs::solve(problem, Eigen::VectorXd::NullaryExpr(n, parabola));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  double error = 0;
  for (hs::Index k = 0; k <= segments; ++k) {
    const double x = static_cast<double>(k) * width - 1;
    error = std::max(error, std::abs(result.x[2 * k] - std::cosh(x) + std::cosh(1)));
  }
  std::cout << result << "in " << took.count() << " s, at most " << error << " from the catenary\n";
  return result.solved() && error < 1e-5 ? 0 : 1;
}
