#pragma once

#include <array>
#include <thread>

#include "hestenes/driver/concepts.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

// What every solver owes to a user who runs it more than once.

namespace hestenes::testing {

inline bool same_run(const Result<double>& first, const Result<double>& second) {
  return first.status == second.status && first.x == second.x &&
         first.multipliers == second.multipliers && first.iterations == second.iterations &&
         first.evaluations == second.evaluations;
}

/// Ends runs by an observer, its exception and each limit. None may change a later run.
template <class S>
void check_interruptions(S& solver, const Eigen::VectorXd& start) {
  struct Own {};
  const Result<double> fresh = solver.solve(start);
  const Options options = solver.options();
  const auto recovers = [&] {
    solver.options() = options;
    return same_run(solver.solve(start), fresh);
  };
  const auto stop = [](const Progress<double>& /*now*/) { return Control::stop; };
  CHECK(solver.solve(start, stop).status == Status::stopped);
  CHECK(recovers());
  const auto throws = [](const Progress<double>& now) {
    if (now.iteration == 1) throw Own();
  };
  CHECK_THROWS_AS(solver.solve(start, throws), Own);
  CHECK(recovers());
  solver.options().time_limit = 0;
  CHECK(solver.solve(start).status == Status::time_limit);
  CHECK(recovers());
  solver.options().max_iterations = 0;
  CHECK(solver.solve(start).status == Status::iteration_limit);
  CHECK(recovers());
  const Eigen::VectorXd undefined = start * std::nan("");
  CHECK(rejects([&] { solver.solve(undefined); }, "start[0]"));
  CHECK(rejects([&] { solver.solve(Eigen::VectorXd::Zero(start.size() + 1)); }, "start has"));
  CHECK(recovers());
}

/// The solver holds the `steering` problem, whose origin `move_to` changes. Runs from the `bad`
/// origins fail, and neither they nor their results spoil a later one.
template <class S>
void check_resolves(S& solver, const std::function<void(double)>& move_to,
                    std::initializer_list<double> bad = {10, std::nan("")}) {
  const Eigen::VectorXd start = Eigen::VectorXd::Zero(3);
  move_to(3);
  const Result<double> fresh = solver.solve(start);
  CHECK(fresh.solved());
  CHECK(distance(fresh.x, {-1, -1, -0.5}) < 1e-5);
  CHECK(solver.solve(fresh).iterations <= 1);
  move_to(3.01);
  const Count cold = solver.solve(start).evaluations;
  CHECK(solver.solve(fresh).evaluations <= cold);
  CHECK(distance(solver.result().x, {-1, -1, -0.505}) < 1e-5);
  for (const double origin : bad) {
    move_to(origin);
    const Result<double> failed = solver.solve(start);
    INFO("from " << origin << ": " << failed);
    CHECK(failed.status == (std::isnan(origin) ? Status::evaluation_error : Status::infeasible));
    move_to(3);
    CHECK(same_run(solver.solve(start), fresh));
    CHECK(solver.solve(failed).solved());
    CHECK(distance(solver.result().x, {-1, -1, -0.5}) < 1e-5);
  }
  check_interruptions(solver, start);
}

/// `solve_for(k)` makes a solver of its own. Eight at once give the bits of serial runs.
inline void check_threads(const std::function<Result<double>(double)>& solve_for) {
  std::array<Result<double>, 8> results;
  std::vector<std::thread> threads;
  for (std::size_t k = 0; k < results.size(); ++k) {
    threads.emplace_back([&, k] { results[k] = solve_for(static_cast<double>(k + 1)); });
  }
  for (std::thread& thread : threads) thread.join();
  for (std::size_t k = 0; k < results.size(); ++k) {
    CHECK(results[k].solved());
    CHECK(same_run(results[k], solve_for(static_cast<double>(k + 1))));
  }
}

}  // namespace hestenes::testing
