#include "support/pitfalls.hpp"

#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/methods/semi_infinite/discretization.hpp"
#include "hestenes/methods/semi_infinite/gdma.hpp"
#include "hestenes/methods/semi_infinite/idb_pd.hpp"
#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "support/repeated.hpp"

namespace pitfall_tests {

using namespace hestenes;
using namespace hestenes::testing;
using Eigen::VectorXd;

/// ψ = c₀(x) − bound − w², whose maximum is the first row. It is −1 − w² without a source.
struct FirstRow {
  WithJacobian* source;
  double bound;

  double operator()(const VectorXd& x, const VectorXd& w) const {
    if (source == nullptr) return -1 - square(w[0]);
    VectorXd rows(source->rows());
    source->evaluate(x, rows);
    return rows[0] - bound - square(w[0]);
  }

  void gradient_x(const VectorXd& x, const VectorXd& w, VectorXd& out) const {
    out.setZero();
    if (source == nullptr) return;
    (*this)(x, w);
    for (Index j = 0; j < x.size(); ++j) {
      source->differentiate(x, j);
      out[j] = WithJacobian::slope(source->values[0]);
    }
  }

  static void gradient_w(const VectorXd& /*x*/, const VectorXd& w, VectorXd& out) { out = -2 * w; }
};

/// A family takes the place of the first row, if that has an upper bound alone.
auto with_family(WithJacobian& source) {
  WithJacobian finite = source;
  FirstRow psi{nullptr, 0};
  if (source.rows() > 0 && source.intervals[0].lower == -infinity) {
    psi = {&source, std::exchange(finite.intervals[0].upper, infinity)};
  }
  return for_all(1, Box(-1.0, 2.0), psi).attach_to(std::move(finite));
}

template <class M>
auto solver_for(WithJacobian& source, const M& method, const Options& options = {}) {
  return Solver(with_family(source), method, options);
}

template <class M>
Result<double> run(Pitfall<>& pitfall, const M& method, const Options& options = {}) {
  auto solver = solver_for(pitfall.problem, method, options);
  Result<double> result = solver.solve(pitfall.start);
  result.multipliers[0] += result.multipliers.tail(1)[0];
  CHECK_FALSE((pitfall.problem.strayed || solver.problem().finite().strayed));
  return result;
}

const SearchOptions coarse{.samples = 5, .check_samples = 17};
const WorkingSetBarrier full({.search = coarse});
const Discretization discretized(NewtonMultipliers{}, {.search = coarse});
const IdbPd barrier(GradientDescent({.step = 0.1}), ExperimentSchedule(), {.search = coarse});
const Gdma weighted(GradientDescent({.step = 0.1}), {.search = coarse});

TEST_CASE("The default and discretisation avoid every pitfall") {
  for (auto& pitfall : pitfalls()) {
    check_right(pitfall, run(pitfall, full));
    INFO("limited memory");
    check_right(pitfall, run(pitfall, WorkingSetBarrier({.memory = 5, .search = coarse})));
    INFO("discretisation");
    check_right(pitfall, run(pitfall, discretized));
  }
}

TEST_CASE("The single-loop methods claim nothing false at any pitfall") {
  for (auto& pitfall : pitfalls()) {
    check_honest(pitfall, run(pitfall, barrier, {.max_iterations = 80}));
    check_honest(pitfall, run(pitfall, weighted, {.max_iterations = 80}));
  }
}

TEST_CASE("No semi-infinite solver keeps anything of an earlier run") {
  double origin = 3;
  auto source = steering(origin);
  auto by_default = solver_for(source, full);
  check_resolves(by_default, [&](double next) { origin = next; });
  auto by_rounds = solver_for(source, discretized);
  check_resolves(by_rounds, [&](double next) { origin = next; });
  auto by_barrier = solver_for(source, barrier, {.max_iterations = 20});
  check_interruptions(by_barrier, VectorXd::Zero(3));
  auto by_weight = solver_for(source, weighted, {.max_iterations = 20});
  check_interruptions(by_weight, VectorXd::Zero(3));
}

TEST_CASE("Every semi-infinite method keeps each budget, and survives an exception in psi") {
  const auto check = [](const auto& method) {
    auto source = three_kinds_of_row<WithJacobian>();
    auto solver = solver_for(source, method, {.max_iterations = 20});
    const VectorXd start = vector({0, 1, 3});
    const Result<double> fresh = solver.solve(start);
    for (const long fatal : {1, 3, 30}) {
      source.calls = 0;
      source.on_call = [&] { require(source.calls != fatal, "from the model"); };
      CHECK(rejects([&] { solver.solve(start); }, "from the model"));
      CHECK(same_run(solver.solve(start), fresh));
    }
    source.on_call = {};
    for (Count budget = 1; budget <= 50; ++budget) {
      solver.options().max_evaluations = budget;
      const auto& result = solver.solve(start);
      CHECK(result.evaluations <= budget);
      CHECK((result.status == Status::evaluation_limit || result.solved()));
      VectorXd rows(3);
      if (!result.constraints.hasNaN()) CHECK(result.objective == source.evaluate(result.x, rows));
    }
  };
  check(full);
  check(discretized);
  check(barrier);
  check(weighted);
}

TEST_CASE("Semi-infinite solvers in threads give the bits of serial runs") {
  const auto check = [](const auto& method_for) {
    check_threads([&](double k) -> Result<double> {
      auto source = pulled_to(k);
      return solver_for(source, method_for(k)).solve(vector({0, 0}));
    });
  };
  check([](double /*k*/) { return full; });
  check([](double /*k*/) { return discretized; });
  check([](double k) {
    return Gdma(GradientDescent({.step = 0.4}), {.weight = k, .search = coarse});
  });
}

}  // namespace pitfall_tests
