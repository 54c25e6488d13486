#include "problems.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace size_tests {

using namespace hestenes;
using namespace hestenes::testing;

/// minimise 1e4 + weight·‖x − (1, 2)‖² subject to x₀ + x₁ = 1, in float and of fixed size.
struct Single {
  using Scalar = float;
  using Row = Vector<float, 1>;
  static constexpr int fixed_variables = 2;
  static constexpr int fixed_rows = 1;

  static Index variables() { return 2; }
  static Index rows() { return 1; }
  static void row_bounds(Row& lower, Row& upper) { lower[0] = upper[0] = 1; }

  float evaluate(const Eigen::Vector2f& x, Row& values) const {
    values[0] = x.sum();
    return 1e4F + weight * (x - Eigen::Vector2f(1, 2)).squaredNorm();
  }

  void derivatives(const Eigen::Vector2f& x, Eigen::Vector2f& gradient,
                   DenseJacobian<float, 1, 2>& jacobian) const {
    gradient = 2 * weight * (x - Eigen::Vector2f(1, 2));
    jacobian.setOnes();
  }

  float weight = 1;
};

TEST_CASE("float converges where the objective's value is blind") {
  const auto check = [](const auto& method) {
    Solver solver(Single{}, method);
    CHECK(allocations_in([&] { solver.solve(Eigen::Vector2f(0, 0)); }) == 0);
    CHECK(solver.result().solved());
    CHECK(distance(solver.result().x, {0, 1}) < 5e-4);
    CHECK(distance(solver.result().multipliers, {2}) < 1e-3);
  };
  check(pi(1));
  check(PrimalDual());
}

TEST_CASE("a float multiplier that rounding freezes ends the run as stalled") {
  // At the multiplier 4096 the violation is 0.01, and 4096 + 0.01·0.01 is 4096.
  Solver solver(Single{4096 / 1.99F}, pi(0, 1e-4, 0.01));
  const auto& result = solver.solve({Eigen::Vector2f(0, 1.1F), Single::Row(4096)});
  CHECK(result.status == Status::stalled);
  CHECK(std::abs(result.residuals.violation - 0.01) < 1e-4);
  CHECK(result.iterations < 2000);
}

/// minimise ½‖x − (1, −1, 1, …)‖² subject to x₂ₖ − x₂ₖ₊₁ ≤ 1.
struct Pairs {
  using Scalar = double;

  [[nodiscard]] Index variables() const { return target.size(); }
  [[nodiscard]] Index rows() const { return target.size() / 2; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& upper) { upper.setOnes(); }

  double evaluate(const VectorXd& x, VectorXd& values) const {
    for (Index k = 0; k < rows(); ++k) values[k] = x[2 * k] - x[2 * k + 1];
    return (x - target).squaredNorm() / 2;
  }

  [[nodiscard]] SparseJacobian<double> jacobian_pattern() const {
    SparseJacobian<double> pattern(rows(), variables());
    pattern.reserve(Eigen::VectorXi::Constant(rows(), 2));
    for (Index j = 0; j < variables(); ++j) pattern.insert(j / 2, j) = 0;
    return pattern;
  }

  void derivatives(const VectorXd& x, VectorXd& gradient, SparseJacobian<double>& jacobian) const {
    gradient = x - target;
    stored_values(jacobian) = target;
  }

  VectorXd target;
};

TEST_CASE("a sparse problem stays sparse") {
  // Its dense Jacobian would take 1.6 GB.
  const Pairs problem{vector({1, -1}).replicate(10'000, 1)};
  const auto result = solve(problem, VectorXd::Zero(20'000), alm(0.25, 0.75, 0.25));
  CHECK(result.solved());
  CHECK(distance(result.x, problem.target / 2) < 1e-5);
  CHECK(distance(result.multipliers, VectorXd::Constant(10'000, 0.5)) < 1e-5);
}

}  // namespace size_tests
