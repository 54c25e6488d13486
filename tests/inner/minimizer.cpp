#include "hestenes/inner/minimizer.hpp"

#include <functional>

#include "hestenes/inner/conjugate_gradient.hpp"
#include "hestenes/inner/truncated_newton.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/primal/momentum.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/box.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace hestenes::testing::minimizer {

using Eigen::VectorXd;
using Function = std::function<double(const VectorXd&, VectorXd&)>;

struct AnySet {
  void project(View<double> x) const { projection(x); }
  std::function<void(View<double>)> projection;
};

template <class S>
AnySet any(S set) {
  return {[set](View<double> x) { set.project(x); }};
}

double rosenbrock(const VectorXd& x, VectorXd& gradient) {
  const double bend = x[1] - x[0] * x[0];
  gradient << -400 * x[0] * bend - 2 * (1 - x[0]), 200 * bend;
  return 100 * bend * bend + (1 - x[0]) * (1 - x[0]);
}

/// 10⁴ + ½ Σ weightsᵢ(xᵢ − targetᵢ)²: the constant hides the last digits of the value.
Function bowl(const VectorXd& weights, const VectorXd& target) {
  return [=](const VectorXd& x, VectorXd& gradient) {
    gradient = weights.cwiseProduct(x - target);
    return 1e4 + gradient.dot(x - target) / 2;
  };
}

TEMPLATE_TEST_CASE("An inner solver finds the weighted projection on every set", "", Lbfgs,
                   ConjugateGradient, TruncatedNewton, GradientDescent<>, Momentum<>, Adam<>) {
  support::Random random(GENERATE(1, 2));
  const VectorXd weights = random.uniform_vector(8, 1, 30);
  const VectorXd target = random.normal_vector(8);
  const Function function = bowl(weights, target);
  Minimizer<double, TestType> minimizer(8);
  const auto check = [&](const auto& set, const auto& exact) {
    VectorXd expected = target;
    exact.project(expected, weights);
    VectorXd x = VectorXd::Ones(8);
    Status status = Status::running;
    minimizer.reset();
    CHECK(allocations_in(
              [&] { status = minimizer.minimize(function, x, 1e-6, 10'000, set).status; }) == 0);
    CHECK(status == Status::solved);
    CHECK(distance(x, expected) < 1e-5);
  };
  check(Box(-0.5, 0.5), Box(-0.5, 0.5));
  check(any(Ball(1.0)), Ball(1.0));
  check(any(Simplex()), Simplex());
}

TEMPLATE_TEST_CASE("A line-search solver follows a curved valley", "", Lbfgs, ConjugateGradient,
                   TruncatedNewton) {
  Minimizer<double, TestType> minimizer(2);
  const Function function = rosenbrock;
  VectorXd x = vector({-1.2, 1});
  const auto free = minimizer.minimize(function, x, 1e-9, 100, Box(-infinity, infinity));
  CHECK(free.status == Status::solved);
  CHECK(distance(x, {1, 1}) < 1e-7);
  CHECK(minimizer.minimize(function, x, 1e-9, 100, Box(-2.0, 0.5)).status == Status::solved);
  CHECK(distance(x, {0.5, 0.25}) < 1e-9);
}

TEST_CASE("Curvature carries over to the next function") {
  const VectorXd weights = VectorXd::LinSpaced(10, 0, 8).array().exp();
  Minimizer<double> minimizer(10);
  VectorXd x = VectorXd::Zero(10);
  const auto first = minimizer.minimize(bowl(weights, VectorXd::Ones(10)), x, 1e-9);
  const auto second = minimizer.minimize(bowl(weights, VectorXd::Constant(10, 2)), x, 1e-9);
  CHECK(second.status == Status::solved);
  CHECK(second.steps < first.steps);
}

TEST_CASE("A minimizer says why it failed") {
  Minimizer<double> minimizer(2);
  VectorXd x = vector({-1.2, 1});
  const Function undefined = [](const VectorXd&, VectorXd&) { return std::nan(""); };
  CHECK(minimizer.minimize(undefined, x, 1e-6).status == Status::evaluation_error);
  CHECK(minimizer.minimize(Function(rosenbrock), x, 1e-6, 3).status == Status::iteration_limit);
  const Function uphill = [](const VectorXd& at, VectorXd& gradient) {
    gradient = -at;
    return at.squaredNorm() / 2;
  };
  const VectorXd before = x;
  CHECK(minimizer.minimize(uphill, x, 1e-6, 100).status != Status::solved);
  CHECK(distance(x, before) < 1e-6);
  VectorXd longer = VectorXd::Zero(3);
  CHECK(rejects([&] { minimizer.minimize(uphill, longer, 1e-6); }, "x has 3"));
}

TEST_CASE("The two-loop recursion equals the BFGS updates of its latest pairs") {
  support::Random random(3);
  const Eigen::MatrixXd steps = random.normal_matrix(5, 4);
  const Eigen::MatrixXd changes = VectorXd::LinSpaced(5, 1, 9).asDiagonal() * steps;
  LbfgsMemory<double> memory(5, 3);
  for (int k = 0; k < 4; ++k) CHECK(memory.push(steps.col(k), changes.col(k)));
  CHECK_FALSE(memory.push(steps.col(0), -changes.col(0)));
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(5, 5);
  Eigen::MatrixXd inverse =
      identity * steps.col(3).dot(changes.col(3)) / changes.col(3).squaredNorm();
  for (int k = 1; k < 4; ++k) {
    const VectorXd scaled = steps.col(k) / steps.col(k).dot(changes.col(k));
    const Eigen::MatrixXd left = identity - scaled * changes.col(k).transpose();
    inverse = left * inverse * left.transpose() + scaled * steps.col(k).transpose();
  }
  VectorXd v = random.normal_vector(5);
  const VectorXd expected = inverse * v;
  memory.apply(v);
  CHECK(distance(v, expected) < 1e-13);
}

}  // namespace hestenes::testing::minimizer
