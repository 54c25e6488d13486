#include "hestenes/training/mini_batch.hpp"

#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/schedule/decay.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "support/snapshot.hpp"

namespace mini_batch_tests {

using namespace hestenes;
using namespace hestenes::testing;
using Eigen::VectorXd;

/// minimise ½‖x − 2‖² subject to x ≤ 1, entry by entry. A batch sees one row, through noise.
struct Noisy {
  using Scalar = double;

  static Index variables() { return 2; }
  static Index rows() { return 2; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& upper) { upper.setOnes(); }

  static double evaluate(const VectorXd& x, VectorXd& values) {
    values = x;
    return (x.array() - 2).square().sum() / 2;
  }

  static void lagrangian_gradient(const VectorXd& x, const VectorXd& weights, VectorXd& gradient) {
    gradient = x.array() - 2 + weights.array();
  }

  double evaluate_batch(Count iteration, const VectorXd& x, BatchRows<double>& sample) const {
    support::Random random(static_cast<std::uint64_t>(iteration));
    const Index row = iteration % 2;
    sample.push_back({row, x[row] + bias + noise * random.normal()});
    if (iteration == spoiled) sample.back().value = std::nan("");
    return (x.array() - 2).square().sum() / 2;
  }

  static void batch_gradient(const VectorXd& x, const VectorXd& weights, VectorXd& gradient) {
    lagrangian_gradient(x, weights, gradient);
  }

  double noise = 0;
  double bias = 0;
  Count spoiled = -1;
};

auto method(MiniBatchOptions options = {}) {
  return MiniBatch(GradientDescent({.step = 0.2}), OptimisticAscent({.step = 0.2, .optimism = 0.3}),
                   options);
}

const VectorXd origin = VectorXd::Zero(2);

TEST_CASE("sampled rows without noise are solved on a full evaluation") {
  Solver solver(Noisy{}, method());
  CHECK(allocations_in([&] { solver.solve(origin); }) == 0);
  CHECK(solver.result().solved());
  CHECK(distance(solver.result().x, {1, 1}) < 1e-5);
  CHECK(distance(solver.result().multipliers, {1, 1}) < 1e-5);
}

TEST_CASE("batches that agree on a wrong point are not solved") {
  Solver solver(Noisy{.bias = 0.25}, method(), {.max_iterations = 1000});
  const auto& result = solver.solve(origin);
  CHECK(result.status == Status::iteration_limit);
  CHECK(distance(result.x, {0.75, 0.75}) < 1e-3);
}

TEST_CASE("under noise the result is the best feasible point of the full evaluations") {
  Solver solver(Noisy{.noise = 0.3}, method({.check_every = 7}), {.max_iterations = 1000});
  double best = infinity;
  const auto& result = solver.solve(origin, [&](const Progress<double>& now) {
    if (now.checked && now.x.maxCoeff() <= 1) best = std::min(best, now.objective);
  });
  CHECK(result.status == Status::iteration_limit);
  CHECK(result.objective == best);
  CHECK(result.objective < 1.1);
  CHECK(result.constraints == result.x);
}

TEST_CASE("averaging takes the noise out of the point") {
  const auto error = [](std::optional<Averaging> averaging) {
    Solver solver(Noisy{.noise = 0.3}, method({.averaging = averaging}), {.max_iterations = 4000});
    double worst = 0;
    solver.solve(origin, [&](const Progress<double>& now) {
      if (now.iteration >= 3000) worst = std::max(worst, distance(now.x, {1, 1}));
    });
    return worst;
  };
  CHECK(error(Averaging{.after = 100}) < 0.02);
  CHECK(error(std::nullopt) > 0.1);
}

TEST_CASE("a batch with NaN ends the run and names its row") {
  Solver solver(Noisy{.spoiled = 5}, method());
  const auto& result = solver.solve(origin);
  CHECK(result.status == Status::evaluation_error);
  CHECK(result.rows_at_fault == std::vector<Index>{1});
  CHECK((all_finite(result.x) && all_finite(result.multipliers)));
}

TEST_CASE("batches count towards the evaluation limit") {
  Solver solver(Noisy{.noise = 0.3}, method({.check_every = 10}), {.max_evaluations = 37});
  const auto& result = solver.solve(origin);
  CHECK(result.status == Status::evaluation_limit);
  CHECK(result.evaluations == 37);
  CHECK(result.constraints == result.x);
}

TEST_CASE("a restored mini-batch run goes on bit for bit") {
  const auto averaged = method({.check_every = 10, .averaging = Averaging{.after = 20}});
  Solver whole(Noisy{.noise = 0.3}, averaged, {.max_iterations = 200});
  Solver first = whole;
  Solver second = whole;
  whole.solve(origin);
  first.start(origin);
  for (int step = 0; step < 73; ++step) first.step();
  Snapshot(first).restore(second);
  second.resume();
  CHECK(Snapshot(second) == Snapshot(whole));
}

}  // namespace mini_batch_tests
