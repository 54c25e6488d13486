#include <chrono>
#include <random>
#include <thread>

#include "hestenes/driver/solver.hpp"
#include "hestenes/inner/conjugate_gradient.hpp"
#include "hestenes/inner/truncated_newton.hpp"
#include "hestenes/interop/checkpoint.hpp"
#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/pitfalls.hpp"
#include "support/repeated.hpp"

namespace hestenes::testing::runs {

template <class P, class M>
void check_hs71(const M& method) {
  auto problem = hs71<P>();
  Solver<P&, M> solver(problem, method);
  const Eigen::Vector4d start(1, 5, 5, 1);
  CHECK(allocations_in([&] { solver.solve(start); }) == 0);
  INFO(solver.result());
  CHECK(solver.result().solved());
  CHECK(std::abs(solver.result().objective - 17.0140173) < 1e-4);
  CHECK(distance(solver.result().multipliers, {0.1614686, -0.5522937}) < 1e-4);
  CHECK_FALSE(problem.strayed);
}

TEST_CASE("Every inner solver reaches the optimum without allocating") {
  check_hs71<WithJacobian>(MethodOfMultipliers());
  check_hs71<WithProducts>(MethodOfMultipliers());
  check_hs71<WithJacobian>(MethodOfMultipliers(ConjugateGradient()));
  check_hs71<WithJacobian>(MethodOfMultipliers(TruncatedNewton()));
  check_hs71<WithJacobian>(MethodOfMultipliers(Adam({.step = 0.1})));
}

TEST_CASE("The quadratic penalty needs a far higher penalty than the multipliers do") {
  auto problem = three_kinds_of_row<WithJacobian>();
  const auto last_penalty = [&](const auto& method) {
    double penalty = 0;
    const auto result = solve(problem, vector({0, 0, 0}), method, {},
                              [&](const Progress<double>& now) { penalty = now.metrics[0].value; });
    CHECK(result.solved());
    CHECK(distance(result.multipliers, {4, -2, -6}) < 1e-4);
    return penalty;
  };
  CHECK(last_penalty(QuadraticPenalty()) > 1e6);
  CHECK(last_penalty(MethodOfMultipliers()) < 1e3);
}

TEST_CASE("Sets other than boxes are honoured") {
  WithProducts problem(3, {up_to(0.5)}, [](auto* x, auto* c) {
    c[0] = x[0];
    return square(x[0] - 4.0) + square(x[1] - 3.0) + square(x[2]);
  });
  problem.within(Ball(1.3));
  const auto ball = solve(problem, vector({9, 9, 9}), MethodOfMultipliers());
  CHECK(ball.solved());
  CHECK(distance(ball.x, {0.5, 1.2, 0}) < 1e-5);
  problem.within(Simplex());
  const auto simplex = solve(problem, vector({0, 0, 1}), MethodOfMultipliers());
  CHECK(simplex.solved());
  CHECK(distance(simplex.x, {0.5, 0.5, 0}) < 1e-5);
  CHECK(distance(simplex.multipliers, {2}) < 1e-4);
  CHECK_FALSE(problem.strayed);
}

TEST_CASE("Warm starts help, and nothing stale survives a run") {
  double origin = 3;
  auto problem = steering(origin);
  Solver<WithJacobian&, MethodOfMultipliers<>> solver(problem);
  check_resolves(solver, [&](double next) { origin = next; });
  const Eigen::VectorXd start = Eigen::VectorXd::Zero(3);
  const auto earlier = solver.solve(start);
  origin = 3.01;
  const Count warm = solver.solve(earlier).evaluations;
  CHECK(warm < solver.solve(start).evaluations);
  origin = 10;
  CHECK(distance(solver.solve(start).x, {-1, -1, -1}) == 0);
  CHECK(rejects([&] { solver.solve({start, vector({-1})}); }, "start multipliers[0]"));
}

TEST_CASE("Classical solvers in threads give the bits of serial runs") {
  check_threads(
      [](double k) { return solve(pulled_to(k), vector({0, 0}), MethodOfMultipliers()); });
}

TEMPLATE_TEST_CASE("Every budget ends with a point and its own values", "", WithJacobian,
                   WithProducts) {
  for (Count budget = 1; budget <= 50; ++budget) {
    auto problem = three_kinds_of_row<TestType>();
    const auto result =
        solve(problem, vector({0, 1, 3}), MethodOfMultipliers(), {.max_evaluations = budget});
    CHECK(problem.calls <= budget);
    CHECK_FALSE(problem.strayed);
    CHECK((result.solved() || result.status == Status::evaluation_limit));
    Eigen::VectorXd rows(3);
    CHECK(problem.evaluate(result.x, rows) == result.objective);
    CHECK(rows == result.constraints);
    CHECK(result.objective <= 22);
    CHECK(result.residuals.feasibility <= 1e-6);
  }
}

TEST_CASE("An exception passes through, and the next solve is sound") {
  auto problem = three_kinds_of_row<WithJacobian>();
  Solver<WithJacobian&, MethodOfMultipliers<>> solver(problem);
  for (const long fatal : {1, 3, 8}) {
    problem.calls = 0;
    problem.on_call = [&] {
      if (problem.calls == fatal) throw std::invalid_argument("from the model");
    };
    CHECK(rejects([&] { solver.solve(vector({0, 0, 0})); }, "from the model"));
    CHECK(std::abs(solver.solve(vector({0, 0, 0})).objective - 14) < 1e-4);
  }
}

/// min ½‖x − (1, −1, 1, …)‖² under unitₖ·(x₂ₖ − x₂ₖ₊₁) ≤ unitₖ, known through products alone.
struct Pairs {
  using Scalar = double;

