#include "helpers.hpp"
#include "hestenes/dual/augmented_lagrangian.hpp"
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/dual/grouped.hpp"
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/dual/safeguards.hpp"
#include "hestenes/schedule/decay.hpp"
#include "hestenes/schedule/grow_on_stall.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/snapshot.hpp"

namespace dual_state_tests {

using namespace hestenes;
using namespace hestenes::testing;
using Sampled = std::vector<Observation<double>>;

/// minimise ½(x − 2)² on [0, 3] with exact primal steps, under x ≤ `level` for 1000 steps and then
/// x ≤ 1. Returns the multiplier at the switch, and the steps until it is within 1e-3 of 1.
template <class Updater>
std::pair<double, int> recover(const Updater& updater, double level, bool restart = false) {
  auto dual = at_most(updater, {level});
  const auto step = [&] { dual.update(vector({std::clamp(2 - dual.weights()[0], 0.0, 3.0)})); };
  for (int t = 0; t < 1000; ++t) step();
  const double wound = dual.weights()[0];
  dual.set_bounds(0, -infinity, 1);
  if (restart) dual.restart(0);
  int steps = 0;
  for (; steps < 5000 && std::abs(dual.weights()[0] - 1) > 1e-3; ++steps) step();
  return {wound, steps};
}

TEST_CASE("a cap or a restart cures wind-up") {
  const GradientAscent ascent({.step = 0.1});
  CHECK(std::abs(recover(ascent, -1).first - 100.96) < 0.005);
  CHECK(recover(ascent, -1).second == 1056);
  CHECK(recover(Capped(ascent, 10), -1) == std::pair(10.0, 146));
  CHECK(recover(ascent, -1, true).second == 66);
  CHECK(recover(Restarting(ascent), -1).second == 67);
  const OptimisticAscent control({.step = 0.1, .optimism = 0.5});
  CHECK(recover(control, -1).second > 1000);
  CHECK(recover(Capped(control, 10), -1).second < 200);
}

TEST_CASE("a long slack spell leaves no debt") {
  auto dual = at_most(OptimisticAscent({.step = 0.1}), {3});
  for (int step = 0; step < 1000; ++step) dual.update(vector({2}));
  dual.set_bounds(0, -infinity, 1);
  CHECK(dual.update(vector({2}))[0] == 0.1);
}

TEST_CASE("a restart also clears the controller's memory") {
  auto dual = at_most(OptimisticAscent({.step = 0.25}), {0});
  dual.update(vector({100}));
  dual.restart(0);
  CHECK(dual.update(vector({1}))[0] == 0.25);
}

TEST_CASE("a row that is seen now and then behaves as if it were alone") {
  const auto check = [](const auto& updater) {
    auto masked = at_most(updater, {0, 0});
    auto sampled = masked;
    auto alone = at_most(updater, {0});
    support::Random random(3);
    for (int step = 0; step < 50; ++step) {
      const bool seen = random.uniform() < 0.4;
      const Eigen::VectorXd values = vector({1, seen ? random.uniform(-1, 2) : std::nan("")});
      masked.update(values, std::array{true, seen});
      sampled.update(seen ? Sampled{{1, values[1]}, {0, 1}} : Sampled{{0, 1}});
      if (seen) alone.update(values.tail(1));
      CHECK(masked.weights()[1] == alone.weights()[0]);
    }
    CHECK(alone.weights()[0] > 0);
    CHECK(Snapshot(masked) == Snapshot(sampled));
  };
  check(OptimisticAscent({.step = 0.1, .smoothing = 0.5}));
  check(AugmentedLagrangian({.step = 0.1}));
}

struct Counting {
  double update(double& multiplier, NoMemory& /*memory*/, const Reading<double>& reading) const {
    ++*calls;
    return multiplier = reading.ascend(multiplier, 1);
  }

  void observe(const Reading<double>& /*reading*/) const { ++*calls; }

  int* calls;
};

TEST_CASE("a sample of a million rows touches those rows only") {
  int calls = 0;
  DualState<double, Counting> dual({&calls}, 1'000'000);
  dual.set_bounds(999'999, 0, 0);
  CHECK(dual.update(Sampled{{999'999, -2}, {5, 3}})[999'999] == -2);
  CHECK(calls == 4);
}

TEST_CASE("each group has its own updater and schedule") {
  const GradientAscent ascent({.step = 1}, StepDecay({.factor = 0.5, .every = 3}));
  const AugmentedLagrangian penalty({.step = 0.1}, Constant(), GrowOnStall());
  auto together = at_most(Grouped(Group(1, ascent), Group(2, penalty)), {0, 1, 2});
  auto first = at_most(ascent, {0});
  auto second = at_most(penalty, {1, 2});
  support::Random random(4);
  for (int step = 0; step < 20; ++step) {
    const Eigen::VectorXd values = random.uniform_vector(3, 0, 4);
    together.update(values);
    CHECK(together.weights().head(1) == first.update(values.head(1)));
    CHECK(together.weights().tail(2) == second.update(values.tail(2)));
  }
  CHECK(second.gain() > 1);
  CHECK(
      rejects([&] { at_most(Grouped(Group(1, ascent), Group(2, penalty)), {0}); }, "cover 3 rows"));
}

TEST_CASE("a level tightens along its schedule") {
  auto dual =
      at_most(Tightening(GradientAscent({.step = 1}), 4, LinearRamp({.iterations = 4})), {0});
  for (const double expected : {0.0, 0.0, 0.5, 2.0, 4.5, 7.0}) {
    CHECK(dual.update(vector({2.5}))[0] == expected);
  }
}

TEST_CASE("bad values are refused before anything changes") {
  auto dual = at_most(OptimisticAscent({.step = 10}), {0, 0});
  dual.update(vector({1, 1}));
  const Snapshot before(dual);
  CHECK(rejects([&] { dual.update(vector({1, std::nan("")})); }, "row 1 is nan"));
  CHECK(rejects([&] { dual.update(vector({1})); }, "values has 1 entries"));
  CHECK(rejects([&] { dual.update(vector({1, 1}), std::array{true}); }, "observed"));
  CHECK(rejects([&] { dual.update(Sampled{{0, 1}, {2, 1}}); }, "row 2 does not exist"));
  CHECK(rejects([&] { dual.restart(0, -1); }, "sign"));
  CHECK(rejects([&] { dual.set_bounds(0, 2, 1); }, "no number lies between"));
  dual.update(vector({1e308, 1e308}));
  CHECK(Snapshot(dual) == before);
}

}  // namespace dual_state_tests
