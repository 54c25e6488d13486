#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/methods/semi_infinite/discretization.hpp"
#include "hestenes/methods/semi_infinite/gdma.hpp"
#include "hestenes/methods/semi_infinite/idb_pd.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "semi_infinite/literature.hpp"
#include "semi_infinite/standard.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace published_tests {

namespace hs = hestenes;
using hs::testing::distance, hs::testing::rejects;
using namespace standard;

inline double largest(std::span<const hs::Metric> metrics) {
  return std::max({metrics[0].value, metrics[1].value, metrics[2].value});
}

TEST_CASE("iDB-PD's direction solves its quadratic program") {
  support::Random random(7);
  for (int trial = 0; trial < 50; ++trial) {
    const Eigen::VectorXd p = random.normal_vector(4);
    const Eigen::VectorXd a = random.normal_vector(4);
    const double barrier = random.uniform(0, 1);
    hs::DualQp<double> qp(4, 1);
    qp.normals = a;
    qp.point = -p;
    qp.lower << -hs::infinity;
    qp.upper << -barrier * a.norm();
    REQUIRE(qp.solve(4, 1));
    const auto direction = [&](double value) -> Eigen::VectorXd {
      const hs::semi_infinite::Pressure<double> at{value, a.squaredNorm(), a.dot(p)};
      return -p - hs::semi_infinite::BarrierRule{}(at, barrier) * a;
    };
    CHECK(distance(direction(0.1), qp.point) < 1e-13);
    CHECK(direction(0) == -p);
  }
}

TEST_CASE("iDB-PD follows the published recurrence and reports its metrics") {
  constexpr double step = 0.1, ascent = 0.3, alpha = 0.5;
  const hs::IdbPd method(hs::GradientDescent({.step = step}),
                         hs::ExperimentSchedule({.barrier = alpha}), {.ascent = {.step = ascent}});
  hs::Solver solver(MinMax::problem(), method);
  Vector3d x = MinMax::start();
  Vector2d y(0, 0), w(0, 0);
  int pushes = 0;
  solver.start(x);
  for (int k = 0; k < 40; ++k) {
    const Vector3d p = x - Vector3d(2, 1, -1) + Vector3d(y[0], y[1] - y[0], y[1]);
    const Vector3d a = 2 * x + Vector3d(w[0], 0, w[1]);
    const double psi = MinMax::psi(x, w);
    const double barrier = alpha / std::pow(k + 2, 1.001);
    const double lambda =
        psi > 0 ? std::max(0.0, barrier * a.norm() - a.dot(p)) / a.squaredNorm() : 0;
    pushes += lambda > 0;
    const auto now = solver.progress();
    CHECK(distance(now.x, x) < 1e-12);
    CHECK(distance(Vector3d(now.metrics[0].value, now.metrics[1].value, now.metrics[2].value),
                   {(p + lambda * a).norm(), std::max(psi, 0.0), std::abs(lambda * psi)}) < 1e-12);
    x -= step * (p + lambda * a);
    const int logarithm = static_cast<int>(std::ceil(std::log(k + 2)));
    for (int j = 0; j < 2 * logarithm; ++j) y += ascent * (Vector2d(x[0] - x[1], x[1] + x[2]) - y);
    for (int j = 0; j < 10 * logarithm; ++j) {
      w = (w + ascent * (Vector2d(x[0], x[2]) - w)).cwiseMax(-1).cwiseMin(1);
    }
    CHECK(hs::testing::allocations_in([&] { solver.step(); }) == 0);
  }
  CHECK(pushes > 10);
  CHECK(pushes < 40);
}

TEST_CASE("iDB-PD returns its best iterate, whose residual decays with the horizon") {
  double previous = hs::infinity;
  for (const hs::Count horizon : {50, 400, 3200}) {
    const hs::TheoremSchedule schedule({.horizon = horizon, .smoothness = 4});
    const hs::IdbPd method(hs::GradientDescent({.step = schedule.step()}), schedule,
                           {.ascent = {.step = 1}});
    double best = hs::infinity;
    Vector3d at_best;
    const auto result =
        hs::solve(MinMax::problem(), MinMax::start(), method, {.max_iterations = horizon},
                  [&](const hs::Progress<double>& now) {
                    if (largest(now.metrics) <= best) at_best = now.x;
                    best = std::min(best, largest(now.metrics));
                  });
    CHECK(result.status == hs::Status::iteration_limit);
    CHECK(result.x == at_best);
    // The theorem's rate is T^(−1/3), a half for each factor of 8.
    CHECK(best < 0.6 * previous);
    previous = best;
  }
  CHECK(previous < 0.01);
}

