#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "semi_infinite/literature.hpp"
#include "semi_infinite/standard.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/robust_tasks.hpp"

namespace working_set_tests {

namespace hs = hestenes;
using hs::testing::distance;
using namespace standard;

TEMPLATE_TEST_CASE("The default solves the standard problems from any start", "", RobustLinear,
                   MinMax, Watson2, Watson3, Watson4, Watson7, Chebyshev, HiddenSpike) {
  const auto problem = TestType::problem();
  support::Random random(4);
  for (int run = 0; run <= 20; ++run) {
    auto start = TestType::start();
    if (run > 0) start += 2 * random.normal_vector(start.size());
    const auto result = hs::solve(problem, start);
    INFO("run " << run << ": " << result);
    REQUIRE(result.status == hs::Status::solved);
    const Worst worst = TestType::worst(result.x);
    CHECK(worst.constraint <= 1e-6);
    CHECK(std::abs(worst.constraint - result.constraints.maxCoeff()) <= 1e-9);
    CHECK(std::abs(worst.objective - result.objective) <= 1e-9);
    // Watson 2 has two more local minima.
    const auto near = [&](double value) { return std::abs(result.objective - value) <= 1e-6; };
    CHECK((near(TestType::optimum) || (run > 0 && std::same_as<TestType, Watson2> &&
                                       (near(0.3819660) || near(2.4305340) || near(2.6180340)))));
  }
}

TEST_CASE("The default solves problems from the literature, at any scale") {
  support::Random random(5);
  for (const literature::Case& one : literature::cases()) {
    for (int run = 0; run < (one.dimension == 1 ? 2 : 1); ++run) {
      const double objective_scale = run == 0 ? 1 : random.index(2) ? 1e-8 : 1e8;
      const double constraint_scale = run == 0 ? 1 : random.index(2) ? 1e-8 : 1e8;
      Eigen::VectorXd start = one.start;
      if (run > 0 && one.unique) start += 2 * random.normal_vector(start.size());
      const auto problem = literature::make(one, objective_scale, constraint_scale);
      const auto result = hs::solve(problem, start);
      INFO(one.name << " times " << objective_scale << " and " << constraint_scale << ": "
                    << result);
      CHECK(result.status == hs::Status::solved);
      CHECK(std::abs(result.objective / objective_scale - one.optimum) <=
            1e-6 * std::max(1.0, std::abs(one.optimum)));
      if (one.dimension > 1) continue;
      const literature::Constraint psi{one.kind, one.parameter, 1};
      const auto along = [&](double w) { return psi(result.x, Vector1d(w)); };
      CHECK(highest_on(one.lower, one.upper, along, one.parameter > 100 ? 20'011 : 1009) <= 1e-6);
    }
  }
}

TEST_CASE("The result lists the worst cases and what they rest on") {
  const auto spike = hs::solve(HiddenSpike::problem(), HiddenSpike::start());
  REQUIRE(spike.families.size() == 1);
  CHECK(spike.families[0].row == 0);
  CHECK(spike.families[0].evidence == hs::Evidence::grid);
  CHECK(spike.families[0].samples == 4096);
  const auto cases = spike.families[0].worst_cases();
  REQUIRE(cases.size() == 2);
  CHECK(distance(cases[0].w, {0.3}) < 1e-6);
  CHECK(distance(cases[1].w, {0.828}) < 1e-4);
  // ∇f + Σλ∇ψ = 0, where ψ is linear in x.
  Vector2d pull = 2 * (spike.x - Vector2d(2, 2));
  for (const auto& worst : cases) {
    for (const int j : {0, 1}) {
      pull[j] += worst.multiplier * (HiddenSpike::psi(Vector2d::Unit(j), worst.w) + 1);
    }
  }
  CHECK(pull.norm() < 1e-5);
  CHECK(spike.multipliers[0] == cases[0].multiplier + cases[1].multiplier);

  const auto minimax = hs::solve(MinMax::problem(), MinMax::start());
  REQUIRE(minimax.families.size() == 2);
  CHECK(!minimax.families[0].row);
  CHECK(minimax.families[1].evidence == hs::Evidence::concavity);
  CHECK(distance(minimax.families[1].worst_cases()[0].w, {0.62233, -0.36963}) < 1e-4);
  std::ostringstream text;
  text << minimax;
  CHECK(text.str().find("row 0: the maximum rests on declared concavity") != std::string::npos);
}

TEST_CASE("A solver is set up once, and each cold run gives the same bits") {
  hs::Solver solver(HiddenSpike::problem());
  const auto fresh = hs::solve(HiddenSpike::problem(), HiddenSpike::start());
  const Vector2d other(-3, 7);
  const Vector2d start = HiddenSpike::start();
  CHECK(hs::testing::allocations_in([&] {
          solver.solve(other);
          solver.options().max_evaluations = 100;
          solver.solve(other);
          solver.options() = {};
          solver.solve(start);
        }) == 0);
  CHECK(solver.result().x == fresh.x);
  CHECK(solver.result().evaluations == fresh.evaluations);

  const auto& again = solver.solve(fresh);
  CHECK(again.solved());
  CHECK(again.iterations == 0);
}

TEST_CASE("At a limit the numbers belong to the returned point") {
  const auto problem = HiddenSpike::problem();
  for (const hs::Count budget : {1, 2, 20, 50, 100, 200, 1000, 4500}) {
    const auto result = hs::solve(problem, HiddenSpike::start(), {.max_evaluations = budget});
    CHECK(result.status == hs::Status::evaluation_limit);
    CHECK(result.evaluations == budget);
    CHECK(hs::all_finite(result.x));
    if (budget >= 50) CHECK(result.objective == HiddenSpike::f(result.x));
    if (budget < 4096) CHECK(result.families[0].evidence == hs::Evidence::unchecked);
  }
  // The first iterates overrun the spike unseen, and the final search must say so.
  const auto early = hs::solve(problem, HiddenSpike::start(), {.max_iterations = 1});
  CHECK(early.status == hs::Status::iteration_limit);
  CHECK(std::abs(early.constraints[0] - HiddenSpike::worst(early.x).constraint) < 1e-9);
  CHECK(hs::solve(problem, HiddenSpike::start(), {.time_limit = 0}).status ==
        hs::Status::time_limit);
}

TEST_CASE("Far from feasibility, a network's multiplier does not run away") {
  constexpr int samples = 100;
  constexpr int features = 60;
  support::Random random(1);
  const Eigen::MatrixXd blank = Eigen::MatrixXd::Zero(samples, 10);
  support::TwoTasks data{random.uniform_matrix(samples, features, 0, 0.5), {blank, blank}, true};
  for (int task = 0; task < 2; ++task) {
    for (int i = 0; i < samples; ++i) data.targets[task](i, (task == 0 ? i : i / 10) % 10) = 1;
    data.features += data.targets[task] * random.uniform_matrix(10, features, 0, 0.4);
  }
  support::TwoTaskNetwork network(std::move(data), 8);
  const auto problem = support::task_priority({.network = &network, .task = 0, .decay = 0.01},
                                              {.network = &network, .task = 1, .threshold = 0.5});
  for (int run = 0; run < 4; ++run) {
    const Eigen::VectorXd start =
        network.initial_weights() + random.normal_vector(network.size()) / 100;
    double largest = 0;
    (void)hs::solve(
        problem, start, hs::WorkingSetBarrier(), {.max_iterations = 10},
        [&](const hs::Progress<double>& now) { largest = std::max(largest, now.multipliers[0]); });
    CHECK(largest > 0);
    CHECK(largest < 1000);
  }
}

}  // namespace working_set_tests
