#include <chrono>
#include <thread>

#include "problems.hpp"
#include "support/catch.hpp"

namespace driver_tests {

using namespace hestenes;
using namespace hestenes::testing;

template <class M>
Solver<const Small&, M> solver_of(const Small& problem, const M& method, Options options = {}) {
  return {problem, method, options};
}

bool same(const Result<double>& first, const Result<double>& second) {
  return first.status == second.status && first.x == second.x &&
         first.multipliers == second.multipliers && first.iterations == second.iterations &&
         first.evaluations == second.evaluations;
}

/// Three bounded inputs steer a state from `origin`, to end at 1 or below.
Small steering(const double& origin) {
  return {{0, 0, 0},
          {{-infinity, 1}},
          [&origin](const Numbers& u) {
            Numbers values{0.0, origin};
            for (std::size_t k = 0; k < 3; ++k)
              values[0] += square(values[1] += u[k]) + square(u[k]);
            return values;
          },
          {-1, 1}};
}

TEST_CASE("stepping by hand is the same run, and observers see all of it") {
  const Small problem = three_signs();
  std::vector<Count> seen;
  Status last = Status::running;
  const auto result = solve(problem, problem.start, pi(1), {}, [&](const Progress<double>& now) {
    seen.push_back(now.iteration);
    last = now.status;
    CHECK(now.upper[2] == 3);
  });
  CHECK((seen.front() == 0 && seen.back() == result.iterations));
  CHECK(static_cast<Count>(seen.size()) == result.iterations + 1);
  CHECK(last == Status::solved);

  auto solver = solver_of(problem, pi(1));
  CHECK(rejects([&] { solver.step(); }, "start()"));
  for (bool more = solver.start(problem.start); more;) more = solver.step();
  CHECK(same(solver.result(), result));
}

TEST_CASE("the stopping test is rare, and yet not late") {
  const Small problem = three_signs();
  const auto method = pi(1, 0.01, 0.01);
  Count checks = 0;
  const auto result = solve(problem, problem.start, method, {},
                            [&](const Progress<double>& now) { checks += now.checked ? 1 : 0; });
  const auto eager =
      run(problem, PrimalDual(method.optimizer(), method.updater(), {.check_every = 1}));
  CHECK(checks < result.iterations / 30);
  CHECK(result.iterations <= eager.iterations + 10);
}

TEST_CASE("a run that swings across a bound keeps a feasible point from its swings") {
  // Descent-ascent circles x = 1 for ever, with a period of 64 steps that would hide from fixed
  // waits.
  const Small problem({0.5}, {{-infinity, 1}},
                      [](const Numbers& x) { return Numbers{-x[0], x[0]}; });
  const double step = 2 * std::sin(std::acos(-1.0) / 64);
  Count feasible = 0;
  solve(problem, {vector({1.1}), vector({1.1})}, gda(Order::dual_first, step, step),
        {.max_iterations = 2000},
        [&](const Progress<double>& now) { feasible += now.checked && now.x[0] <= 1 ? 1 : 0; });
  CHECK(feasible >= 3);
}

TEST_CASE("a run that was stopped, or reached its limit, can be resumed") {
  const Small problem = three_signs();
  const auto whole = run(problem, pi(1));
  auto solver = solver_of(problem, pi(1), {.max_iterations = 30});
  const auto at_ten = [](const Progress<double>& now) {
    return now.iteration == 10 ? Control::stop : Control::proceed;
  };
  CHECK(solver.solve(problem.start, at_ten).status == Status::stopped);
  CHECK(solver.result().iterations == 10);
  CHECK(solver.resume().status == Status::iteration_limit);
  CHECK(solver.resume().iterations == 30);
  solver.options().max_iterations.reset();
  CHECK(same(solver.resume(), whole));
}

TEST_CASE("every evaluation limit is kept, and returns the best feasible point") {
  int calls = 0;
  Small problem = three_signs();
  problem.start = vector({0, 1, 3});
  problem.function = [&, inner = problem.function](const Numbers& x) {
    calls += (x[0] + x[1] + x[2]).imag() == 0 ? 1 : 0;
    return inner(x);
  };
  const auto check = [&](const auto& method) {
    for (Count limit = 1; limit <= 50; ++limit) {
      calls = 0;
      const auto result = run(problem, method, {.max_evaluations = limit});
      CHECK((calls == result.evaluations && calls <= limit));
      CHECK((result.status == Status::evaluation_limit || result.solved()));
      CHECK((result.objective <= 22 && result.residuals.feasibility <= 1e-6));
      VectorXd values(3);
      CHECK(problem.evaluate(result.x, values) == result.objective);
    }
  };
  check(pi(1));
  check(PrimalDual());
}

TEST_CASE("a deadline is overrun by one evaluation at most") {
  Small problem = three_signs();
  problem.function = [inner = problem.function](const Numbers& x) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return inner(x);
  };
  for (const auto& result : {run(problem, pi(1), {.time_limit = 0.005}),
                             run(problem, PrimalDual(), {.time_limit = 0.005})}) {
    CHECK(result.status == Status::time_limit);
    CHECK(result.evaluations <= 6);
  }
}

