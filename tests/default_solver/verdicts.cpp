#include "default_solver/formulas.hpp"
#include "support/catch.hpp"

namespace default_solver::verdicts {

const Formula norm([](const auto* x) { return square(x[0]) + square(x[1]); });
const Formula total([](const auto* x) { return x[0] + x[1]; });

TEST_CASE("an infeasible problem is reported with its least violation and its rows") {
  const auto apart = solve(norm, {at_most(norm, 1), at_least(total, 3)}, {0.5, 0});
  CHECK(apart.status == Status::infeasible);
  CHECK(hs::all_finite(apart.x));
  CHECK(apart.residuals.violation >= 1 - 1e-9);
  CHECK(!apart.rows_at_fault.empty());

  const auto narrowly = solve(norm, {at_least(total, 1.001), at_most(total, 1)}, {0, 0});
  CHECK(narrowly.status == Status::infeasible);
  CHECK(narrowly.residuals.violation >= 5e-4 - 1e-9);
  CHECK(narrowly.residuals.violation <= 1e-3 + 1e-6);
}

TEST_CASE("NaN in a constraint is an evaluation error that names it") {
  const Formula objective = OF_X(square(x[0] - 1));
  const std::vector rows{at_most(OF_X(-log(x[0] - 2)), 0)};
  const auto failed = solve(objective, rows, {1});
  CHECK(failed.status == Status::evaluation_error);
  CHECK(failed.rows_at_fault == std::vector<Index>{0});
  CHECK(failed.message.find("rule") != std::string::npos);

  const auto result = solve(objective, rows, {5});
  CHECK_SOLVED_AT(result, {3});
  CHECK(distance(result.multipliers, {4}) < 1e-4);
}

TEST_CASE("a feasible stationary point without complementarity is not a solution") {
  const auto problem = problem_of(cube(1), OF_X(square(x[0] - 1)), {at_most(OF_X(3 - x[0]), 0)});
  for (const double multiplier : {8.0, 10.0}) {
    const auto result = solve(problem, {vector({5}), vector({multiplier})});
    CHECK_SOLVED_AT(result, {3});
    CHECK(distance(result.multipliers, {4}) < 1e-4);
  }
}

TEST_CASE("the objective's scale changes only the multiplier") {
  const double scale = GENERATE(1e-10, 1.0, 1e10);
  const auto result =
      solve(OF_X(scale * (square(x[0] - 3) + square(x[1] + 1))), {at_most(total, 1)}, {0, 0});
  CHECK_SOLVED_AT(result, {2.5, -1.5});
  CHECK(distance(result.multipliers / scale, {1}) < 1e-4);
}

TEST_CASE("badly scaled rows and variables give the same solution") {
  const auto rows =
      solve(OF_X(square(x[0] - 2) + square(x[1] - 2)),
            {at_most(OF_X(1e8 * (x[0] - 1)), 0), at_most(OF_X(1e-8 * (x[1] - 1)), 0)}, {0, 0});
  CHECK_SOLVED_AT(rows, {1, 1});
  CHECK(distance(rows.multipliers.cwiseProduct(vector({1e8, 1e-8})), {2, 2}) < 1e-4);

  const auto units = solve(OF_X(square(1e-4 * x[0] - 1) + square(1e4 * x[1] - 1)),
                           {equal(OF_X(1e-4 * x[0] + 1e4 * x[1]), 1)}, {0, 0});
  CHECK(units.solved());
  CHECK(distance(units.x.cwiseProduct(vector({1e-4, 1e4})), {0.5, 0.5}) < 1e-5);
  CHECK(distance(units.multipliers, {1}) < 1e-4);
}

TEST_CASE("a step out of the objective's domain is shortened") {
  const auto result =
      solve(OF_X(8 * x[0] - log(x[0]) + square(x[1] - 1)), {at_most(total, 0.1)}, {5, 0});
  CHECK_SOLVED_AT(result, {0.1, 0});
  CHECK(distance(result.multipliers, {2}) < 1e-4);
}

TEST_CASE("no function is evaluated outside the bounds") {
  bool outside = false;
  const Formula watched([&](const auto* x) {
    outside |= x[0] < 0 || x[0] > 1 || x[1] < 0 || x[1] > 1;
    return pow(x[0], 1.5) + x[0] + pow(1 - x[1], 1.5) - x[1];
  });
  const std::vector rows{at_most(total, 1.5)};
  for (const VectorXd& start : {vector({0.5, 0.5}), vector({-1e-17, 1}), vector({-3, 4})}) {
    const auto exact = solve(problem_of(cube(2, 0, 1), watched, rows), start);
    CHECK_SOLVED_AT(exact, {0, 1});
    const auto differenced = hs::solve(problem_of<false>(cube(2, 0, 1), watched, rows), start);
    CHECK_SOLVED_AT(differenced, {0, 1});
  }
  CHECK(!outside);
}

TEST_CASE("fixed variables stay exactly where they are") {
  const bool exact = GENERATE(true, false);
  const auto within = [&](const VectorXd& lower, const VectorXd& upper) {
    const Formula objective = OF_X(square(x[0] - 1) + square(x[1] - 2) + square(x[2] - 3));
    const std::vector rows{equal(OF_X(x[0] + x[1] + x[2]), 3)};
    return exact ? solve(problem_of({lower, upper}, objective, rows), VectorXd::Zero(3))
                 : hs::solve(problem_of<false>({lower, upper}, objective, rows), VectorXd::Zero(3));
  };
  const auto one = within(vector({-infinity, 0.5, -infinity}), vector({infinity, 0.5, infinity}));
  CHECK_SOLVED_AT(one, {0.25, 0.5, 2.25});
  CHECK(one.x[1] == 0.5);
  CHECK(distance(one.multipliers, {1.5}) < 1e-4);

  const auto all = within(vector({1, 0.5, 1.5}), vector({1, 0.5, 1.5}));
  CHECK(all.solved());
  CHECK(all.objective == 4.5);

  const auto off = within(vector({1, 1, 2}), vector({1, 1, 2}));
  CHECK(off.status == Status::infeasible);
  CHECK(off.residuals.violation == 1);
}

TEST_CASE("unbounded is said only along feasible points") {
  const auto ray =
      solve(OF_X(-x[0] - x[1]), {equal(OF_X(x[0] - x[1]), 1), at_least(OF_X(x[1]), 0)}, {1, 0});
  CHECK(ray.status == Status::unbounded);
  CHECK(hs::all_finite(ray.x));

  CHECK(solve(OF_X(-x[1]), {at_most(OF_X(square(x[0]) + 1), 0)}, {1, 0}).status ==
        Status::infeasible);

  const auto steep = solve(OF_X(square(x[1]) - pow(x[0], 4)),
                           {at_most(OF_X(x[0]), 1), at_least(OF_X(x[0]), 0.5)}, {3, 1});
  CHECK_SOLVED_AT(steep, {1, 0});
  CHECK(distance(steep.multipliers, {4, 0}) < 1e-4);
}

TEST_CASE("redundant rows do no harm") {
  const Formula objective = OF_X(square(x[0]) + 2 * square(x[1]) + 3 * square(x[2]));
  const Formula sum = OF_X(x[0] + x[1] + x[2]);
  const auto twice = solve(objective, {equal(sum, 11), equal(OF_X(2 * sum(x)), 22)}, {0, 0, 0});
  CHECK_SOLVED_AT(twice, {6, 3, 2});
  CHECK(std::abs(twice.multipliers.dot(vector({1, 2})) + 12) < 1e-4);

  const auto constant = solve(objective, {equal(sum, 11), equal(OF_X(0), 0)}, {0, 0, 0});
  CHECK_SOLVED_AT(constant, {6, 3, 2});

  const auto split = solve(objective, {at_most(sum, 11), at_least(sum, 11)}, {0, 0, 0});
  CHECK_SOLVED_AT(split, {6, 3, 2});
  CHECK(std::abs(split.multipliers.sum() + 12) < 1e-4);
  CHECK(hs::max_norm(split.multipliers) < 1e4);
}

TEST_CASE("a run ends near a solution that has no multiplier") {
  const auto result = solve(OF_X(x[0] + square(x[1])), {at_most(OF_X(square(x[0])), 0)}, {1, 1});
  CHECK(result.status != Status::iteration_limit);
  CHECK(hs::max_norm(result.x) < 1.1e-3);
}

TEST_CASE("there may be more equalities than variables") {
  const auto with_product = [](double product) {
    return solve(
        total,
        {equal(norm, 25), equal(OF_X(x[0] + 2 * x[1]), 11), equal(OF_X(x[0] * x[1]), product)},
        {2, 3});
  };
  const auto consistent = with_product(12);
  CHECK_SOLVED_AT(consistent, {3, 4});
  CHECK(with_product(13).status == Status::infeasible);
}

TEST_CASE("a zero Jacobian at the start is left behind") {
  const auto pulled =
      solve(OF_X(square(x[0] - 0.3) + square(x[1] - 0.4)), {equal(norm, 4)}, {0, 0});
  CHECK_SOLVED_AT(pulled, {1.2, 1.6});
  CHECK(distance(pulled.multipliers, {-0.75}) < 1e-4);

  const Formula oval = OF_X(square(x[0]) + 2 * square(x[1]));
  CHECK(solve(oval, {equal(norm, 4)}, {0, 0}).status != Status::infeasible);
  const auto aside = solve(oval, {equal(norm, 4)}, {0.1, 1});
  CHECK_SOLVED_AT(aside, {2, 0});
}

TEST_CASE("a norm may be constrained from the origin") {
  const Formula length = OF_X(sqrt(norm(x)));
  const auto inside = solve(OF_X(-3 * x[0] - 4 * x[1]), {at_most(length, 1)}, {0, 0});
  CHECK_SOLVED_AT(inside, {0.6, 0.8});
  const auto outside =
      solve(OF_X(square(x[0] - 0.3) + square(x[1] - 0.4)), {at_least(length, 1)}, {0, 0});
  CHECK_SOLVED_AT(outside, {0.6, 0.8});
}

TEST_CASE("multipliers have the signs of L = f + y'c") {
  const auto result = solve(three_rows(), VectorXd::Zero(3));
  CHECK_SOLVED_AT(result, {1, 0, 3});
  CHECK(distance(result.multipliers, {4, 2, -6}) < 1e-4);

  const auto flipped = solve(OF_X(square(x[0]) + square(x[1] + 1)),
                             {equal(OF_X(3 - x[0]), 0), at_least(OF_X(x[1]), 0)}, {0, 0});
  CHECK(distance(flipped.multipliers, {6, -2}) < 1e-4);
}

TEST_CASE("problems on which descent-ascent oscillates are solved") {
  const auto linear = solve(OF_X(x[0]), {equal(OF_X(x[0]), 1)}, {0});
  CHECK_SOLVED_AT(linear, {1});
  CHECK(distance(linear.multipliers, {-1}) < 1e-4);
  const auto concave = solve(OF_X(-square(x[0])), {equal(OF_X(x[0]), 1)}, {0});
  CHECK_SOLVED_AT(concave, {1});
  CHECK(distance(concave.multipliers, {2}) < 1e-4);
}

TEST_CASE("a problem may lack constraints or an objective") {
  const auto free = solve(OF_X(square(x[0] - 3)), {}, {0});
  CHECK_SOLVED_AT(free, {3});
  const auto any = solve(OF_X(0), {equal(total, 1)}, {0, 0});
  CHECK(any.solved());
  CHECK(std::abs(any.x.sum() - 1) < 1e-6);
}

TEST_CASE("an invalid start is refused") {
  const auto problem = three_rows();
  CHECK(rejects([&] { solve(problem, vector({0, NAN, 0})); }, "start[1]"));
  CHECK(rejects([&] { solve(problem, vector({0, 0})); }, "start has 2 entries"));
  CHECK(
      rejects([&] { solve(problem, {vector({0, 0, 0}), vector({-1, 0, 0})}); }, "multipliers[0]"));
}

}  // namespace default_solver::verdicts