  [[nodiscard]] Index variables() const { return 2 * rows(); }
  [[nodiscard]] Index rows() const { return units.size(); }
  void row_bounds(Eigen::VectorXd& /*lower*/, Eigen::VectorXd& upper) const { upper = units; }

  double evaluate(const Eigen::VectorXd& x, Eigen::VectorXd& c) const {
    double sum = 0;
    for (Index k = 0; k < rows(); ++k) {
      c[k] = units[k] * (x[2 * k] - x[2 * k + 1]);
      sum += square(x[2 * k] - 1) + square(x[2 * k + 1] + 1);
    }
    return sum / 2;
  }

  void lagrangian_gradient(const Eigen::VectorXd& x, const Eigen::VectorXd& y,
                           Eigen::VectorXd& gradient) const {
    for (Index k = 0; k < rows(); ++k) {
      gradient[2 * k] = x[2 * k] - 1 + units[k] * y[k];
      gradient[2 * k + 1] = x[2 * k + 1] + 1 - units[k] * y[k];
    }
  }

  Eigen::VectorXd units;
};

TEST_CASE("Many rows are scaled without a Jacobian") {
  const double decades = GENERATE(0.0, 6.0);
  const Pairs problem{(Eigen::ArrayXd::LinSpaced(500, -decades, decades) * std::log(10.0)).exp()};
  const auto result = solve(problem, Eigen::VectorXd::Zero(1000), MethodOfMultipliers());
  CHECK(result.solved());
  CHECK(result.evaluations < 150);
  CHECK(distance(result.multipliers.cwiseProduct(problem.units),
                 Eigen::VectorXd::Constant(500, 0.5)) < 1e-4);
}

TEST_CASE("A deadline ends a round from within") {
  auto problem = hs71<WithJacobian>();
  problem.on_call = [&] {
    if (problem.calls == 8) std::this_thread::sleep_for(std::chrono::milliseconds(300));
  };
  const auto result =
      solve(problem, vector({1, 5, 5, 1}), MethodOfMultipliers(), {.time_limit = 0.25});
  CHECK(result.status == Status::time_limit);
  CHECK(problem.calls <= 8);
}

TEST_CASE("A run resumes from a checkpoint bit for bit") {
  auto problem = hs71<WithJacobian>();
  const Eigen::Vector4d start(1, 5, 5, 1);
  Solver<WithJacobian&, MethodOfMultipliers<>> first(problem);
  const auto straight = first.solve(start);
  first.start(start);
  REQUIRE((first.step() && first.step()));
  const auto file = std::filesystem::temp_directory_path() /
                    ("hestenes-" + std::to_string(std::random_device()()));
  save_checkpoint(file, first);
  Solver<WithJacobian&, MethodOfMultipliers<>> second(problem);
  load_checkpoint(file, second);
  std::filesystem::remove(file);
  CHECK(second.resume().x == straight.x);
  CHECK(second.result().iterations == straight.iterations);
}

TEST_CASE("The classical method names a bad option") {
  CHECK(rejects([] { MethodOfMultipliers(Lbfgs(), {.max_inner_steps = 0}); }, "max_inner_steps"));
  CHECK(rejects([] { Lbfgs({.memory = 0}); }, "memory"));
  CHECK(rejects([] { TruncatedNewton({.max_products = 0}); }, "max_products"));
}

}  // namespace hestenes::testing::runs
