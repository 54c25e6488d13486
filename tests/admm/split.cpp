#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/box.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "terms.hpp"

namespace split_tests {

using namespace hestenes;
using admm_terms::AnyMap;
using admm_terms::Smooth;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::distance;
using testing::rejects;
using testing::vector;

const VectorXd origin = VectorXd::Zero(3);

/// s·(½‖x − (3, −0.5, −2)‖² + ‖z‖₁) with x = z, whose solution is (2, 0, −1).
Split<AnyMap, AnyMap> shrinkage(double scale = 1) {
  return {SquaredDistance(vector({3, -0.5, -2}), scale), L1Norm(scale), Identity(3)};
}

/// Temporaries and constants share one instantiation of the solver.
template <class P>
auto run(const P& problem, const VectorXd& start, const Options& options = {}) {
  return solve(problem, start, options);
}

/// How far w is from the lasso's optimality conditions.
double lasso_error(const MatrixXd& design, const VectorXd& target, double weight,
                   const VectorXd& w) {
  const Eigen::ArrayXd slope = design.transpose() * (design * w - target);
  return (w.array() == 0)
      .select(slope.abs() - weight, (slope + weight * w.array().sign()).abs())
      .maxCoeff();
}

TEST_CASE("ADMM gives the solution and the unscaled multipliers at any scale of the objective") {
  const double scale = GENERATE(1e-10, 1.0, 1e10);
  const auto problem = shrinkage(scale);
  const auto result = solve(problem, origin);
  CHECK(result.solved());
  CHECK(distance(result.x, {2, 0, -1}) < 1e-5);
  CHECK(distance(result.z, {2, 0, -1}) < 1e-5);
  CHECK(result.z[1] == 0);
  CHECK(distance(result.multipliers / scale, {1, -0.5, -1}) < 1e-5);
  CHECK(std::abs(result.objective / scale - 4.125) < 1e-5);
}

TEST_CASE("ADMM follows the textbook's relaxed recurrence") {
  const auto problem = shrinkage();
  constexpr double penalty = 2;
  constexpr double relaxation = 1.5;
  Solver<const Split<AnyMap, AnyMap>&, Admm<>> solver(
      problem,
      Admm({.penalty = penalty, .adaptive = false, .relaxation = relaxation, .memory = 0}));
  solver.start(origin);
  Eigen::Array3d z(0, 0, 0);
  Eigen::Array3d u(0, 0, 0);
  for (int k = 0; k < 5; ++k) {
    const Eigen::Array3d x = (Eigen::Array3d(3, -0.5, -2) + penalty * (z - u)) / (1 + penalty);
    solver.step();
    CHECK(distance(solver.progress().x, x.matrix()) < 1e-14);
    CHECK(distance(solver.progress().multipliers, penalty * u.matrix()) < 1e-14);
    const Eigen::Array3d v = relaxation * x + (1 - relaxation) * z + u;
    z = v.sign() * (v.abs() - 1 / penalty).max(0);
    u = v - z;
  }
}

TEST_CASE("a change of the penalty leaves a solution where it is") {
  const auto tenfold = [](Count iteration) { return iteration < 2 ? 1.0 : 10.0; };
  auto stepper = Admm({.penalty = 1}, tenfold).stepper(shrinkage());
  stepper.start({vector({2, 0, -1}), vector({1, -0.5, -1})}, 1e-6);
  for (int k = 0; k < 4; ++k) {
    stepper.step();
    CHECK(stepper.metrics()[0].value == tenfold(k));
    CHECK(distance(stepper.iterate().x, {2, 0, -1}) < 1e-14);
    CHECK(distance(stepper.iterate().multipliers, {1, -0.5, -1}) < 1e-14);
  }
}

TEST_CASE("a small primal residual alone is not solved, and the penalty recovers") {
  const auto problem = shrinkage();
  const auto stuck =
      solve(problem, origin, Admm({.penalty = 1e8, .adaptive = false}), {.max_iterations = 1});
  CHECK(stuck.status == Status::iteration_limit);
  CHECK(stuck.residuals.feasibility < 1e-7);
  CHECK(stuck.residuals.stationarity > 0.1);
  const auto result =
      solve(problem, origin, Admm({.penalty = GENERATE(1e-8, 1e8)}), {.max_iterations = 500});
  CHECK(result.solved());
  CHECK(distance(result.z, {2, 0, -1}) < 1e-5);
}

TEST_CASE("every kind of block solves the same lasso") {
  support::Random random(5);
  const Index samples = GENERATE(8, 30);
  const MatrixXd design = random.normal_matrix(samples, 12);
  const VectorXd target = random.normal_vector(samples);
  const VectorXd zero = VectorXd::Zero(12);
  const Eigen::SparseMatrix<double> sparse = design.sparseView();
  const MatrixXd gram = design.transpose() * design;
  const AnyMap norm = L1Norm(1.5);
  const auto right = [&](const auto& result, const VectorXd& w) {
    return result.solved() && lasso_error(design, target, 1.5, w) < 1e-6;
  };
  const Options tight{.tolerance = 1e-9};
  for (const auto& fit : {LeastSquares(design, target), LeastSquares(sparse, target)}) {
    const auto result = run(Split(fit, norm), zero, tight);
    CHECK(right(result, result.z));
  }
  const MatrixXd upper = gram.triangularView<Eigen::Upper>();
  const auto quadratic =
      run(Split(Quadratic(upper, -design.transpose() * target), norm), zero, tight);
  CHECK(right(quadratic, quadratic.z));
  const auto smooth = run(Split(Smooth::fit(design, target), norm), zero, tight);
  CHECK(right(smooth, smooth.z));
  const Split<AnyMap, AnyMap> both(norm, SquaredDistance(target), design);
  const auto proximal = solve(both, zero, tight);
  CHECK(right(proximal, proximal.x));
}

TEST_CASE("a general coupling meets the first-order conditions") {
  support::Random random(7);
  const MatrixXd left = random.normal_matrix(4, 6);
  const MatrixXd right = random.normal_matrix(4, 3);
  const VectorXd offset = random.normal_vector(4);
  const VectorXd target = random.normal_vector(6);
  const LeastSquares fit(Identity(6), target);
  const AnyMap near = SquaredDistance(origin, 2);
  const auto result =
      GENERATE(true, false)
          ? run(Split(fit, near, left, right, offset), VectorXd::Zero(6))
          : run(Split(fit, near, left.sparseView(), right.sparseView(), offset), VectorXd::Zero(6));
  CHECK(result.solved());
  CHECK(distance(left * result.x + right * result.z, offset) < 1e-5);
  CHECK(distance(result.constraints, left * result.x + right * result.z) < 1e-12);
  CHECK(distance(target - result.x, left.transpose() * result.multipliers) < 1e-5);
  CHECK(distance(-2 * result.z, right.transpose() * result.multipliers) < 1e-5);
}

TEST_CASE("acceleration saves iterations, and re-solves neither allocate nor remember") {
  support::Random random(9);
  const MatrixXd design = random.normal_matrix(15, 40);
  const VectorXd target = random.normal_vector(15);
  const VectorXd zero = VectorXd::Zero(40);
  const Split problem(LeastSquares(design, target), AnyMap(L1Norm(0.5)));
  Solver solver(problem);
  const auto first = solver.solve(zero);
  CHECK(first.iterations < Solver(problem, Admm({.memory = 0})).solve(zero).iterations);
  CHECK(solver.solve(first).iterations <= 2);
  const VectorXd other = 2 * target;
  CHECK(testing::allocations_in([&] {
          solver.problem().first().update_target(other);
          solver.solve(zero);
        }) == 0);
  CHECK(lasso_error(design, other, 0.5, solver.result().z) < 1e-4);
  solver.problem().first() = LeastSquares(3 * design, target);
  CHECK(lasso_error(3 * design, target, 0.5, solver.solve(zero).z) < 1e-3);
  solver.problem().first() = LeastSquares(design, target);
  CHECK(solver.solve(zero).x == first.x);
}

TEST_CASE("at any limit, the numbers of a split's result belong to one point") {
  const MatrixXd design = support::Random(4).normal_matrix(3, 3);
  const Split problem(Smooth::fit(design, vector({3, -0.5, -2})), AnyMap(L1Norm()));
  for (Count most = 1; most < 25; ++most) {
    const auto result = solve(problem, origin, {.tolerance = 1e-14, .max_evaluations = most});
    CHECK(result.status == Status::evaluation_limit);
    const double objective =
        (design * result.x - vector({3, -0.5, -2})).squaredNorm() / 2 + result.z.lpNorm<1>();
    CHECK(std::abs(result.objective - objective) < 1e-13);
    CHECK(distance(result.constraints, result.x - result.z) < 1e-15);
  }
}

TEST_CASE("a split without a solution says why") {
  using Maps = Split<AnyMap, AnyMap>;
  const Maps apart(Ball(1.0), Box(1.0, 2.0), Identity(3));
  const auto result = solve(apart, origin);
  CHECK(result.status == Status::infeasible);
  CHECK(result.residuals.violation > 0.4);

  const Split slope(Quadratic(MatrixXd::Zero(3, 3), vector({-2, 0, 0})), AnyMap(L1Norm()));
  CHECK(solve(slope, origin).status == Status::unbounded);

  const Split concave(Quadratic(-5 * MatrixXd::Identity(3, 3), origin), AnyMap(L1Norm()));
  const auto refused = solve(concave, vector({1, 1, 1}), Admm({.penalty = 1}));
  CHECK(refused.message.find("not convex") != std::string::npos);

  int calls = 0;
  const Maps broken(SquaredDistance(vector({3, 1, 2})), AnyMap(L1Norm()).after([&](View<double> x) {
    if (++calls > 5) x[1] = std::nan("");
  }),
                    Identity(3));
  const auto failed = solve(broken, origin);
  CHECK(failed.status == Status::evaluation_error);
  CHECK(failed.message.starts_with("The second term"));
  CHECK(all_finite(failed.x + failed.z + failed.multipliers));
}

TEST_CASE("a split works in single precision") {
  const Split problem(SquaredDistance(Eigen::Vector3f(3, -0.5F, -2)), L1Norm());
  const auto result = solve(problem, Eigen::Vector3f::Zero());
  CHECK(result.solved());
  CHECK(distance(result.z, {2, 0, -1}) < 1e-3);
}

TEST_CASE("a split refuses misuse") {
  const MatrixXd wide = MatrixXd::Ones(2, 3);
  const AnyMap norm = L1Norm();
  const LeastSquares fit(wide, vector({1, 2}));
  CHECK(rejects([&] { Split(norm, norm); }, "Identity(size)"));
  CHECK(rejects([&] { Split(fit, norm, Identity(2)); }, "first term's argument has 3"));
  CHECK(rejects([&] { Split(fit, norm, wide, Identity(3), origin); }, "B has 3 rows"));
  CHECK(rejects([&] { Split(fit, norm, wide * infinity); }, "A(0, 0) must be finite"));
  CHECK(rejects([&] { LeastSquares(wide, origin); }, "b has 3"));
  CHECK(rejects([&] { run(Split(fit, norm), vector({1, 2})); }, "start has 2"));
  CHECK(rejects([] { Admm({.relaxation = 2}); }, "relaxation"));
  CHECK(rejects([] { Admm({.penalty = 0}); }, "penalty"));
}

}  // namespace split_tests
