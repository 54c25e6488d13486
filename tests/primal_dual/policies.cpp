#include "hestenes/dual/grouped.hpp"
#include "hestenes/dual/safeguards.hpp"
#include "hestenes/primal/optimistic_descent.hpp"
#include "hestenes/schedule/decay.hpp"
#include "hestenes/schedule/grow_on_stall.hpp"
#include "problems.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/snapshot.hpp"

namespace policy_tests {

using namespace hestenes;
using namespace hestenes::testing;

/// What every optimizer owes. 31 entries reach each width of the vectorised pass.
template <Real Scalar, PrimalOptimizer<Scalar> Optimizer>
void check_optimizer(const Optimizer& optimizer) {
  constexpr Index size = 31;
  const Vector<Scalar> target = support::Random(1).uniform_vector(size).cast<Scalar>();
  Vector<Scalar> x = Vector<Scalar>::Zero(size);
  Vector<Scalar> gradient = x;
  const auto descend = [&](auto& running, int steps) {
    for (int step = 0; step < steps; ++step) {
      gradient = x - target;
      running.step(x, gradient);
    }
  };
  auto running = optimizer.template prepare<Scalar>(size);
  CHECK(allocations_in([&] { descend(running, 20); }) == 0);
  const Vector<Scalar> early = x;

  for (Index j = 0; j < size; j += 3) {
    auto single = optimizer.template prepare<Scalar>(1);
    Vector<Scalar> entry = Vector<Scalar>::Zero(1);
    for (int step = 0; step < 20; ++step) single.step(entry, entry - target.segment(j, 1));
    CHECK(std::abs(entry[0] - early[j]) < 50 * epsilon<Scalar>);
  }

  auto restored = optimizer.template prepare<Scalar>(size);
  Snapshot(running).restore(restored);
  Vector<Scalar> next = x - target;
  CHECK(restored.step_over(x, next));
  descend(running, 1);
  CHECK(next == x);

  for (Index j = 0; j < size; j += 3) {
    gradient = x - target;
    gradient[j] = j % 2 == 0 ? infinite<Scalar> : std::numeric_limits<Scalar>::quiet_NaN();
    CHECK(!running.step(x, gradient));
    CHECK(!restored.step_over(x, gradient));
    restored.reset();
  }
  descend(running, 300);
  CHECK(distance(x, target) < 1e-4);

  running.reset();
  x.setZero();
  descend(running, 20);
  CHECK(x == early);
  CHECK(rejects([&] { running.step(x, gradient.head(3)); }, "the gradient has 3 entries"));
}

TEST_CASE("every optimizer keeps the contract") {
  check_optimizer<double>(GradientDescent({.step = 0.1}));
  check_optimizer<double>(OptimisticDescent({.step = 0.1}));
  for (const bool variant : {false, true}) {
    check_optimizer<double>(Momentum({.step = 0.1, .momentum = 0.5, .nesterov = variant}));
    check_optimizer<double>(Adam({.step = 0.05, .amsgrad = variant}));
    check_optimizer<float>(Adam({.step = 0.05, .amsgrad = variant}));
  }
}

TEST_CASE("an optimizer's metric is the move that a larger gradient would have added") {
  const auto check = [](const auto& optimizer) {
    auto plain = optimizer.template prepare<double>(2);
    VectorXd x = vector({0, 0});
    plain.step(x, vector({1, -3}));
    auto pushed = plain;
    VectorXd other = x;
    const VectorXd push = vector({0.5, 2});
    plain.step(x, vector({2, 1}));
    pushed.step(other, vector({2, 1}) + push);
    VectorXd metric(2);
    fill_metric(plain, metric);
    x -= metric.cwiseProduct(push);
    absorb(plain, push);
    plain.step(x, push);
    pushed.step(other, push);
    CHECK(distance(x, other) < 1e-15);
  };
  check(GradientDescent());
  check(OptimisticDescent());
  check(Momentum());
  check(Momentum({.nesterov = true}));
}

/// What every updater owes, in a loop of its own on min ½‖x − (2, −2, 0, 0.5)‖² with c = x.
template <DualUpdater Updater>
void check_updater(const Updater& updater) {
  const VectorXd target = vector({2, -2, 0, 0.5});
  DualState dual(updater, vector({-infinity, -1, 1, -1}), vector({1, 1, 1, infinity}));
  auto restored = dual;
  VectorXd x = VectorXd::Zero(4);
  bool signs_hold = true;
  const auto iterate = [&](auto& state, int steps) {
    for (int step = 0; step < steps; ++step) {
      x -= 0.3 * (x - target + state.update(x));
      signs_hold &= state.weights()[0] >= 0 && state.weights()[3] <= 0;
    }
  };
  CHECK(allocations_in([&] { iterate(dual, 10); }) == 0);
  const VectorXd early = x;
  Snapshot(dual).restore(restored);
  iterate(dual, 300);
  CHECK(signs_hold);
  CHECK(distance(x, {1, -1, 1, 0.5}) < 1e-8);
  CHECK(distance(dual.weights(), {1, -1, -1, 0}) < 1e-8);
  x = early;
  iterate(restored, 300);
  CHECK(Snapshot(restored) == Snapshot(dual));
  dual.reset();
  x.setZero();
  iterate(dual, 10);
  CHECK(x == early);
}

TEST_CASE("every updater keeps the contract") {
  const OptimisticAscent control({.step = 0.3, .optimism = 0.5, .smoothing = 0.3});
  check_updater(GradientAscent({.step = 0.3}));
  check_updater(control);
  check_updater(AugmentedLagrangian({.step = 0.3}, Constant(), GrowOnStall({.limit = 2})));
  check_updater(Augmented(control));
  check_updater(Grouped(Group(1, Capped(control, 1.5)), Group(1, Restarting(control, 0.5)),
                        Group(2, Tightening(control, 1, LinearRamp({.iterations = 30})))));
}

TEST_CASE("schedules give their stated factors") {
  CHECK(StepDecay({.factor = 0.5, .every = 50})(49) == 1);
  CHECK(StepDecay({.factor = 0.5, .every = 50})(120) == 0.25);
  CHECK(PowerDecay({.power = 0.5, .delay = 10})(30) == 0.5);
  CHECK(LinearRamp({.iterations = 10, .last = 3})(5) == 2);
  CHECK(LinearRamp({.iterations = 10})(11) == 0);
  CHECK(std::abs(CosineRamp({.iterations = 9})(3) - 0.75) < 1e-15);

  GrowOnStall growth({.limit = 4});
  for (const auto& [violation, factor] :
       {std::pair(1.0, 1), {0.5, 1}, {0.505, 1}, {0.6, 2}, {0.7, 4}, {0.8, 4}}) {
    CHECK(growth.next(violation) == factor);
  }
}

TEST_CASE("a lambda schedules an optimizer's step") {
  auto running = GradientDescent({.step = 2}, [](Count step) {
                   return step < 2 ? 0.5 : -1;
                 }).prepare<double>(1);
  VectorXd x = vector({0});
  running.step(x, vector({3}));
  running.step(x, vector({4}));
  CHECK(x[0] == -7);
  CHECK(rejects([&] { running.step(x, x); }, "schedule's factor"));
}

TEST_CASE("schedules that reach zero leave the multipliers finite, and of the right sign") {
  const LinearRamp vanishing({.iterations = 2});
  const auto rest = [](const auto& updater) {
    DualState dual(updater, vector({-infinity, 0}), vector({0, infinity}));
    dual.restart(0, 2);
    for (int step = 0; step < 6; ++step) dual.update(vector({-1, 1}));
    return dual.weights();
  };
  CHECK(distance(rest(GradientAscent({.step = 0.5}, vanishing)), {1.25, 0}) < 1e-30);
  CHECK(distance(rest(AugmentedLagrangian({.step = 0.5}, Constant(), vanishing)), {1, 0}) < 1e-30);
}

TEST_CASE("a policy's bad option is refused by name") {
  CHECK(rejects([] { GradientDescent({.step = -1}); }, "GradientDescent step"));
  CHECK(rejects([] { Momentum({.momentum = 1}); }, "Momentum momentum"));
  CHECK(rejects([] { Adam({.step = std::nan("")}); }, "Adam step"));
  CHECK(rejects([] { Adam({.square_decay = 1}); }, "square_decay"));
  CHECK(rejects([] { Adam({.epsilon = 0}); }, "epsilon"));
  CHECK(rejects([] { GradientAscent({.step = 0}); }, "GradientAscent step"));
  CHECK(rejects([] { OptimisticAscent({.optimism = -1}); }, "optimism"));
  CHECK(rejects([] { OptimisticAscent({.smoothing = 1}); }, "smoothing"));
  CHECK(rejects([] { AugmentedLagrangian({.penalty = 0}); }, "penalty"));
  CHECK(rejects([] { AugmentedLagrangian({.step = 2, .penalty = 1}); }, "exceed the penalty"));
  CHECK(rejects([] { Capped(GradientAscent(), 0); }, "cap"));
  CHECK(rejects([] { StepDecay({.every = 0}); }, "every"));
  CHECK(rejects([] { CosineRamp({.iterations = 0}); }, "iterations"));
  CHECK(rejects([] { GrowOnStall({.growth = 0.5}); }, "growth"));
}

}  // namespace policy_tests
