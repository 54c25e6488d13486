#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "multipliers/formulas.hpp"
#include "support/catch.hpp"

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

TEMPLATE_TEST_CASE("Infeasible problems are called so", "", WithJacobian, WithProducts) {
  const auto disc = run(TestType(2, {up_to(1), from(3)},
                                 [](auto* x, auto* c) {
                                   c[1] = x[0] + x[1];
                                   return c[0] = square(x[0]) + square(x[1]);
                                 }),
                        {0.5, 0});
  CHECK(disc.status == Status::infeasible);
  CHECK(disc.residuals.violation >= 1);
  CHECK(disc.residuals.violation < 1.6);
  CHECK_FALSE(disc.rows_at_fault.empty());

  const auto gap = run(TestType(2, {from(1.001), up_to(1)},
                                [](auto* x, auto* c) {
                                  c[0] = c[1] = x[0] + x[1];
                                  return square(x[0]) + square(x[1]);
                                }),
                       {0, 0});
  CHECK(gap.status == Status::infeasible);
  CHECK(gap.residuals.violation < 1e-3);

  CHECK(run(TestType(2, {up_to(0)},
                     [](auto* x, auto* c) {
                       c[0] = square(x[0]) + 1.0;
                       return -x[1];
                     }),
            {1, 0})
            .status == Status::infeasible);
}

