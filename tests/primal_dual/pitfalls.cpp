#include "problems.hpp"
#include "support/catch.hpp"

namespace pitfall_tests {

using namespace hestenes;
using namespace hestenes::testing;
using Complex = std::complex<double>;

/// NaN outside the real domain, as the real logarithm.
Complex real_log(Complex z) { return z.real() > 0 ? std::log(z) : std::nan(""); }

void check_solved(const Result<double>& result, std::initializer_list<double> x,
                  double tolerance = 1e-5) {
  INFO(result);
  CHECK(result.solved());
  CHECK(distance(result.x, x) < tolerance);
}

/// Not solved, with finite numbers that belong to the point returned.
void check_failed(const Small& problem, const Result<double>& result) {
  INFO(result);
  VectorXd values(problem.rows());
  CHECK(!result.solved());
  CHECK((all_finite(result.x) && all_finite(result.multipliers)));
  CHECK(problem.evaluate(result.x, values) == result.objective);
  CHECK(values == result.constraints);
}

const Options brief{.max_iterations = 2000};

TEST_CASE("an infeasible problem ends unsolved, and names its rows") {
  const Small apart({0.5, 0}, {{-infinity, 1}, {3, infinity}}, [](const Numbers& x) {
    return Numbers{square(x[0]) + square(x[1]), square(x[0]) + square(x[1]), x[0] + x[1]};
  });
  const Small narrowly({0, 0}, {{1.001, infinity}, {-infinity, 1}}, [](const Numbers& x) {
    return Numbers{square(x[0]) + square(x[1]), x[0] + x[1], x[0] + x[1]};
  });
  for (const auto& [problem, gap] : {std::pair(apart, 1.0), std::pair(narrowly, 5e-4)}) {
    for (const auto& result : {run(problem, PrimalDual()), run(problem, alm(1, 0.01), brief)}) {
      check_failed(problem, result);
      CHECK(result.residuals.violation >= gap * (1 - 1e-9));
      CHECK(!result.rows_at_fault.empty());
    }
    CHECK(run(problem, PrimalDual()).message.find("may be infeasible") != std::string::npos);
  }
}

TEST_CASE("NaN in a row at the start is an error that names the row") {
  Small problem({1}, {nonpositive}, [](const Numbers& x) {
    return Numbers{square(x[0] - 1.0), -real_log(x[0] - 2.0)};
  });
  for (const auto& result : {run(problem, PrimalDual()), run(problem, pi(1))}) {
    CHECK(result.status == Status::evaluation_error);
    CHECK(result.rows_at_fault == std::vector<Index>{0});
  }
  problem.start[0] = 5;
  check_solved(run(problem, PrimalDual()), {3});
  check_solved(run(problem, pi(5, 0.02)), {3});
}

TEST_CASE("a feasible stationary point with a multiplier on a slack row is not solved") {
  const Small problem({5}, {nonpositive},
                      [](const Numbers& x) { return Numbers{square(x[0] - 1.0), 3.0 - x[0]}; });
  check_solved(solve(problem, {problem.start, vector({8})}, alm(1)), {3});
  check_solved(solve(problem, {problem.start, vector({10})}, PrimalDual()), {3});
  check_failed(problem, solve(problem, {problem.start, vector({10})}, alm(1, 1e-14), brief));
}

TEST_CASE("scaling neither misleads the self-tuning rule nor passes a wrong point") {
  for (const double scale : {1e-10, 1.0, 1e10}) {
    const Small problem({0, 0}, {{-infinity, 1}}, [scale](const Numbers& x) {
      return Numbers{scale * (square(x[0] - 3.0) + square(x[1] + 1.0)), x[0] + x[1]};
    });
    const auto result = run(problem, PrimalDual());
    check_solved(result, {2.5, -1.5});
    CHECK(std::abs(result.multipliers[0] / scale - 1) < 1e-4);
    CHECK(run(problem, pi(1), brief).solved() == (scale == 1));
  }
  const Small rows({0, 0}, {nonpositive, nonpositive}, [](const Numbers& x) {
    return Numbers{square(x[0] - 2.0) + square(x[1] - 2.0), 1e8 * (x[0] - 1.0),
                   1e-8 * (x[1] - 1.0)};
  });
  check_solved(run(rows, PrimalDual()), {1, 1});
  const Small variables({0, 0}, {{1, 1}}, [](const Numbers& x) {
    return Numbers{square(1e-4 * x[0] - 1.0) + square(1e4 * x[1] - 1.0), 1e-4 * x[0] + 1e4 * x[1]};
  });
  const auto result = run(variables, PrimalDual(), brief);
  CHECK((!result.solved() || std::abs(result.objective - 0.5) < 1e-4));
}

TEST_CASE("a step out of the domain is shortened, or ends the run at the last finite point") {
  const Small problem({5, 0}, {{-infinity, 0.1}}, [](const Numbers& x) {
    return Numbers{8.0 * x[0] - real_log(x[0]) + square(x[1] - 1.0), x[0] + x[1]};
  });
  check_solved(run(problem, PrimalDual()), {0.1, 0});
  const auto result = run(problem, PrimalDual(Momentum({.step = 0.2}), OptimisticAscent()));
  CHECK(result.status == Status::evaluation_error);
  check_failed(problem, result);
}

TEST_CASE("NaN in a product ends the run, and stays out of the state") {
  const Small kink({0}, {}, [](const Numbers& x) {
    return Numbers{Complex(-x[0].real(), x[0].real() > 0.25 ? std::nan("") : -x[0].imag())};
  });
  Solver solver(Products{kink}, pi(1));
  const auto& result = solver.solve(kink.start);
  CHECK(result.status == Status::evaluation_error);
  CHECK(distance(result.x, {0.3}) < 1e-15);
}

TEST_CASE("nothing is evaluated outside the box") {
  bool outside = false;
  Small problem({0.5, 0.5}, {{-infinity, 1.5}},
                [&](const Numbers& x) {
                  for (const Complex entry : {x[0], x[1]})
                    outside |= entry.real() < 0 || entry.real() > 1;
                  return Numbers{
                      x[0] * std::sqrt(x[0]) + x[0] + (1.0 - x[1]) * std::sqrt(1.0 - x[1]) - x[1],
                      x[0] + x[1]};
                },
                {0, 1});
  problem.start = GENERATE(vector({0.5, 0.5}), vector({-1e-17, 1}), vector({-3, 4}));
  check_solved(run(problem, PrimalDual()), {0, 1});
  check_solved(Solver(Products{problem}, PrimalDual()).solve(problem.start), {0, 1});
  check_solved(run(problem, PrimalDual(Momentum({.nesterov = true}), OptimisticAscent())), {0, 1});
  CHECK(!outside);
}

TEST_CASE("fixed variables keep their values") {
  Small problem({0, 0, 0}, {{3, 3}}, [](const Numbers& x) {
    return Numbers{square(x[0] - 1.0) + square(x[1] - 2.0) + square(x[2] - 3.0),
                   x[0] + x[1] + x[2]};
  });
  const auto check = [&](const auto& method) {
    problem.box = Box(vector({-infinity, 0.5, -infinity}), vector({infinity, 0.5, infinity}));
    check_solved(run(problem, method), {0.25, 0.5, 2.25});
    CHECK(run(problem, method).x[1] == 0.5);
    problem.box = Box(vector({1, 0.5, 1.5}), vector({1, 0.5, 1.5}));
    check_solved(run(problem, method), {1, 0.5, 1.5});
    problem.box = Box(vector({1, 1, 2}), vector({1, 1, 2}));
    CHECK(run(problem, method, brief).residuals.violation == 1);
    check_failed(problem, run(problem, method, brief));
  };
  check(PrimalDual());
  check(pi(1));
}

TEST_CASE("unbounded is said along feasible points only") {
  const Small ray({1, 0}, {{0, infinity}},
                  [](const Numbers& x) { return Numbers{-x[0] - x[1], x[1]}; });
  CHECK(run(ray, PrimalDual()).status == Status::unbounded);
  const Small empty({1, 0}, {nonpositive},
                    [](const Numbers& x) { return Numbers{-x[1], square(x[0]) + 1.0}; });
  check_failed(empty, run(empty, PrimalDual()));
  CHECK(run(empty, PrimalDual()).status != Status::unbounded);
  const Small quartic({3, 1}, {{-infinity, 1}, {0.5, infinity}}, [](const Numbers& x) {
    return Numbers{square(x[1]) - square(square(x[0])), x[0], x[0]};
  });
  check_solved(run(quartic, PrimalDual()), {1, 0});
  CHECK(run(quartic, alm(1)).status == Status::diverged);
}

TEST_CASE("redundant, constant and degenerate rows do no harm") {
  const auto with = [](Interval first, Interval second, double factor) {
    return Small({0, 0, 0}, {first, second}, [factor](const Numbers& x) {
      const Complex sum = x[0] + x[1] + x[2];
      return Numbers{square(x[0]) + 2.0 * square(x[1]) + 3.0 * square(x[2]), sum, factor * sum};
    });
  };
  for (const Small& problem : {with({11, 11}, {22, 22}, 2), with({11, 11}, zero, 0),
                               with({-infinity, 11}, {11, infinity}, 1)}) {
    for (const auto& result : {run(problem, PrimalDual()), run(problem, alm(1, 0.05))}) {
      check_solved(result, {6, 3, 2}, 1e-4);
      CHECK(max_norm(result.multipliers) < 100);
    }
  }
  const Small no_multiplier({1, 1}, {nonpositive}, [](const Numbers& x) {
    return Numbers{x[0] + square(x[1]), square(x[0])};
  });
  CHECK(distance(run(no_multiplier, PrimalDual(), brief).x, {0, 0}) < 2e-3);
}

TEST_CASE("more equalities than variables") {
  Small problem({2, 3}, {{25, 25}, {11, 11}, {12, 12}}, [](const Numbers& x) {
    return Numbers{x[0] + x[1], square(x[0]) + square(x[1]), x[0] + 2.0 * x[1], x[0] * x[1]};
  });
  check_solved(run(problem, PrimalDual()), {3, 4}, 1e-4);
  problem.bounds[2] = {13, 13};
  check_failed(problem, run(problem, PrimalDual(), brief));
}

TEST_CASE("a zero Jacobian at the start") {
  const auto circle = [](double shift) {
    return Small({0, 0}, {{4, 4}}, [shift](const Numbers& x) {
      return Numbers{square(x[0] - 3 * shift) + square(x[1] - 4 * shift),
                     square(x[0]) + square(x[1])};
    });
  };
  check_solved(run(circle(0.1), PrimalDual()), {1.2, 1.6});
  check_solved(run(circle(0.1), alm(0.5, 0.05)), {1.2, 1.6}, 1e-4);
  CHECK(run(circle(0), PrimalDual()).status == Status::stalled);
}

TEST_CASE("descent-ascent circles a linear problem that a gain settles") {
  const Small linear({0}, {{1, 1}}, [](const Numbers& x) { return Numbers{x[0], x[0]}; });
  const auto radius = [&](Order order) {
    const Path path = follow(linear, gda(order), 1000);
    return std::hypot(path.x(1000) - 1, path.multipliers(1000) + 1);
  };
  CHECK(std::abs(radius(Order::simultaneous) - 204.7) < 0.1);
  CHECK(std::abs(radius(Order::dual_first) - 1.4) < 0.1);
  check_failed(linear, run(linear, gda(Order::dual_first), brief));
  const Small concave({0}, {{1, 1}}, [](const Numbers& x) { return Numbers{-square(x[0]), x[0]}; });
  for (const auto& result :
       {run(linear, pi(1)), run(linear, alm(1)), run(linear, PrimalDual()), run(concave, pi(4)),
        run(concave, alm(4)), run(concave, PrimalDual())}) {
    check_solved(result, {1});
  }
  CHECK(run(concave, pi(1)).status == Status::diverged);
  CHECK(run(concave, alm(1)).status == Status::diverged);
}

TEST_CASE("no rows, and no objective") {
  const Small free({0}, {}, [](const Numbers& x) { return Numbers{square(x[0] - 3.0)}; });
  const Small level({0, 0}, {{1, 1}}, [](const Numbers& x) { return Numbers{0.0, x[0] + x[1]}; });
  check_solved(run(free, PrimalDual()), {3});
  check_solved(run(free, pi(1)), {3});
  check_solved(run(level, PrimalDual()), {0.5, 0.5});
  check_solved(run(level, pi(1)), {0.5, 0.5});
}

TEST_CASE("a problem that answers differently at one point is never solved") {
  // Each call is a batch of its own, and the start minimises every one of them.
  double batch = 0;
  const Small problem({0}, {}, [&](const Numbers& x) { return Numbers{square(x[0]) + ++batch}; });
  const auto result = run(problem, pi(1), {.max_iterations = 100});
  CHECK(!result.solved());
  CHECK(result.message.find("MiniBatch") != std::string::npos);
}

}  // namespace pitfall_tests
