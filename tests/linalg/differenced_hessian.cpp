#include "hestenes/problem/differenced_hessian.hpp"

#include "hestenes/sets/box.hpp"
#include "linalg/saddle_matrices.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace hestenes::testing::differenced {

using Eigen::VectorXd;

/// f = ½xᵀAx + Σ x^2.5, which is NaN below 0, under the rows cᵢ = x₂ᵢ·x₂ᵢ₊₁ for i < 3.
struct Coupled {
  using Scalar = double;

  explicit Coupled(const Saddle& saddle)
      : lower(saddle.lower()),
        last(lower.rows()),
        box(VectorXd::Zero(last.size()), VectorXd::Constant(last.size(), 2)) {}

  [[nodiscard]] Index variables() const { return lower.rows(); }
  static Index rows() { return 3; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& upper) { upper.setOnes(); }
  [[nodiscard]] const auto& set() const { return box; }

  /// The objective's value plays no part in these tests.
  double evaluate(const VectorXd& x, VectorXd& c) {
    ++calls;
    last = x;
    box.project(last);
    strayed |= last != x;
    for (Index i = 0; i < 3; ++i) c[i] = x[2 * i] * x[2 * i + 1];
    return 0;
  }

  [[nodiscard]] SparseJacobian<double> jacobian_pattern() const {
    SparseJacobian<double> pattern(3, variables());
    for (int j = 0; j < 6; ++j) pattern.insert(j / 2, j) = 0;
    return pattern;
  }

  void derivatives(const VectorXd& x, VectorXd& gradient, SparseJacobian<double>& jacobian) {
    strayed |= last != x;
    gradient.noalias() = lower.selfadjointView<Eigen::Lower>() * x;
    gradient.array() += 2.5 * x.array() * x.array().sqrt();
    for (int j = 0; j < 6; ++j) jacobian.valuePtr()[j] = x[j ^ 1];
  }

  [[nodiscard]] SparseMatrix<double> exact(const VectorXd& x, double weight,
                                           const VectorXd& y) const {
    SparseMatrix<double> hessian = weight * lower;
    for (Index j = 0; j < x.size(); ++j) hessian.coeffRef(j, j) += weight * 3.75 * std::sqrt(x[j]);
    for (Index i = 0; i < 3; ++i) hessian.coeffRef(2 * i + 1, 2 * i) += y[i];
    return hessian;
  }

  SparseMatrix<double> lower;
  VectorXd last;
  Box<VectorXd> box;
  long calls = 0;
  bool strayed = false;
};

void check_hessian(const Saddle& saddle, long most_for_pattern, int most_for_hessian) {
  Coupled problem(saddle);
  DifferencedHessian wrapped(problem);
  VectorXd x = VectorXd::LinSpaced(problem.variables(), 0.1, 2);
  REQUIRE(wrapped.discover(x));
  CHECK(problem.calls <= most_for_pattern);
  CHECK(wrapped.calls_per_hessian() <= most_for_hessian);
  SparseMatrix<double> hessian = wrapped.hessian_pattern();
  const VectorXd y = vector({1, -2, 3});
  // The second Hessian may reuse the first; the third may not.
  for (const double middle : {1.0, 1.0, 1.5}) {
    x[4] = middle;
    CHECK(allocations_in([&] { wrapped.hessian(x, 0.5, y, hessian); }) == 0);
    const SparseMatrix<double> error = hessian - problem.exact(x, 0.5, y);
    CHECK(max_norm(stored_values(error)) < 1e-4);
    CHECK(problem.last == x);
  }
  CHECK_FALSE(problem.strayed);
}

TEST_CASE("A differenced Hessian is right, in far fewer calls than variables") {
  check_hessian(random_saddle(5, 3, 2), 0, 8);
  check_hessian(Saddle(3000, 0), 25, 2);
  check_hessian(banded_saddle(1500, 2), 150, 8);
  check_hessian(banded_saddle(1000, 2, 2), 200, 10);
  check_hessian(grid_saddle(30, 2), 200, 15);
  check_hessian(random_saddle(2000, 0, 2), 300, 20);
  for (int n = 17; n < 90; n += 4) check_hessian(random_saddle(n, 0, 1 + n % 7, n), 3L * n, n);
}

TEST_CASE("A dense Hessian is refused within a few calls") {
  Coupled problem(full_rows_saddle(210, 210));
  DifferencedHessian wrapped(problem);
  CHECK_FALSE(wrapped.discover(VectorXd::Ones(420)));
  CHECK_FALSE(wrapped.hessian_is_cheap());
  CHECK(problem.calls <= 10);
  CHECK(rejects([&] { return wrapped.hessian_pattern(); }, "discover"));
}

TEST_CASE("Differences keep to the budget and leave fixed variables alone") {
  Coupled problem(banded_saddle(GENERATE(5, 50), 2));
  const Index n = problem.variables();
  VectorXd lowest = VectorXd::Zero(n);
  lowest[2] = 2;
  problem.box = Box(lowest, VectorXd::Constant(n, 2));
  DifferencedHessian wrapped(problem);
  Budget budget;
  budget.restart({.max_evaluations = 3});
  CHECK(wrapped.discover(lowest, budget) == (n <= 16));
  CHECK(problem.calls <= 3);
  REQUIRE(wrapped.discover(lowest));
  SparseMatrix<double> hessian = wrapped.hessian_pattern();
  wrapped.hessian(lowest, 1, vector({1, 1, 1}), hessian);
  CHECK(all_finite(stored_values(hessian)));
  problem.calls = 0;
  budget.restart({.max_evaluations = 1});
  wrapped.hessian(lowest, 2, vector({1, 1, 1}), hessian, budget);
  CHECK(problem.calls == 1);
  CHECK_FALSE(all_finite(stored_values(hessian)));
  CHECK_FALSE(problem.strayed);
}

}  // namespace hestenes::testing::differenced
