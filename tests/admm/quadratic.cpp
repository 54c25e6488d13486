#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/methods/quadratic/quadratic_method.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/masses.hpp"
#include "support/random.hpp"

namespace quadratic_tests {

using namespace hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::distance;
using testing::rejects;
using testing::vector;
using Program = QuadraticProgram<double>;

enum class Route { chosen, admm, plain_admm };

MatrixXd matrix(Index rows, std::initializer_list<double> entries) {
  return vector(entries).reshaped(std::ssize(entries) / rows, rows).transpose();
}

QuadraticResult<double> run(const Program& program, Route route) {
  if (route == Route::chosen) return solve(program);
  return solve(program, VectorXd::Zero(program.variables()),
               Admm({.polish = route == Route::admm}));
}

Route any_route() { return GENERATE(Route::chosen, Route::admm, Route::plain_admm); }

/// A program built around a point and multipliers that meet its first-order conditions.
struct Planted {
  MatrixXd hessian;
  MatrixXd rows;
  VectorXd x;
  VectorXd linear;
  VectorXd lower;
  VectorXd upper;

  Planted(support::Random& random, Index size, Index rank, Index count, double density) {
    const MatrixXd root = random.normal_matrix(size, rank);
    hessian = root * root.transpose();
    rows = random.normal_matrix(count, size);
    for (double& entry : rows.reshaped()) entry *= random.uniform() < density ? 1 : 0;
    x = random.normal_vector(size);
    lower = upper = rows * x;
    VectorXd y = VectorXd::Zero(count);
    for (Index i = 0; i < count; ++i) {
      const Index kind = random.index(6);
      y[i] = kind < 3 ? (kind == 1 ? -1 : 1) * random.uniform() : 0;
      if (kind == 1 || kind > 2) upper[i] += kind == 5 ? infinity : random.uniform();
      if (kind > 1) lower[i] -= kind == 4 ? infinity : random.uniform();
    }
    linear = -hessian * x - rows.transpose() * y;
  }

