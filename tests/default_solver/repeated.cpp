#include <chrono>
#include <thread>

#include "default_solver/formulas.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace default_solver::repeated {

/// Three bounded inputs steer a state from `initial`, which the problem reads at every call.
Exact control(const double& initial) {
  const double* s = &initial;
  return problem_of(
      cube(3, -1, 1),
      OF_X(square(*s + x[0]) + square(*s + x[0] + x[1]) + square(*s + x[0] + x[1] + x[2]) +
           square(x[0]) + square(x[1]) + square(x[2])),
      {at_most(OF_X(*s + x[0] + x[1] + x[2]), 1)});
}

const VectorXd origin = VectorXd::Zero(3);

bool identical(const Result& a, const Result& b) {
  return a.status == b.status && a.x == b.x && a.multipliers == b.multipliers &&
         a.iterations == b.iterations && a.evaluations == b.evaluations;
}

TEST_CASE("a warm start helps") {
  double initial = 3;
  const auto problem = control(initial);
  const Result cold = solve(problem, origin);
  CHECK_SOLVED_AT(cold, {-1, -1, -0.5});

  const Result again = solve(problem, cold);
  CHECK(again.solved());
  CHECK(again.iterations == 0);
  CHECK(again.x == cold.x);

  initial = 3.01;
  const Result nearby = solve(problem, cold);
  CHECK_SOLVED_AT(nearby, {-1, -1, -0.505});
  CHECK(nearby.evaluations <= 2);  // the start and the solution: no solve can take fewer

  const Result with_multipliers = solve(three_rows(), solve(three_rows(), origin));
  CHECK(with_multipliers.solved());
  CHECK(with_multipliers.iterations == 0);
}

TEST_CASE("a nearby nonlinear solve costs fewer evaluations than a cold one") {
  double area = 2;
  const double* least = &area;
  const auto problem = problem_of(cube(3, 0.1, 5), OF_X(exp(x[0]) + square(x[1]) + x[2]),
                                  {at_least(OF_X(x[0] * x[1] * x[2] - *least), 0)});
  const Result before = solve(problem, origin);
  area = 2.01;
  const Result warm = solve(problem, before), cold = solve(problem, origin);
  CHECK_SOLVED_AT(warm, cold.x);
  CHECK(warm.evaluations < cold.evaluations);
}

TEST_CASE("a solver keeps nothing of an earlier run") {
  double initial = 3;
  const auto problem = control(initial);
  const Result fresh = solve(problem, origin);
  Solver solver(problem);
  const auto like_new = [&] {
    initial = 3;
    return identical(solver.solve(origin), fresh);
  };
  CHECK(like_new());

  initial = 10;
  const Result failed = solver.solve(origin);
  CHECK(failed.status == Status::infeasible);
  CHECK(distance(failed.x, {-1, -1, -1}) < 1e-5);
  CHECK(like_new());
  CHECK(std::abs(solver.solve(failed).objective - 7.5) < 1e-5);

  initial = NAN;
  CHECK(solver.solve(origin).status == Status::evaluation_error);
  CHECK(like_new());

  CHECK(solver.solve(origin, [](const auto&) { return hs::Control::stop; }).status ==
        Status::stopped);
  CHECK(like_new());

  solver.options().time_limit = 0;
  CHECK(solver.solve(origin).status == Status::time_limit);
  solver.options() = {};
  CHECK(like_new());
}

TEST_CASE("a Jacobian entry that was zero at first is used later") {
  double factor = 0;
  const double* a = &factor;
  const auto problem = problem_of(cube(2), OF_X(square(x[0] - 2) + square(x[1] - 2)),
                                  {at_most(OF_X(x[0] + *a * x[1]), 1)});
  Solver solver(problem);
  const Result first = solver.solve(vector({0, 0}));
  CHECK_SOLVED_AT(first, {1, 2});
  factor = 1;
  const Result second = solver.solve(first);
  CHECK_SOLVED_AT(second, {0.5, 0.5});
}

