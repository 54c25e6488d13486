#include "hestenes/dual/dynamic_barrier.hpp"
#include "hestenes/schedule/decay.hpp"
#include "hestenes/sets/ball.hpp"
#include "problems.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/snapshot.hpp"

namespace pair_tests {

using namespace hestenes;
using namespace hestenes::testing;

/// It solves without allocating, starts afresh, takes back its result, and resumes bit for bit.
template <class Held, class M>
void check_method(Held problem, const M& method) {
  const VectorXd start = VectorXd::Zero(3);
  Solver<Held, M> solver(problem, method);
  Solver<Held, M> restored = solver;
  CHECK(allocations_in([&] { solver.solve(start); }) == 0);
  const Result<double> result = solver.result();
  CHECK(result.solved());
  CHECK(distance(result.x, {1, 0, 3}) < 1e-5);
  CHECK(distance(result.multipliers, {4, -2, -6}) < 1e-4);
  CHECK(solver.solve(result).iterations == 0);

  solver.start(start);
  for (int step = 0; step < 7; ++step) solver.step();
  Snapshot(solver).restore(restored);
  for (const Result<double>& again : {solver.resume(), restored.resume()}) {
    CHECK((again.x == result.x && again.multipliers == result.multipliers));
    CHECK((again.iterations == result.iterations && again.evaluations == result.evaluations));
  }
}

template <class Optimizer>
void check_with_every_updater(const Optimizer& optimizer) {
  const Small problem = three_signs();
  const auto check = [&](const auto& updater) {
    check_method<const Small&>(problem, PrimalDual(optimizer, updater));
  };
  check(GradientAscent({.step = 0.1}));
  check(OptimisticAscent({.step = 0.1, .optimism = 1}));
  check(AugmentedLagrangian({.step = 0.1, .penalty = 1}));
  check(DynamicBarrier());
}

TEST_CASE("gradient descent works with every updater") {
  check_with_every_updater(GradientDescent({.step = 0.1}));
}

TEST_CASE("momentum works with every updater") {
  check_with_every_updater(Momentum({.step = 0.05, .momentum = 0.5}));
}

TEST_CASE("Adam works with every updater") { check_with_every_updater(Adam({.step = 0.1})); }

TEST_CASE("the self-tuning rule keeps the same contract") {
  check_method<const Small&>(three_signs(), PrimalDual());
}

TEST_CASE("products alone are enough") {
  check_method(Products{three_signs()}, pi(1));
  check_method(Products{three_signs()}, PrimalDual());
}

TEST_CASE("every kind of updater reaches a solution on a bound") {
  const auto check = [](const auto& method) {
    const auto result = run(hs71(), method, {.max_iterations = 10'000});
    CHECK(result.solved());
    CHECK(std::abs(result.objective - 17.0140173) < 1e-4);
    CHECK(result.x[0] == 1);
  };
  check(PrimalDual(Adam({.step = 0.01}), OptimisticAscent({.step = 0.1, .optimism = 1})));
  check(PrimalDual(GradientDescent({.step = 0.03}), DynamicBarrier()));
  check(PrimalDual(Momentum({.step = 0.01}), DynamicBarrier()));
  check(PrimalDual(Adam({.step = 0.05}), DynamicBarrier()));
  check(PrimalDual());
}

TEST_CASE("the barrier under Adam holds a slack variable at its bound") {
  // The objective ignores x[1], so Adam's metric there is 1e8 times that of x[0].
  const Small problem({0.2, 0.8}, {{1, 1}},
                      [](const Numbers& x) { return Numbers{square(x[0] - 3.0), x[0] + x[1]}; },
                      {0, 5});
  const auto result = run(problem, PrimalDual(Adam({.step = 0.05}), DynamicBarrier()));
  CHECK(result.solved());
  CHECK(result.iterations < 500);
  CHECK(distance(result.x, {1, 0}) < 1e-5);
}

/// The unit ball as a user writes it, with the Euclidean projection only.
struct PlainBall {
  static void project(View<double> x) { x /= std::max(1.0, x.norm()); }
};

template <class S>
struct Within : Small {
  [[nodiscard]] static S set() { return S(); }
};

/// Solved by (0.6, 0.8, 0) with the multiplier 1. Projecting Adam's move would end at 45 degrees.
Small slanted() {
  return {{0, 0, 0.5}, {zero}, [](const Numbers& x) {
            return Numbers{-3.0 * x[0] - 4.0 * x[1] + square(x[2] - 0.5), x[2]};
          }};
}

TEST_CASE("a projection under Adam keeps the right fixed points") {
  const Adam adam({.step = 0.02});
  const auto check = [](const auto& problem, const auto& method) {
    const auto result = solve(problem, problem.start, method);
    CHECK(result.solved());
    CHECK(distance(result.x, {0.6, 0.8, 0}) < 1e-5);
    CHECK(distance(result.multipliers, {1}) < 1e-4);
  };
  const Within<decltype(Ball())> weighted{slanted()};
  const Within<PlainBall> plain{slanted()};
  check(weighted, PrimalDual(adam, OptimisticAscent({.step = 0.1})));
  check(plain, PrimalDual(adam, OptimisticAscent({.step = 0.1})));
  check(weighted, PrimalDual(adam, DynamicBarrier()));
  check(plain, PrimalDual(adam, DynamicBarrier()));
}

TEST_CASE("Projected does the same in a loop of one's own") {
  const auto check = [](const auto& set) {
    auto running = Projected(Adam({.step = 0.02}), set).template prepare<double>(2);
    VectorXd x = VectorXd::Zero(2);
    const VectorXd gradient = vector({-3, -4});
    CHECK(allocations_in([&] {
            for (int step = 0; step < 1000; ++step) running.step(x, gradient);
          }) == 0);
    CHECK(!running.step(x, vector({1, infinity})));
    CHECK(distance(x, {0.6, 0.8}) < 1e-6);
  };
  check(Ball());
  check(PlainBall{});
}

TEST_CASE("the self-tuning rule finds planted solutions of rescaled problems") {
  support::Random random(7);
  for (int trial = 0; trial < 20; ++trial) {
    // Rows 0 and 1 are active at x, with the multipliers 1/scale, and row 2 is slack.
    const VectorXd x = random.normal_vector(4);
    const Eigen::MatrixXd normals = random.normal_matrix(3, 4);
    const VectorXd curvatures = random.uniform_vector(4, 0.1, 10);
    const Eigen::ArrayXd scales = (10 * random.uniform_vector(4).array()).exp();
    const Small problem({0, 0, 0, 0}, {zero, nonpositive, nonpositive}, [&](const Numbers& point) {
      Numbers values{0.0, 0.0, 0.0, -1.0};
      for (Index j = 0; j < 4; ++j) {
        const auto offset = point.data()[j] - x[j];
        values[0] += (curvatures[j] * offset - normals(0, j) - normals(1, j)) * offset;
        values[1] += normals(0, j) * offset;
        values[2] += (offset + normals(1, j)) * offset;
        values[3] += (offset + normals(2, j)) * offset;
      }
      for (Index i = 0; i < 4; ++i) values.data()[i] *= scales[i];
      return values;
    });
    Products products{problem};
    const Options options{.max_iterations = 2000};
    for (const auto& result : {run(problem, PrimalDual(), options),
                               Solver(products, PrimalDual(), options).solve(problem.start)}) {
      CHECK(result.solved());
      CHECK(distance(result.x, x) < 1e-4);
    }
  }
}

}  // namespace pair_tests