  [[nodiscard]] Program program() const { return {hessian, linear, rows, lower, upper}; }
  [[nodiscard]] double optimum() const { return x.dot(hessian * x) / 2 + linear.dot(x); }
};

TEST_CASE("P may be whole or either triangle, dense or sparse") {
  const MatrixXd whole = matrix(2, {4, 1, 1, 2});
  const MatrixXd rows = matrix(3, {1, 1, 1, 0, 0, 1});
  const Eigen::SparseMatrix<double> upper = matrix(2, {4, 1, 0, 2}).sparseView();
  const Eigen::SparseMatrix<double, Eigen::RowMajor> by_row = rows.sparseView();
  const VectorXd linear = vector({1, 1});
  const VectorXd low = vector({1, -1e30, 0});
  const VectorXd high = vector({1, 0.7, 0.7});
  const Route route = any_route();
  for (const Program& program :
       {Program(whole, linear, rows, low, high), Program(upper, linear, by_row, low, high),
        Program(upper.transpose(), linear, rows.sparseView(), low, high)}) {
    const auto result = run(program, route);
    CHECK(result.solved());
    CHECK(distance(result.x, {0.3, 0.7}) < 1e-5);
    CHECK(distance(result.multipliers, {-2.9, 0, 0.2}) < 1e-5);
    CHECK(std::abs(result.objective - 1.88) < 1e-5);
  }
}

TEST_CASE("planted programs are solved, whether definite, singular, linear or degenerate") {
  support::Random random(11);
  const Route route = any_route();
  for (int trial = 0; trial < 12; ++trial) {
    const Index size = 2 + random.index(10);
    const Planted planted(random, size, trial % 3 * size / 2, random.index(3 * size),
                          trial % 2 == 0 ? 0.2 : 1);
    const auto result = run(planted.program(), route);
    CHECK(result.status == Status::solved);
    CHECK(std::abs(result.objective - planted.optimum()) <
          1e-4 * (1 + std::abs(planted.optimum())));
  }
}

TEST_CASE("no scaling of a program's objective, rows or variables changes its answer") {
  const Route route = any_route();
  const MatrixXd twice = 2 * MatrixXd::Identity(2, 2);
  for (const double scale : {1e-10, 1e10}) {
    const auto result = run({scale * twice, scale * vector({-6, 2}), matrix(1, {1, 1}),
                             vector({-infinity}), vector({1})},
                            route);
    CHECK(result.solved());
    CHECK(distance(result.x, {2.5, -1.5}) < 1e-5);
    CHECK(distance(result.multipliers / scale, {1}) < 1e-5);
  }
  const auto rows = run({twice, vector({-4, -4}), matrix(2, {1e8, 0, 0, 1e-8}),
                         vector({-infinity, -infinity}), vector({1e8, 1e-8})},
                        route);
  CHECK(rows.solved());
  CHECK(distance(rows.x, {1, 1}) < 1e-5);
  const auto columns = run({matrix(2, {2e-8, 0, 0, 2e8}), vector({-2e-4, -2e4}),
                            matrix(1, {1e-4, 1e4}), vector({1}), vector({1})},
                           route);
  CHECK(columns.solved());
  CHECK(distance(columns.x.cwiseProduct(vector({1e-4, 1e4})), {0.5, 0.5}) < 1e-5);
}

TEST_CASE("redundant, empty and absent rows do no harm") {
  const Route route = any_route();
  const MatrixXd hessian = vector({2, 4, 6}).asDiagonal();
  const VectorXd values = vector({11, 22, 0});
  const auto result = run(
      {hessian, VectorXd::Zero(3), matrix(3, {1, 1, 1, 2, 2, 2, 0, 0, 0}), values, values}, route);
  CHECK(result.solved());
  CHECK(distance(result.x, {6, 3, 2}) < 1e-4);
  const auto free =
      run({hessian, vector({-2, 4, 0}), MatrixXd(0, 3), VectorXd(), VectorXd()}, route);
  CHECK(free.solved());
  CHECK(distance(free.x, {1, -1, 0}) < 1e-5);
}

TEST_CASE("an infeasible program comes with a certificate") {
  const Route route = any_route();
  const auto narrow = run({MatrixXd::Identity(2, 2), VectorXd::Zero(2), matrix(2, {1, 1, 1, 1}),
                           vector({1.001, -infinity}), vector({infinity, 1})},
                          route);
  CHECK(narrow.status == Status::infeasible);
  CHECK(distance(narrow.infeasibility_certificate, {-1, 1}) < 1e-6);
  CHECK(!narrow.rows_at_fault.empty());
  // Its objective also falls without limit.
  CHECK(run({MatrixXd::Zero(2, 2), vector({0, -1}), matrix(2, {1, 0, 1, 0}), vector({1, -1}),
             vector({2, 0})},
            route)
            .status == Status::infeasible);

  support::Random random(13);
  for (int trial = 0; trial < 6; ++trial) {
    Planted planted(random, 6, trial, 9, 0.7);
    planted.upper.head(3) = planted.lower.head(3) = planted.rows.topRows(3) * planted.x;
    planted.rows.row(8) = planted.rows.topRows(3).colwise().sum();
    planted.lower[8] = planted.upper.head(3).sum() + 0.1;
    planted.upper[8] = infinity;
    const auto result = run(planted.program(), route);
    const VectorXd& y = result.infeasibility_certificate;
    CHECK(result.status == Status::infeasible);
    CHECK(max_norm(planted.rows.transpose() * y) < 1e-6);
    const VectorXd bounds = (y.array() > 0).select(planted.upper, planted.lower);
    CHECK((y.array() != 0).select(y.cwiseProduct(bounds), 0).sum() < -1e-3);
  }
}

TEST_CASE("an unbounded program comes with a feasible point and a direction") {
  const Route route = any_route();
  const auto result = run({MatrixXd::Zero(2, 2), vector({-1, -1}), matrix(2, {1, -1, 0, 1}),
                           vector({1, 0}), vector({1, infinity})},
                          route);
  CHECK(result.status == Status::unbounded);
  CHECK(distance(result.unbounded_direction, {1, 1}) < 1e-6);
  CHECK(result.residuals.feasibility <= 1e-6);
  // A slight curvature is a bound.
  const auto far = run(
      {matrix(1, {1e-12}), vector({-1}), matrix(1, {1}), vector({0}), vector({infinity})}, route);
  CHECK(far.status != Status::unbounded);
  CHECK((route != Route::chosen || distance(far.x / 1e12, {1}) < 1e-5));
}

TEST_CASE("a variable in tiny units hides no slope") {
  // In units of 1e8, the second variable minimises ½t² − t.
  const Program program(matrix(2, {1, 0, 0, 1e-16}), vector({-1, -1e-8}), MatrixXd(0, 2),
                        VectorXd(), VectorXd());
  const auto result = solve(program, vector({1, 0}));
  CHECK(result.solved());
  CHECK(std::abs(result.objective + 1) < 1e-6);
}

TEST_CASE("the default hands a slow or nonconvex program to the Newton method") {
  const Program concave(matrix(2, {-2, 0, 0, 2}), vector({-1, -2}), MatrixXd::Identity(2, 2),
                        vector({0, -3}), vector({2, 3}));
  CHECK(run(concave, Route::admm).message.starts_with("ADMM needs a positive semidefinite P"));
  CHECK(distance(solve(concave).x, {2, 1}) < 1e-5);

  // A chain of second differences, which ADMM smooths only slowly.
  constexpr Index size = 120;
  MatrixXd rows = MatrixXd::Zero(size - 2, size);
  for (Index i = 0; i + 2 < size; ++i) rows.row(i).segment(i, 3) << 1, -2, 1;
  const Program convex_fit(MatrixXd::Identity(size, size),
                           -VectorXd::LinSpaced(size, 0, 9).array().sin().matrix(), rows,
                           VectorXd::Zero(size - 2), VectorXd::Constant(size - 2, infinity));
  Solver solver(convex_fit);
  const VectorXd zero = VectorXd::Zero(size);
  bool newton = false;
  CHECK(testing::allocations_in([&] {
          solver.solve(zero,
                       [&](const Progress<double>& now) { newton |= now.metrics[1].value > 0; });
        }) == 0);
  CHECK(newton);
  CHECK(solver.result().solved());
  CHECK(solver.result().x == solve(convex_fit).x);
}

TEST_CASE("updates of a program allocate nothing and leave no stale state") {
  const support::Masses masses(3);
  const auto at = [&](const VectorXd& state) {
    return Program(masses.hessian(), VectorXd::Zero(masses.variables()), masses.rows(),
                   masses.bounds(state, -1), masses.bounds(state, 1));
  };
  const Program first = at(masses.first_state);
  const VectorXd zero = VectorXd::Zero(first.variables());
  Solver solver(first);
  const auto cold = solver.solve(zero);
  CHECK(cold.solved());
  CHECK(solver.solve(cold).iterations == 0);

  const auto move_to = [&](const Program& next, const VectorXd& start) {
    return testing::allocations_in([&] {
      solver.problem().update_quadratic(next.quadratic());
      solver.problem().update_matrix(next.matrix());
      solver.problem().update_linear(next.linear());
      solver.problem().update_bounds(next.lower(), next.upper());
      solver.solve(start);
    });
  };
  CHECK(move_to(at(10 * masses.first_state), zero) == 0);
  CHECK(solver.result().status == Status::infeasible);
  const Program other(3 * first.quadratic(), VectorXd::Ones(first.variables()), 2 * first.matrix(),
                      first.lower(), first.upper());
  CHECK(move_to(other, zero) == 0);
  CHECK(solver.result().x == solve(other).x);
  CHECK(move_to(first, zero) == 0);
  CHECK(solver.result().x == cold.x);

  const Program near = at(1.01 * masses.first_state);
  solver.problem().update_bounds(near.lower(), near.upper());
  CHECK(solver.solve(solver.result()).iterations < cold.iterations);
  CHECK(distance(solver.result().x, solve(near).x) < 1e-6);
}

TEST_CASE("a program refuses misuse, and a refused update changes nothing") {
  const MatrixXd identity = MatrixXd::Identity(2, 2);
  const VectorXd ones = VectorXd::Ones(2);
  CHECK(rejects([&] { Program(matrix(2, {1, 2, 3, 1}), ones, identity, -ones, ones); },
                "symmetric or one triangle"));
  CHECK(rejects([&] { Program(matrix(1, {1, 2}), ones, identity, -ones, ones); },
                "P must be square"));
  CHECK(
      rejects([&] { Program(identity, ones, matrix(2, {1, 2}), -ones, ones); }, "A has 1 columns"));
  CHECK(rejects([&] { Program(identity, ones, matrix(2, {1, infinity, 0, 1}), -ones, ones); },
                "A(0, 1) must be finite"));
  CHECK(rejects([&] { Program(identity, vector({1}), identity, -ones, ones); }, "q has 1"));
  CHECK(rejects([&] { Program(identity, ones, identity, ones, -ones); }, "row 0"));
  Solver solver(Program(identity, ones, identity, -ones / 2, ones));
  CHECK(rejects([&] { solver.problem().update_matrix(matrix(2, {5, 1, 0, 1})); },
                "A(0, 1) lies outside the pattern"));
  CHECK(distance(solver.solve(ones).x, {-0.5, -0.5}) < 1e-6);
  solver.problem() = Program(identity, ones, matrix(2, {5, 1, 0, 1}), -ones, ones);
  CHECK(rejects([&] { solver.solve(ones); }, "pattern of P or A changed"));
}

TEST_CASE("a program works in single precision") {
  support::Random random(17);
  const Planted planted(random, 8, 12, 10, 0.5);
  const QuadraticProgram program(planted.hessian.cast<float>(), planted.linear.cast<float>(),
                                 planted.rows, planted.lower.cast<float>(),
                                 planted.upper.cast<float>());
  const auto result = solve(program);
  CHECK(result.solved());
  CHECK(distance(result.x, planted.x) < 1e-2);
}

}  // namespace quadratic_tests