TEST_CASE("solves allocate nothing after set-up") {
  double initial = 3;
  const auto problem = control(initial);
  Solver solver(problem);
  std::array<Status, 4> seen{};
  CHECK(hs::testing::allocations_in([&] {
          seen[0] = solver.solve(origin).status;
          initial = 3.5;
          seen[1] = solver.solve(solver.result()).status;
          initial = 10;
          seen[2] = solver.solve(origin).status;
          initial = NAN;
          seen[3] = solver.solve(origin).status;
        }) == 0);
  CHECK(seen ==
        std::array{Status::solved, Status::solved, Status::infeasible, Status::evaluation_error});
}

TEST_CASE("at any evaluation limit the result is a feasible point with its own values") {
  const auto problem = three_rows();
  for (hs::Count budget = 1; budget <= 50; ++budget) {
    const Result result = solve(problem, vector({0, 1, 3}), {.max_evaluations = budget});
    INFO(result);
    CHECK((result.solved() || result.status == Status::evaluation_limit));
    CHECK(result.evaluations <= budget);
    VectorXd rows(3);
    CHECK(problem.evaluate(result.x, rows) == result.objective);
    CHECK(rows == result.constraints);
    CHECK(result.objective <= 22);
    CHECK(result.residuals.violation <= 1e-6);
  }
}

TEST_CASE("a deadline is overrun by about one evaluation") {
  int calls = 0;
  const Formula slow([&](const auto* x) {
    ++calls;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return 100 * square(x[1] - square(x[0])) + square(1 - x[0]);
  });
  const Result result = solve(problem_of(cube(2), slow), vector({-1.2, 1}), {.time_limit = 0.005});
  CHECK(result.status == Status::time_limit);
  CHECK(calls <= 5 + 3);  // one evaluation comes with a gradient and a Hessian
}

TEST_CASE("a user's exception passes through and leaves the solver usable") {
  struct Own {
    int call;
  };
  int calls = 0, fatal = 0;
  const auto counted = [&](const Formula& formula) {
    return Formula([&, formula](const auto* x) {
      if (++calls == fatal) throw Own{calls};
      return formula(x);
    });
  };
  const auto problem = problem_of(cube(2), counted(OF_X(exp(x[0]) + square(x[1]))),
                                  {at_least(counted(OF_X(x[0] + x[1])), 2)});
  Solver solver(problem);
  const Result expected = solver.solve(vector({0, 0}));
  REQUIRE(expected.solved());
  for (int call = 1; call <= 12; ++call) {
    calls = 0, fatal = call;
    CHECK_THROWS_AS(solver.solve(vector({0, 0})), Own);
    CHECK(identical(solver.solve(vector({0, 0})), expected));
  }
}

TEST_CASE("threads and nested solves give the bits of a serial run") {
  const auto run = [](int k) {
    return solve(OF_X(square(x[0] - k) + square(x[1])), {equal(OF_X(x[0] + x[1]), 0)}, {0, 0});
  };
  const auto shared = three_rows();
  std::array<Result, 8> own, common;
  std::vector<std::thread> threads;
  for (int k = 0; k < 8; ++k) {
    threads.emplace_back([&, k] { own[k] = run(k + 1), common[k] = solve(shared, origin); });
  }
  for (std::thread& thread : threads) thread.join();
  const Result serial = solve(shared, origin);
  for (int k = 0; k < 8; ++k) {
    CHECK_SOLVED_AT(own[k], {(k + 1) / 2.0, -(k + 1) / 2.0});
    CHECK(identical(own[k], run(k + 1)));
    CHECK(identical(common[k], serial));
  }
  const auto nested = [&](const auto&) { CHECK(identical(solve(shared, origin), serial)); };
  CHECK(identical(Solver(shared).solve(origin, nested), serial));
}

}  // namespace default_solver::repeated
