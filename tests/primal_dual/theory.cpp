// The results of "Dual Optimistic Ascent (PI Control) is the Augmented Lagrangian Method in
// Disguise" (arXiv 2509.22500), each on a problem small enough to work out by hand.

#include "any_optimizer.hpp"
#include "hestenes/methods/primal_dual/extragradient.hpp"
#include "hestenes/observe/stability.hpp"
#include "hestenes/primal/optimistic_descent.hpp"
#include "hestenes/schedule/grow_on_stall.hpp"
#include "problems.hpp"
#include "support/catch.hpp"

namespace theory_tests {

using namespace hestenes;
using namespace hestenes::testing;

const double first_error = std::exp(2.0) - std::exp(1.0);
const Momentum heavy_ball({.step = 0.01, .momentum = 0.5});

/// The first step after which x stays within 1e-8 of the solution.
Index settling(const Path& path, std::initializer_list<double> solution) {
  const VectorXd target = vector(solution);
  Index step = path.x.cols();
  while (step > 0 && (path.x.col(step - 1) - target).norm() <= 1e-8) --step;
  return step;
}

Stability<> near(const Small& problem, std::initializer_list<double> x,
                 std::initializer_list<double> multipliers) {
  return {problem, {vector(x), vector(multipliers)}};
}

bool close(double actual, double expected, double tolerance = 1e-6) {
  return std::abs(actual - expected) <= tolerance;
}

TEST_CASE("PI control and the augmented Lagrangian share every point, under any optimizer") {
  const auto optimizer =
      GENERATE(AnyOptimizer::of(GradientDescent({.step = 0.01})), AnyOptimizer::of(heavy_ball),
               AnyOptimizer::of(Momentum({.step = 0.01, .momentum = 0.5, .nesterov = true})),
               AnyOptimizer::of(Adam({.step = 0.01})),
               AnyOptimizer::of(Adam({.step = 0.01, .amsgrad = true})),
               AnyOptimizer::of(Adam({.step = 0.01, .weight_decay = 0.1})));
  const auto path = [&](const auto& updater, double offset) {
    return follow(exponential(), PrimalDual(optimizer, updater), 1000,
                  vector({offset * first_error}));
  };
  const Path penalised = path(AugmentedLagrangian({.step = 0.1, .penalty = 1}), 0);
  const Path controlled = path(OptimisticAscent({.step = 0.1, .optimism = 1}), 0.9);
  CHECK(distance(controlled.x, penalised.x) < 1e-12);
  const Eigen::ArrayXXd errors = penalised.x.leftCols(1000).array().exp() - std::exp(1.0);
  CHECK(distance(controlled.multipliers.rightCols(1000),
                 penalised.multipliers.rightCols(1000) + errors.matrix()) < 1e-11);
  CHECK(distance(path(OptimisticAscent({.step = 0.1, .start_from_zero = true}), -0.1).x,
                 penalised.x) < 1e-12);

  // A simultaneous dual step takes its own length off the penalty.
  CHECK(distance(path(Augmented(GradientAscent({.step = 0.1, .order = Order::simultaneous})), 0).x,
                 path(OptimisticAscent({.step = 0.1, .optimism = 0.9}), 0.9).x) < 1e-12);
  // Optimism and penalty add up.
  CHECK(distance(
            path(Augmented(OptimisticAscent({.step = 0.1, .optimism = 0.6}), {.penalty = 0.4}), 0.5)
                .x,
            penalised.x) < 1e-12);
}

TEST_CASE("the shared path needs the offset in the first multiplier") {
  const Path penalised =
      follow(exponential(), PrimalDual(heavy_ball, AugmentedLagrangian({.step = 0.1})), 1000);
  CHECK(distance(vector({penalised.x(1), penalised.x(2), penalised.x(10)}),
                 {1.634873869, 1.299967426, 0.7552844001}) < 1e-9);
  const Path plain =
      follow(exponential(), PrimalDual(heavy_ball, OptimisticAscent({.step = 0.1})), 1000);
  CHECK(close(distance(plain.x, penalised.x), 0.819, 5e-4));
}

TEST_CASE("a gain that grows on a stall removes the ringing, and slows the end") {
  const auto paths = [](double growth) {
    const GrowOnStall schedule({.growth = growth});
    const AugmentedLagrangian penalty({.step = 0.1}, Constant(), schedule);
    const OptimisticAscent control({.step = 0.1}, Constant(), schedule);
    return std::pair(
        follow(exponential(), PrimalDual(heavy_ball, penalty), 1000),
        follow(exponential(), PrimalDual(heavy_ball, control), 1000, vector({0.9 * first_error})));
  };
  const auto summary = [](const std::pair<Path, Path>& both) {
    const auto& [penalised, controlled] = both;
    CHECK(distance(controlled.x, penalised.x) < 1e-12);
    Index lowest = 0;
    const double least = penalised.x.row(0).minCoeff(&lowest);
    return vector({least, penalised.x.rightCols(1001 - lowest).maxCoeff() - 1,
                   penalised.multipliers.minCoeff(), controlled.multipliers.minCoeff(),
                   controlled.gains[1000], static_cast<double>(settling(penalised, {1}))});
  };
  CHECK(distance(summary(paths(1)), {0.754272, 0.038675, -0.519344, -0.742266, 1, 216}) < 1e-6);
  CHECK(distance(summary(paths(2)), {0.808127, 0, -0.367879, -1.645724, 4, 608}) < 1e-6);
}

TEST_CASE("an inactive inequality adds the eigenvalue 1 - step/penalty") {
  const auto both_sides = [](const Numbers& x) {
    return Numbers{-square(x[0]) / 2.0, x[0] - 1.0, -x[0] - 1.0};
  };
  const auto two = near({{1}, {nonpositive, nonpositive}, both_sides}, {1}, {1, 0});
  CHECK(close(two.spectrum(pi(4)).radius, 0.9634272));
  CHECK(close(two.spectrum(alm(4)).radius, 0.975));
  CHECK(close(two.spectrum(pi(4, 0.1, 1)).radius, 0.8366600));
  CHECK(close(two.spectrum(alm(4, 0.1, 1)).radius, 0.8366600));
  CHECK(close(near({{1}, {nonpositive}, both_sides}, {1}, {1}).spectrum(alm(4)).radius, 0.9634272));
}

TEST_CASE("only PI control raises the multiplier of a row that holds throughout") {
  const Small far({-5}, {nonpositive},
                  [](const Numbers& x) { return Numbers{square(x[0] - 2.0) / 2.0, x[0] - 3.0}; });
  CHECK(close(follow(far, pi(2), 200).multipliers.maxCoeff(), 1.75, 0.005));
  CHECK(follow(far, alm(2), 200).multipliers.maxCoeff() == 0);
}

TEST_CASE("optimism recovers a solution that plain descent-ascent leaves") {
  for (const Order order : {Order::simultaneous, Order::dual_first, Order::primal_first}) {
    CHECK(run(saddle(), gda(order)).status == Status::diverged);
  }
  CHECK(run(saddle(), Extragradient(AnyOptimizer::of(GradientDescent({.step = 0.1})), {0.1}))
            .status == Status::diverged);
  CHECK(run(saddle(), PrimalDual(AnyOptimizer::of(OptimisticDescent({.step = 0.1})),
                                 OptimisticAscent({0.1, 0.1, 0, Order::simultaneous})))
            .status == Status::diverged);

  const auto analysis = near(saddle(), {1, 0}, {1});
  CHECK(close(analysis.spectrum(pi(0.9)).radius, 1.004988));
  CHECK(close(analysis.spectrum(pi(21)).radius, 1.005013));
  CHECK(run(saddle(), pi(0.9)).status == Status::diverged);
  CHECK(run(saddle(), pi(21)).status == Status::diverged);
  CHECK(settling(follow(saddle(), pi(1.1), 4500), {1, 0}) == 3643);
  CHECK(settling(follow(saddle(), pi(2), 600), {1, 0}) == 339);
  CHECK(settling(follow(saddle(), pi(2.9), 600), {1, 0}) == 204);
  CHECK(settling(follow(saddle(), pi(4), 600), {1, 0}) == 498);
}

TEST_CASE("the ranges of optimism are those of the characteristic polynomial") {
  const auto analysis = near(saddle(), {1, 0}, {1});
  const GainRanges ranges = analysis.ranges([](double gain) { return pi(gain); }, {.samples = 40});
  CHECK((ranges.stable.size() == 1 && ranges.real.size() == 1 && ranges.monotone.size() == 1));
  CHECK(distance(vector({ranges.stable.at(0).lower, ranges.stable.at(0).upper}), {1, 20.95}) <
        1e-6);
  CHECK(distance(vector({ranges.real.at(0).lower, ranges.real.at(0).upper}), {2.9, 20.95}) < 1e-6);
  CHECK(close(ranges.monotone.at(0).upper, 11, 2e-3));

  const auto spiral = [&](double gain) {
    double most = 0;
    for (const auto z : analysis.spectrum(pi(gain)).eigenvalues) most = std::max(most, z.imag());
    return most;
  };
  CHECK(close(spiral(2.89), 0.0099875));
  CHECK(close(spiral(2.8999), 0.0010000));
  const Spectrum alternating = analysis.spectrum(pi(15));
  CHECK(close(alternating.eigenvalues.at(2).real(), -0.402872));
  CHECK((alternating.real() && !alternating.monotone()));
}

TEST_CASE("momentum keeps the spectrum complex where gradient descent makes it real") {
  const auto analysis = near(exponential(), {1}, {-std::exp(-1.0)});
  const GainSearch search{.lowest = 1, .highest = 45, .samples = 300};
  const auto plain = analysis.ranges([](double gain) { return pi(gain, 0.01); }, search);
  CHECK(close(plain.real.at(0).lower, 2.226674));
  const auto heavy = analysis.ranges(
      [](double gain) {
        return PrimalDual(heavy_ball, OptimisticAscent({.step = 0.1, .optimism = gain}));
      },
      search);
  CHECK(close(heavy.real.at(0).upper, 1.43, 0.01));
  CHECK(close(heavy.real.at(1).lower, 39.39, 0.01));
}

TEST_CASE("the rate is linear from afar, given curvature along the feasible set") {
  const Small curved({100, -50}, {zero}, [](const Numbers& x) {
    return Numbers{square(x[0]) / 2.0, x[0] + x[1] - 1.0};
  });
  CHECK(close(near(curved, {0, 1}, {0}).spectrum(pi(1)).radius, 0.928476));
  CHECK(settling(follow(curved, pi(1), 500), {0, 1}) == 320);

  const Small flat({1, 1}, {zero},
                   [](const Numbers& x) { return Numbers{square(square(x[0])) / 4.0, x[1]}; });
  CHECK(close(follow(flat, pi(1), 10'000).x(0, 10'000), 0.022349));
}

TEST_CASE("more optimism makes more minimisers stable, until the step is too long for it") {
  const Small wells({0, 0}, {zero}, [](const Numbers& x) {
    return Numbers{square(square(x[0]) - 1.0) / 4.0 - (2.0 + x[0]) * square(x[1]) / 2.0, x[1]};
  });
  const auto stable = [&](double gain) {
    return std::pair(near(wells, {-1, 0}, {0}).spectrum(pi(gain)).stable(),
                     near(wells, {1, 0}, {0}).spectrum(pi(gain)).stable());
  };
  CHECK(stable(0.5) == std::pair(false, false));
  CHECK(stable(2) == std::pair(true, false));
  CHECK(stable(4) == std::pair(true, true));
  CHECK(stable(22) == std::pair(false, true));
  CHECK(stable(25) == std::pair(false, false));
}

TEST_CASE("the steps needed grow in proportion to the optimism") {
  const auto [gain, steps] =
      GENERATE(std::pair(10.0, 175), std::pair(100.0, 1833), std::pair(1000.0, 18412));
  CHECK(settling(follow(saddle(), pi(gain, 1 / gain, gain / 10), steps + 100), {1, 0}) == steps);
}

TEST_CASE("the radius at a bound and curved rows is the rate that a run shows") {
  const Small problem = hs71();
  const auto method = pi(0.05, 0.02, 0.02);
  const auto solution = run(problem, PrimalDual(), {.tolerance = 1e-10});
  const Path path = follow(problem, method, 600);
  const double rate = std::pow(
      distance(path.x.col(600), solution.x) / distance(path.x.col(400), solution.x), 1.0 / 200);
  CHECK(close(Stability<>(problem, solution).spectrum(method).radius, rate, 1e-4));
}

TEST_CASE("a stability analysis refuses what is no solution") {
  const Small problem = saddle();
  CHECK(rejects([&] { near(problem, {1, 1}, {1}); }, "not stationary in x[1]"));
  CHECK(rejects([&] { near(problem, {2, 0}, {2}); }, "violates row 0"));
  CHECK(rejects([&] { Stability<>(problem, vector({1, 0})); }, "multipliers"));
  Small large = problem;
  large.start.setZero(1'000'000);
  CHECK(rejects([&] { near(large, {1, 0}, {1}); }, "at most 500"));
}

}  // namespace theory_tests
