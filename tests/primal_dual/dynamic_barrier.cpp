#include "hestenes/dual/dynamic_barrier.hpp"

#include "primal_dual/problems.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace dynamic_barrier_tests {

using namespace hestenes;
using namespace hestenes::testing;

template <class Optimizer>
Result<double> with_barrier(const Small& problem, const Optimizer& optimizer,
                            Count steps = 20'000) {
  return run(problem, PrimalDual(optimizer, DynamicBarrier()), {.max_iterations = steps});
}

Small hs40() {
  return {{0.8, 0.8, 0.8, 0.8}, {zero, zero, zero}, [](const Numbers& x) {
            return Numbers{-x[0] * x[1] * x[2] * x[3], x[0] * x[0] * x[0] + square(x[1]) - 1.0,
                           square(x[0]) * x[3] - x[2], square(x[3]) - x[1]};
          }};
}

TEST_CASE("The barrier's move is the nearest one that meets every linearised row") {
  support::Random random(3);
  const Index rows = GENERATE(1, 2, 5);
  const Index exact_rows = GENERATE(1, 64);
  const DynamicBarrier barrier({.rate = 0.3, .exact_rows = exact_rows, .sweeps = 1000});
  for (int trial = 0; trial < 10; ++trial) {
    const DenseJacobian<double> dense = random.normal_matrix(rows, 12);
    const SparseJacobian<double> sparse = dense.sparseView();
    const VectorXd values = 3 * random.normal_vector(rows);
    const VectorXd move = random.normal_vector(12);
    const VectorXd metric = random.uniform_vector(12, 0.1, 3);
    VectorXd lower = VectorXd::Constant(rows, -1), upper = -lower;
    lower[0] = trial % 2 == 0 ? 1 : -infinity;
    const auto check = [&]<class Jacobian>(const Jacobian& jacobian) {
      auto running = barrier.prepare<double>(jacobian);
      const Proposal<double, Jacobian> proposal{jacobian, values, lower, upper, move, metric};
      VectorXd y = VectorXd::Zero(rows);
      for (int call = 0; call < 3; ++call) {
        CHECK(allocations_in([&] { running.correct(proposal, y); }) == 0);
      }
      // The row's value if the step's linear change went on until the barrier's full share.
      const VectorXd reached =
          values + dense * (move - metric.cwiseProduct(dense.transpose() * y)) / 0.3;
      for (Index i = 0; i < rows; ++i) {
        CHECK(violation(reached[i], lower[i], upper[i]) < 1e-9);
        if (y[i] != 0) CHECK(std::abs(reached[i] - (y[i] > 0 ? upper : lower)[i]) < 1e-9);
      }
    };
    check(dense);
    check(sparse);
  }
}

TEST_CASE("The barrier reaches KKT points under every optimizer, with and without bounds") {
  for (const auto& [problem, optimum] :
       {std::pair(hs71(), 17.0140173), std::pair(hs40(), -0.25), std::pair(three_signs(), 14.0)}) {
    for (const Result<double>& result :
         {with_barrier(problem, GradientDescent({.step = 0.03})),
          with_barrier(problem, Momentum({.step = 0.01, .momentum = 0.9})),
          with_barrier(problem, Adam({.step = 0.05}))}) {
      INFO(result);
      CHECK(result.solved());
      CHECK(std::abs(result.objective - optimum) < 1e-4);
      CHECK(result.iterations < 2000);
    }
  }
  CHECK(distance(with_barrier(three_signs(), Adam({.step = 0.05})).multipliers, {4, -2, -6}) <
        1e-4);
}

TEST_CASE("The barrier copes with redundant, zero and contradictory rows") {
  const GradientDescent descent({.step = 0.1});
  const Small redundant({0, 0, 0}, {{11, 11}, {22, 22}, zero}, [](const Numbers& x) {
    const auto sum = x[0] + x[1] + x[2];
    return Numbers{square(x[0]) + 2.0 * square(x[1]) + 3.0 * square(x[2]), sum, 2.0 * sum, 0.0};
  });
  const auto shared = with_barrier(redundant, descent);
  CHECK(shared.solved());
  CHECK(distance(shared.x, {6, 3, 2}) < 1e-4);
  CHECK(std::abs(shared.multipliers[0] + 2 * shared.multipliers[1] + 12) < 1e-4);

  const Small flat_start({0, 0}, {{4, 4}}, [](const Numbers& x) {
    return Numbers{square(x[0] - 0.3) + square(x[1] - 0.4), square(x[0]) + square(x[1])};
  });
  CHECK(distance(with_barrier(flat_start, descent).x, {1.2, 1.6}) < 1e-4);

  const Small apart({0, 0}, {{1.001, infinity}, {-infinity, 1}}, [](const Numbers& x) {
    return Numbers{square(x[0]) + square(x[1]), x[0] + x[1], x[0] + x[1]};
  });
  const auto result = with_barrier(apart, descent, 500);
  CHECK(!result.solved());
  CHECK(all_finite(result.multipliers));
  CHECK(result.residuals.violation < 1e-3);
}

TEST_CASE("The barrier refuses a rate outside (0, 1]") {
  CHECK(rejects([] { DynamicBarrier({.rate = 0}); }, "rate"));
  CHECK(rejects([] { DynamicBarrier({.rate = 1.5}); }, "rate"));
}

}  // namespace dynamic_barrier_tests