TEMPLATE_TEST_CASE("Unbounded is said only along feasible points", "", WithJacobian, WithProducts) {
  const auto valley = [](auto* x, auto* c) {
    c[0] = x[0] - x[1];
    c[1] = x[1];
    return -x[0] - x[1];
  };
  CHECK(run(TestType(2, {exactly(1), from(0)}, valley), {1, 0}).status == Status::unbounded);
  CHECK(run(TestType(2, {exactly(1), from(0)}, valley), {-4, 7}).status == Status::unbounded);
  CHECK(run(TestType(1, {}, [](auto* x, auto*) { return x[0]; }), {1}).status == Status::unbounded);
  CHECK(reaches(run(TestType(2, {up_to(1), from(0.5)},
                             [](auto* x, auto* c) {
                               c[0] = c[1] = x[0];
                               return square(x[1]) - square(square(x[0]));
                             }),
                    {3, 1}),
                {1, 0}));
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

TEMPLATE_TEST_CASE("NaN is an error at the start and a shorter step later", "", WithJacobian,
                   WithProducts) {
  const TestType problem(1, {up_to(0)}, [](auto* x, auto* c) {
    c[0] = -std::log(x[0] - 2.0);
    return square(x[0] - 1.0);
  });
  const auto failed = run(problem, {1});
  CHECK(failed.status == Status::evaluation_error);
  CHECK(failed.rows_at_fault == std::vector<Index>{0});
  CHECK(reaches(run(problem, {5}), {3}));
  CHECK(reaches(run(TestType(2, {up_to(0.1)},
                             [](auto* x, auto* c) {
                               c[0] = x[0] + x[1];
                               return 8.0 * x[0] - std::log(x[0]) + square(x[1] - 1.0);
                             }),
                    {5, 0}),
                {0.1, 0}));
}

TEMPLATE_TEST_CASE("No scaling changes the answer", "", WithJacobian, WithProducts) {
  for (const double scale : {1e-10, 1.0, 1e10}) {
    const auto result = run(TestType(2, {up_to(1)},
                                     [scale](auto* x, auto* c) {
                                       c[0] = x[0] + x[1];
                                       return scale * (square(x[0] - 3.0) + square(x[1] + 1.0));
                                     }),
                            {0, 0});
    CHECK(reaches(result, {2.5, -1.5}));
    CHECK(distance(result.multipliers / scale, {1}) < 1e-4);
  }
  const auto rows = run(TestType(2, {up_to(0), up_to(0)},
                                 [](auto* x, auto* c) {
                                   c[0] = 1e8 * (x[0] - 1.0);
                                   c[1] = 1e-8 * (x[1] - 1.0);
                                   return square(x[0] - 2.0) + square(x[1] - 2.0);
                                 }),
                        {0, 0});
  CHECK(reaches(rows, {1, 1}));
  CHECK(distance(rows.multipliers.cwiseProduct(vector({1e8, 1e-8})), {2, 2}) < 1e-4);
  const auto columns = run(TestType(2, {exactly(1)},
                                    [](auto* x, auto* c) {
                                      c[0] = 1e-4 * x[0] + 1e4 * x[1];
                                      return square(1e-4 * x[0] - 1.0) + square(1e4 * x[1] - 1.0);
                                    }),
                           {0, 0});
  CHECK(columns.solved());
  CHECK(distance(columns.x.cwiseProduct(vector({1e-4, 1e4})), {0.5, 0.5}) < 1e-4);
}

TEMPLATE_TEST_CASE("Bounds are never left, and may fix variables", "", WithJacobian, WithProducts) {
  TestType edge(2, {up_to(1.5)}, [](auto* x, auto* c) {
    c[0] = x[0] + x[1];
    return x[0] * std::sqrt(x[0]) + x[0] + (1.0 - x[1]) * std::sqrt(1.0 - x[1]) - x[1];
  });
  edge.within(vector({0, 0}), vector({1, 1}));
  for (const Entries start : {Entries{0.5, 0.5}, {-1e-17, 1}, {-3, 4}})
    CHECK(reaches(run(edge, start), {0, 1}));

  TestType fixed(3, {exactly(3)}, [](auto* x, auto* c) {
    c[0] = x[0] + x[1] + x[2];
    return square(x[0] - 1.0) + square(x[1] - 2.0) + square(x[2] - 3.0);
  });
  fixed.within(vector({-infinity, 0.5, -infinity}), vector({infinity, 0.5, infinity}));
  CHECK(reaches(run(fixed, {0, 0, 0}), {0.25, 0.5, 2.25}));
  fixed.within(vector({1, 0.5, 1.5}), vector({1, 0.5, 1.5}));
  CHECK(reaches(run(fixed, {0, 0, 0}), {1, 0.5, 1.5}));
  fixed.within(vector({1, 1, 2}), vector({1, 1, 2}));
  CHECK(run(fixed, {0, 0, 0}).status == Status::infeasible);
}

TEMPLATE_TEST_CASE("Redundant, surplus and flat rows need no care", "", WithJacobian,
                   WithProducts) {
  CHECK(reaches(run(TestType(3, {up_to(11), from(11), exactly(22), exactly(0)},
                             [](auto* x, auto* c) {
                               c[0] = c[1] = x[0] + x[1] + x[2];
                               c[2] = 2.0 * c[0];
                               c[3] = 0;
                               return square(x[0]) + 2.0 * square(x[1]) + 3.0 * square(x[2]);
                             }),
                    {0, 0, 0}),
                {6, 3, 2}));
  CHECK(reaches(run(TestType(2, {up_to(0)},
                             [](auto* x, auto* c) {
                               c[0] = square(x[0]);
                               return x[0] + square(x[1]);
                             }),
                    {1, 1}),
                {0, 0}, 1.1e-3));

  const auto surplus = [](auto* x, auto* c) {
    c[0] = square(x[0]) + square(x[1]);
    c[1] = x[0] + 2.0 * x[1];
    c[2] = x[0] * x[1];
    return x[0] + x[1];
  };
  CHECK(
      reaches(run(TestType(2, {exactly(25), exactly(11), exactly(12)}, surplus), {2, 3}), {3, 4}));
  CHECK(run(TestType(2, {exactly(25), exactly(11), exactly(13)}, surplus), {2, 3}).status ==
        Status::infeasible);

  CHECK(reaches(run(TestType(2, {exactly(4)},
                             [](auto* x, auto* c) {
                               c[0] = square(x[0]) + square(x[1]);
                               return square(x[0] - 0.3) + square(x[1] - 0.4);
                             }),
                    {0, 0}),
                {1.2, 1.6}));
  const auto symmetric = run(TestType(2, {exactly(4)},
                                      [](auto* x, auto* c) {
                                        c[0] = square(x[0]) + square(x[1]);
                                        return c[0] + square(x[1]);
                                      }),
                             {0, 0});
  CHECK(symmetric.solved());
  CHECK(std::abs(symmetric.objective - 4) < 1e-4);
}

TEMPLATE_TEST_CASE("A missing objective or row is no special case", "", WithJacobian,
                   WithProducts) {
  CHECK(reaches(run(TestType(1, {}, [](auto* x, auto*) { return square(x[0] - 3.0); }), {0}), {3}));
  const auto any = run(TestType(2, {exactly(1)},
                                [](auto* x, auto* c) {
                                  c[0] = x[0] + x[1];
                                  return 0.0;
                                }),
                       {0, 0});
  CHECK(any.solved());
  CHECK(std::abs(any.x.sum() - 1) <= 1e-6);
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
