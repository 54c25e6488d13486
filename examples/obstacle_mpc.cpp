// Nonlinear model predictive control: a unicycle drives round an obstacle, in closed loop. The
// solver is set up once; each step changes one bound and re-solves from the shifted plan, under a
// deadline and without allocating.

#include <chrono>
#include <hestenes/hestenes.hpp>
#include <print>

namespace hs = hestenes;

constexpr int horizon = 30;
constexpr int stage = 5;  // px, py, heading, speed, turn rate
constexpr double period = 0.1;
constexpr double radius = 0.5;
const Eigen::Vector2d goal(3, 1);
const Eigen::Vector2d obstacle(1.5, 0.3);

/// The next state, from a state and its inputs.
auto advance(const auto& v) {
  using std::cos, std::sin;
  return hs::Vector<hs::NumberOf<decltype(v)>, 3>(
      v[0] + period * v[3] * cos(v[2]), v[1] + period * v[3] * sin(v[2]), v[2] + period * v[4]);
}

auto planning_problem() {
  constexpr int n = stage * horizon + 3;
  const auto miss = [](const auto& p) { return (p - goal).squaredNorm(); };
  const auto effort = [](const auto& u) { return 0.1 * u.squaredNorm(); };
  const auto itself = [](const auto& v) { return v[0]; };
  const auto defect = [](const auto& v) { return (v.template tail<3>() - advance(v)).eval(); };
  const auto clearance = [](const auto& p) { return (p - obstacle).squaredNorm(); };
  const Eigen::VectorXd reach =
      Eigen::VectorXd::NullaryExpr(n, [](hs::Index j) { return j % stage < 3 ? hs::infinity : 1; });

  const auto positions = hs::window<2>(stage, stage);
  return hs::minimize(n, hs::sum(horizon, positions, miss) +
                             hs::sum(horizon, hs::window<2>(3, stage), effort))
      .subject_to(hs::equal(hs::each(3, hs::window<1>(), itself), Eigen::Vector3d::Zero()))
      .subject_to(hs::equal(hs::each(horizon, hs::window<8>(0, stage), defect)).named("dynamics"))
      .subject_to(hs::at_least(hs::each(horizon, positions, clearance), radius * radius))
      .within(hs::Box(-reach, reach));
}

int main() {
  hs::Solver solver(planning_problem(), hs::Options{.time_limit = period});
  auto& measured = solver.problem().constraint<0>();
  Eigen::VectorXd plan = Eigen::VectorXd::Zero(solver.problem().variables());
  Eigen::VectorXd multipliers = Eigen::VectorXd::Zero(solver.problem().rows());
  Eigen::Vector3d state = Eigen::Vector3d::Zero();
  double closest = hs::infinity;

  std::puts("step      x      y   iterations   microseconds");
  for (int step = 0; step < 60; ++step) {
    measured.lower = measured.upper = state;
    const auto began = std::chrono::steady_clock::now();
    const auto& result = step == 0 ? solver.solve(plan) : solver.solve({plan, multipliers});
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - began;
    if (step % 10 == 0) {
      std::println("{:4} {:6.3f} {:6.3f} {:12} {:14.0f}", step, state[0], state[1],
                   result.iterations, took.count());
    }
    // After a missed deadline the best plan so far serves, if it is feasible; else the old one
    // does.
    if (result.residuals.violation < 1e-4) plan = result.x, multipliers = result.multipliers;

    plan.head<3>() = state;
    state = advance(plan) + Eigen::Vector3d(0, 0.001, 0);  // a side wind that the model lacks
    closest = std::min(closest, (state.head<2>() - obstacle).norm());
    std::copy(plan.begin() + stage, plan.end(), plan.begin());
  }

  const double remaining = (state.head<2>() - goal).norm();
  std::println("{:.3f} from the goal; closest to the obstacle's centre {:.3f}, with radius {:.3f}",
               remaining, closest, radius);
  return remaining < 0.1 && closest > radius - 0.01 ? 0 : 1;
}
