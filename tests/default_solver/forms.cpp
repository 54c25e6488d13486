#include "default_solver/formulas.hpp"
#include "hestenes/problem/by_hand.hpp"
#include "hestenes/problem/terms.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/catch.hpp"

// Each form of problem takes its own way through the choice of method.

namespace default_solver::forms {

TEST_CASE("single precision converges on gradients where the objective is blind") {
  const auto problem = hs::minimize<2, float>([](const auto& x) {
                         return 1e4 + square(x[0] - 1) + square(x[1] - 2);
                       }).subject_to(hs::equal([](const auto& x) { return x.sum(); }, 1));
  const auto result = hs::solve(problem, Eigen::Vector2f::Zero());
  CHECK(result.solved());
  CHECK(distance(result.x, {0, 1}) < 1e-3);
  CHECK(distance(result.multipliers, {2}) < 1e-3);
}

TEST_CASE("a large sparse model written as plain functions stays sparse") {
  constexpr Index n = 20'000;  // a dense Jacobian would take 1.6 GB
  const VectorXd target = VectorXd::NullaryExpr(n, [](Index j) { return j % 2 == 0 ? 1.0 : -1.0; });
  const auto gap = [](const auto& v) { return v[0] - v[1]; };
  const auto problem = hs::minimize(n, [&](const auto& x) {
                         return (x - target).squaredNorm() / 2;
                       }).subject_to(hs::at_most(hs::each(n / 2, hs::window<2>(0, 2), gap), 1));
  const auto result = hs::solve(problem, VectorXd::Zero(n));
  CHECK_SOLVED_AT(result, target / 2);
  CHECK(distance(result.multipliers, VectorXd::Constant(n / 2, 0.5)) < 1e-5);
}

TEST_CASE("a large function with a full Hessian is solved without it") {
  constexpr Index n = 5000;
  const Formula coupled([](const auto* x) {
    auto total = 1 + square(x[0] - 2);
    for (Index j = 1; j < n; ++j) total += square(x[j] - 2);
    return sqrt(total);
  });
  const auto problem = problem_of(cube(n), coupled, {at_most(OF_X(x[0]), 1)});
  const Result result = solve(problem, VectorXd::Zero(n));
  CHECK(result.solved());
  CHECK(std::abs(result.objective - std::sqrt(2)) < 1e-5);
}

TEST_CASE("a product and a projection are enough") {
  const auto product = [](const auto&, const auto& y, auto& out) { out[0] = y[0]; };
  const auto problem =
      hs::minimize<3>([](const auto& x) { return (x - Eigen::Vector3d(1, 0.2, -1)).squaredNorm(); })
          .subject_to(
              hs::at_most(hs::with_product([](const auto& x) { return x[0]; }, product), 0.6))
          .within(hs::Simplex());
  const auto result = hs::solve(problem, Eigen::Vector3d::Zero());
  CHECK_SOLVED_AT(result, {0.6, 0.4, 0});
}

}  // namespace default_solver::forms