TEST_CASE("The theorem's schedule follows the Łojasiewicz exponent") {
  const hs::TheoremSchedule schedule({.horizon = 1000, .exponent = 0.25});
  CHECK(std::abs(schedule.step() - 0.1) < 1e-15);
  CHECK(std::abs(schedule.barrier(8) - std::pow(10, -0.001)) < 1e-12);
  CHECK(schedule.objective_ascents(99) == 5);
  CHECK(schedule.constraint_ascents(0, 0) == 14);     // 2·log 1000
  CHECK(schedule.constraint_ascents(0, 1e-6) == 21);  // log(1000/1e-6)
  CHECK(rejects([] { hs::TheoremSchedule({.exponent = 1}); }, "exponent"));
}

TEST_CASE("Accelerated ascent is ahead of plain ascent where the step is short") {
  const auto gap = [](bool accelerated) {
    const hs::IdbPd method(hs::GradientDescent({.step = 1e-12}), hs::ExperimentSchedule(),
                           {.ascent = {.step = 0.005, .accelerated = accelerated}});
    const Vector3d start(0.5, 0, 0.5);
    hs::Solver solver(MinMax::problem(), method);
    solver.start(start);
    for (int k = 0; k < 10; ++k) solver.step();
    return MinMax::worst(start).constraint - solver.progress().constraints[0];
  };
  CHECK(gap(true) > 0);
  CHECK(gap(true) < gap(false) / 4);
}

TEST_CASE("iDB-PD takes any optimizer, and its result shows a violator that it missed") {
  const auto result = hs::solve(HiddenSpike::problem(), HiddenSpike::start(),
                                hs::IdbPd(hs::Adam({.step = 0.01})), {.max_iterations = 300});
  CHECK(result.status == hs::Status::iteration_limit);
  CHECK(result.objective < 4);
  CHECK(result.residuals.violation > 0.5);
  CHECK(std::abs(result.constraints[0] - HiddenSpike::worst(result.x).constraint) < 1e-9);
}

TEST_CASE("GDMA solves the problem only with the optimal multiplier as its weight") {
  const auto solve = [](double weight) {
    const hs::Gdma method(hs::GradientDescent({.step = 0.1}),
                          {.weight = weight, .ascent = {.step = 1}});
    return hs::solve(MinMax::problem(), MinMax::start(), method, {.max_iterations = 150});
  };
  // The problem is quadratic: (I + DᵀD + ρ·diag(3, 2, 3))x = (2, 1, −1), with ρ such that ψ = 0.
  const auto optimal = solve(0.65242016);
  CHECK(optimal.solved());
  CHECK(std::abs(optimal.objective - MinMax::optimum) < 1e-6);
  CHECK(solve(0.3).status == hs::Status::iteration_limit);
  CHECK(solve(2).status == hs::Status::iteration_limit);
}

TEST_CASE("Adaptive discretisation converges around a finite solver") {
  const hs::Discretization method(hs::NewtonMultipliers{});
  for (const literature::Case& one : literature::cases()) {
    if (one.name != "Watson 4, n = 3" && one.name != "Price M" && one.name != "spike of width 1e-3")
      continue;
    const auto result = hs::solve(literature::make(one), one.start, method);
    INFO(one.name << ": " << result);
    CHECK(result.solved());
    CHECK(std::abs(result.objective - one.optimum) < 1e-5);
  }
  auto problem = MinMax::problem();
  for (const bool promised : {true, false}) {
    const auto bounded = hs::max_over<2>(hs::Box(-2.0, 2.0), MinMax::phi);
    const auto result = hs::solve(hs::minimize<3>(promised ? bounded.concave() : bounded)
                                      .subject_to(std::get<1>(problem.families())),
                                  MinMax::start(), method);
    INFO(result);
    CHECK(result.solved());
    CHECK(std::abs(result.objective - MinMax::optimum) < 1e-5);
  }
}

}  // namespace published_tests