TEST_CASE("a solver forgets earlier runs, however they ended") {
  const auto check = [](const auto& method) {
    double origin = 3;
    const Small problem = steering(origin);
    auto solver = solver_of(problem, method, {.max_iterations = 2000});
    const Result<double> fresh = solver.solve(problem.start);
    CHECK(distance(fresh.x, {-1, -1, -0.5}) < 1e-5);
    for (const double other : {10.0, std::nan("")}) {
      origin = other;
      const Result<double> failed = solver.solve(problem.start);
      CHECK(!failed.solved());
      origin = 3;
      CHECK(same(solver.solve(problem.start), fresh));
      CHECK(std::abs(solver.solve(failed.x).objective - 7.5) < 1e-5);
    }
    solver.solve(problem.start, [](const Progress<double>&) { return Control::stop; });
    CHECK(same(solver.solve(problem.start), fresh));

    origin = 3.01;
    CHECK(solver.solve(fresh).evaluations <= run(problem, method).evaluations);
    CHECK(std::abs(solver.result().objective - 7.57025) < 1e-5);
  };
  check(PrimalDual(Adam({.step = 0.05}), OptimisticAscent({.step = 0.1})));
  check(alm(1));
  check(PrimalDual());
}

TEST_CASE("a user's exception passes through, and the next solve is sound") {
  struct Mine {};
  int countdown = GENERATE(1, 2, 3, 12);
  Small problem = three_signs();
  problem.function = [&, inner = problem.function](const Numbers& x) {
    if (--countdown == 0) throw Mine{};
    return inner(x);
  };
  auto solver = solver_of(problem, PrimalDual());
  bool caught = false;
  try {
    solver.solve(problem.start);
  } catch (const Mine&) {
    caught = true;
  }
  CHECK(caught);
  CHECK(same(solver.solve(problem.start), run(three_signs(), PrimalDual())));
}

TEST_CASE("misuse of a solve is refused by name") {
  const Small problem = three_signs();
  const auto refused = [&](const Start<double>& start, const Options& options, const char* words) {
    return rejects([&] { solve(problem, start, pi(1), options); }, words);
  };
  CHECK(refused(vector({0, 0}), {}, "start has 2 entries"));
  CHECK(refused(vector({0, std::nan(""), 0}), {}, "start[1]"));
  CHECK(refused({problem.start, vector({-1, 0, 0})}, {}, "start multipliers[0]"));
  CHECK(refused(problem.start, {.tolerance = 0}, "tolerance"));
  CHECK(refused(problem.start, {.max_iterations = -1}, "max_iterations"));
  CHECK(refused(problem.start, {.time_limit = std::nan("")}, "time_limit"));
  CHECK(rejects([] { PrimalDual({.check_every = -1}); }, "check_every"));
}

TEST_CASE("solves in threads, and inside another's observer, give the same bits") {
  const auto solve_for = [](std::size_t k) {
    const Small problem({0, 0}, {zero}, [k](const Numbers& x) {
      return Numbers{square(x[0] - static_cast<double>(k)) + square(x[1]), x[0] + x[1]};
    });
    return run(problem, PrimalDual());
  };
  std::array<Result<double>, 8> results;
  std::vector<std::thread> threads;
  for (std::size_t k = 0; k < 8; ++k)
    threads.emplace_back([&, k] { results[k] = solve_for(k + 1); });
  for (std::thread& thread : threads) thread.join();
  for (std::size_t k = 0; k < 8; ++k) CHECK(same(results[k], solve_for(k + 1)));
  CHECK(distance(results[7].x, {4, -4}) < 1e-5);

  const Small problem = three_signs();
  const auto nested = [&](const Progress<double>&) { CHECK(same(solve_for(1), results[0])); };
  CHECK(same(solve(problem, problem.start, PrimalDual(), {}, nested), run(problem, PrimalDual())));
}

}  // namespace driver_tests
