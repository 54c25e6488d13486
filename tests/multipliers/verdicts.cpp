#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "support/catch.hpp"
#include "support/pitfalls.hpp"

namespace hestenes::testing::verdicts {

using Entries = std::initializer_list<double>;

template <class P>
Result<double> run(P problem, Entries start) {
  auto result = solve(problem, vector(start), MethodOfMultipliers());
  CHECK_FALSE(problem.strayed);
  CHECK(all_finite(result.x));
  return result;
}

bool reaches(const Result<double>& result, Entries x, double accuracy = 2e-5) {
  if (result.solved() && distance(result.x, x) < accuracy) return true;
  UNSCOPED_INFO(result);
  return false;
}

TEMPLATE_TEST_CASE("The classical method avoids every pitfall", "", WithJacobian, WithProducts) {
  for (auto& pitfall : pitfalls<TestType>()) {
    const auto result = solve(pitfall.problem, pitfall.start, MethodOfMultipliers());
    check_right(pitfall, result);
    CHECK(result.rows_at_fault.empty() == (result.solved() || result.status == Status::unbounded));
    if (result.solved()) {
      CHECK(solve(pitfall.problem, result, MethodOfMultipliers()).iterations == 0);
    }
    CHECK_FALSE(pitfall.problem.strayed);
  }
}

TEST_CASE("An infeasible result is near the least violation") {
  const auto disc = [](auto* x, auto* c) {
    c[1] = x[0] + x[1];
    return c[0] = square(x[0]) + square(x[1]);
  };
  CHECK(run(WithJacobian(2, {up_to(1), from(3)}, disc), {0.5, 0}).residuals.violation < 1.6);
}

TEST_CASE("A narrow domain does not make a maximum of the violation a verdict") {
  const WithJacobian problem(2, {exactly(4)}, [](auto* x, auto* c) {
    c[0] = square(x[0]) + square(x[1]);
    return c[0] - std::log(1e-4 - square(x[1]));
  });
  const auto result = run(problem, {0, 0});
  CHECK(result.solved());
  CHECK(distance(result.x.cwiseAbs(), {2, 0}) < 1e-5);
}

TEMPLATE_TEST_CASE("Unbounded is said only along feasible points", "", WithJacobian, WithProducts) {
  const auto valley = [](auto* x, auto* c) {
    c[0] = x[0] - x[1];
    c[1] = x[1];
    return -x[0] - x[1];
  };
  CHECK(run(TestType(2, {exactly(1), from(0)}, valley), {-4, 7}).status == Status::unbounded);
  CHECK(run(TestType(1, {}, [](auto* x, auto*) { return x[0]; }), {1}).status == Status::unbounded);
  CHECK(reaches(run(TestType(1, {up_to(1)},
                             [](auto* x, auto* c) {
                               c[0] = std::atan(x[0]);
                               return -x[0];
                             }),
                    {0}),
                {std::tan(1.0)}));
  CHECK(reaches(run(TestType(1, {}, [](auto* x, auto*) { return square(x[0] - 1e12); }), {0}),
                {1e12}, 1e-3));
}

TEST_CASE("A start where every gradient vanishes leads to a minimum") {
  const WithJacobian problem(2, {exactly(4)}, [](auto* x, auto* c) {
    c[0] = square(x[0]) + square(x[1]);
    return c[0] + square(x[1]);
  });
  const auto result = run(problem, {0, 0});
  CHECK(result.solved());
  CHECK(std::abs(result.objective - 4) < 1e-4);
}

TEST_CASE("A multiplier on a slack row is not a solution") {
  WithJacobian problem(1, {from(3)}, [](auto* x, auto* c) { return square((c[0] = x[0]) - 1.0); });
  const auto result = solve(problem, {vector({5}), vector({-10})}, MethodOfMultipliers());
  CHECK(reaches(result, {3}));
  CHECK(distance(result.multipliers, {-4}) < 1e-4);
}

TEST_CASE("Single precision converges on gradients where the objective is flat") {
  Formulas<float, false> problem(2, {exactly(1)}, [](auto* x, auto* c) {
    using Number = std::remove_pointer_t<decltype(c)>;
    c[0] = x[0] + x[1];
    return Number(1e4) + square(x[0] - Number(1)) + square(x[1] - Number(2));
  });
  const auto result = solve(problem, Eigen::Vector2f(0, 0), MethodOfMultipliers());
  CHECK(result.solved());
  CHECK(distance(result.x, {0, 1}) < 1e-3);
}

}  // namespace hestenes::testing::verdicts
