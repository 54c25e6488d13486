#include "hestenes/problem/certifier.hpp"
#include "hestenes/problem/evaluator.hpp"
#include "newton/problems.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace stopping_test {

namespace hs = hestenes;
using namespace hs::testing;

bool passes(Quadratic problem, const Eigen::VectorXd& point, const Eigen::VectorXd& estimate) {
  hs::Evaluator<Quadratic> evaluator(std::move(problem));
  Eigen::VectorXd x, multipliers, values(evaluator.rows());
  evaluator.begin({point, estimate}, x, multipliers);
  Eigen::VectorXd gradient = x, scratch = x;
  auto jacobian = evaluator.make_jacobian();
  double objective = 0;
  REQUIRE(
      (evaluator.evaluate(x, objective, values) && evaluator.derivatives(x, gradient, jacobian)));
  return hs::Certifier(evaluator)
      .check(evaluator, {x, objective, multipliers, values}, gradient, jacobian, scratch, 1e-6)
      .within(1e-6);
}

TEST_CASE("no scaling of the objective or of a row changes the verdict on a point") {
  const double objective_scale = GENERATE(1e-10, 1.0, 1e10);
  const double row_scale = GENERATE(1e-10, 1.0, 1e8);
  // Minimise ((x − 3)² + y²)/2 subject to x ≤ 1: the solution is (1, 0), with the multiplier 2.
  const Quadratic problem{objective_scale * Eigen::MatrixXd::Identity(2, 2),
                          objective_scale * vector({-3, 0}),
                          row_scale * vector({1, 0}).transpose(),
                          vector({-hs::infinity}),
                          vector({row_scale}),
                          hs::Box(vector({-9, -9}), vector({9, 9}))};
  const auto verdict = [&](double x, double y, double multiplier) {
    return passes(problem, vector({x, y}), vector({multiplier * objective_scale / row_scale}));
  };
  CHECK(verdict(1, 0, 2));
  CHECK(verdict(1 - 1e-9, 1e-9, 2));
  CHECK_FALSE(verdict(1, 1e-3, 2));       // not stationary
  CHECK_FALSE(verdict(1.001, 0, 1.999));  // stationary, but infeasible
  CHECK_FALSE(verdict(0.5, 0, 2.5));      // stationary and feasible, but the row is loose
}

TEST_CASE("a small gradient at a minimum is not taken for a small objective") {
  const Quadratic problem{
      Eigen::MatrixXd::Identity(2, 2),         vector({0, 0}), Eigen::MatrixXd(0, 2), {}, {},
      hs::Box(vector({0, -9}), vector({9, 9}))};
  CHECK(passes(problem, vector({0, 1e-8}), {}));
  CHECK_FALSE(passes(problem, vector({0, 1e-4}), {}));
}

}  // namespace stopping_test
