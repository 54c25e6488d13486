#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "newton/problems.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace newton_steps {

namespace hs = hestenes;
using namespace hs::testing;
using Newton = hs::Solver<Quadratic, hs::NewtonMultipliers>;

Eigen::VectorXd origin(const Quadratic& problem) {
  return Eigen::VectorXd::Zero(problem.variables());
}

TEST_CASE("every kind of Newton step finds a planted solution and its multipliers") {
  const hs::Index size = GENERATE(8, 24);  // active set, then barrier or predictor-corrector
  const double bend = GENERATE(0.0, 0.1);
  const bool promises = GENERATE(false, true);
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Planted planted = plant(size, size / 2, bend, seed);
    planted.problem.promises = promises;
    Newton solver(planted.problem, {.tolerance = 1e-9});
    const auto& result = solver.solve(origin(planted.problem));
    INFO("size " << size << ", bend " << bend << ", seed " << seed << ": " << result);
    CHECK(result.solved());
    CHECK(result.iterations <= 30);
    CHECK(distance(result.x, planted.x) < 1e-6);
    CHECK(distance(result.multipliers, planted.multipliers) < 1e-5);
  }
}

TEST_CASE("a warm start takes no step, or one to a nearby quadratic program, without allocating") {
  Planted planted = plant(24, 12, 0, 7);
  planted.problem.promises = GENERATE(false, true);
  const Eigen::VectorXd start = origin(planted.problem);
  Newton solver(planted.problem);
  hs::Count again = -1;
  CHECK(allocations_in([&] {
          again = solver.solve(solver.solve(start)).iterations;
          solver.problem().linear.array() += 0.01;
          solver.solve(solver.result());
        }) == 0);
  CHECK(again == 0);
  CHECK(solver.result().solved());
  CHECK(solver.result().iterations == 1);
  CHECK(solver.result().x[0] == planted.x[0]);  // exactly on its bound
}

TEST_CASE("the units of variables, rows and objective leave the answer alone") {
  const hs::Index size = GENERATE(6, 20);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Planted planted = plant(size, size / 2, 0, seed);
    support::Random random(seed);
    const auto powers = [&](hs::Index count) -> Eigen::VectorXd {
      return (std::log(1e10) * random.uniform_vector(count)).array().exp();
    };
    const Eigen::VectorXd units = powers(size), rows = powers(size / 2), weight = powers(1);
    Quadratic& problem = planted.problem;
    problem.curvature = weight[0] * units.asDiagonal() * problem.curvature * units.asDiagonal();
    problem.linear = weight[0] * units.cwiseProduct(problem.linear);
    problem.matrix = rows.asDiagonal() * problem.matrix * units.asDiagonal();
    problem.lower = rows.cwiseProduct(problem.lower);
    problem.upper = rows.cwiseProduct(problem.upper);
    const auto lowest = [&](hs::Index j) { return problem.box.lower(j) / units[j]; };
    problem.box = hs::Box(Eigen::VectorXd::NullaryExpr(size, lowest),
                          Eigen::VectorXd::Constant(size, hs::infinity));
    const auto result = Newton(problem).solve(origin(problem));
    INFO("size " << size << ", seed " << seed << ": " << result);
    CHECK(result.solved());
    CHECK(distance(result.x.cwiseProduct(units), planted.x) < 1e-3);
  }
}

TEST_CASE("a copy of a solver goes on like the original") {
  const Planted planted = plant(24, 12, 0.1, 3);
  Newton solver(planted.problem);
  solver.start(origin(planted.problem));
  solver.step();
  Newton copy = solver;
  CHECK(solver.resume().solved());
  CHECK(distance(copy.resume().x, solver.result().x) == 0);
}

TEST_CASE("contradictory rows and a falling ray get their verdicts at every size") {
  const hs::Index size = GENERATE(6, 24);
  Quadratic problem = plant(size, 4, 0, 5).problem;
  problem.promises = GENERATE(false, true);
  SECTION("infeasible") {
    problem.matrix.row(1) = problem.matrix.row(0);
    problem.upper[1] = problem.lower[0] - 0.01;
    const auto result = Newton(problem).solve(origin(problem));
    CHECK(result.status == hs::Status::infeasible);
    CHECK(result.residuals.violation < 0.011);
  }
  SECTION("unbounded") {
    problem.curvature.row(1).setZero();
    problem.curvature.col(1).setZero();
    problem.matrix.col(1).setZero();
    problem.linear[1] = -1;
    CHECK(Newton(problem).solve(origin(problem)).status == hs::Status::unbounded);
  }
}

/// xᵀHx/2 + qᵀx on a box, without rows.
Quadratic boxed(const Eigen::MatrixXd& curvature, const Eigen::VectorXd& linear, double lower,
                double upper) {
  const Eigen::VectorXd ones = Eigen::VectorXd::Ones(linear.size());
  return {curvature, linear, Eigen::MatrixXd(0, linear.size()),
          {},        {},     hs::Box(lower * ones, upper * ones)};
}

TEST_CASE("a cold start on a saddle in a corner is left") {
  const Quadratic problem =
      boxed((Eigen::MatrixXd(2, 2) << 0, -1, -1, 0).finished(), vector({0, 0}), 0, 1);
  const auto result = Newton(problem).solve(origin(problem));
  CHECK(result.solved());
  CHECK(distance(result.x, {1, 1}) < 1e-5);
}

TEST_CASE("a second run returns the lower of two minima") {
  // −x²/2 + x/1000 on [0, 1] has a shallow minimum at the start, and its lowest at 1.
  const Quadratic problem = boxed(-Eigen::MatrixXd::Ones(1, 1), vector({1e-3}), 0, 1);
  CHECK(distance(Newton(problem).solve(origin(problem)).x, {0}) == 0);
  const auto result = Newton(problem, hs::NewtonMultipliers{2}).solve(origin(problem));
  CHECK(result.solved());
  CHECK(distance(result.x, {1}) < 1e-5);
  CHECK(rejects([&] { Newton(problem, hs::NewtonMultipliers{0}); }, "runs"));
}

}  // namespace newton_steps
