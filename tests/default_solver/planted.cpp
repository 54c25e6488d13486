#include "default_solver/planted.hpp"

#include <iostream>
#include <map>

#include "default_solver/formulas.hpp"
#include "support/catch.hpp"

namespace default_solver::planted {

template <bool Exact = true>
auto problem_of(const Planted& planted) {
  const auto scaled = [&](Index i) -> Formula {
    return [&planted, i](const auto* x) {
      return planted.scales[i] * planted.functions[i](x, planted.units);
    };
  };
  std::vector<Row> rows;
  for (Index i = 1; i < planted.scales.size(); ++i) {
    rows.push_back({scaled(i), planted.scales[i] * planted.functions[i].lower,
                    planted.scales[i] * planted.functions[i].upper});
  }
  const Bounds box(VectorXd(planted.lowest.cwiseProduct(planted.units)),
                   VectorXd(planted.highest.cwiseProduct(planted.units)));
  return default_solver::problem_of<Exact>(box, scaled(0), rows);
}

inline Result solve(const Planted& planted) {
  return default_solver::solve(problem_of(planted), planted.start.cwiseProduct(planted.units));
}

inline double error(const Planted& planted, const Result& result) {
  return distance(result.x.cwiseQuotient(planted.units), planted.solution);
}

constexpr std::array<Orders, 5> scalings{{{}, {10, 10, 0}, {0, 0, 6}, {4, 4, 4}, {10, 10, 10}}};
constexpr int seeds = 40;

inline const Orders& scaling_for(int seed) { return scalings[seed / 2 % scalings.size()]; }

TEST_CASE("a convex problem's planted solution is found, at any scale and in any order") {
  const Kind kind = GENERATE(Kind::convex, Kind::degenerate, Kind::redundant);
  for (int seed = 0; seed < seeds; ++seed) {
    const Planted forward(kind, seed, scaling_for(seed));
    const Planted planted = seed % 2 == 0 ? forward : forward.reversed();
    const Result result = solve(planted);
    INFO("kind " << static_cast<int>(kind) << ", seed " << seed << ": " << result);
    CHECK(result.solved());
    // Without strict complementarity, a residual of 1e-6 fixes x only to its square root.
    CHECK(error(planted, result) < (kind == Kind::degenerate ? 5e-3 : 1e-4));
    CHECK(planted.residual(result.x, result.multipliers) < 1e-4);
  }
}

TEST_CASE("a black box finds the planted solution too") {
  for (int seed = 0; seed < 9; ++seed) {
    const Planted planted(Kind::convex, seed);
    const Result result = hs::solve(problem_of<false>(planted), planted.start);
    INFO("seed " << seed << ": " << result);
    CHECK(result.solved());
    CHECK(error(planted, result) < 1e-4);
  }
}

TEST_CASE("a nonconvex problem is solved only at a KKT point, and nearly always") {
  int solved = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Planted planted(Kind::nonconvex, seed, scaling_for(seed));
    const Result result = solve(planted);
    INFO("seed " << seed << ": " << result);
    // The violation of nonconvex rows can have local minima.
    CHECK((result.solved() || result.status == Status::infeasible));
    if (result.solved()) CHECK(planted.residual(result.x, result.multipliers) < 1e-4);
    solved += result.solved() ? 1 : 0;
  }
  CHECK(solved >= seeds * 9 / 10);
}

TEST_CASE("a planted contradiction is reported as infeasible") {
  for (int seed = 0; seed < seeds; ++seed) {
    if (seed % 10 == 9) continue;  // the large ones are left to the long run
    const Result result = solve(Planted(Kind::infeasible, seed, scalings[seed % 2]));
    INFO("seed " << seed << ": " << result);
    CHECK(result.status == Status::infeasible);
    CHECK(!result.rows_at_fault.empty());
    CHECK(result.iterations < 1000);
  }
}

TEST_CASE("a planted ray is reported as unbounded") {
  for (int seed = 0; seed < 9; ++seed) {
    const Result result = solve(Planted(Kind::unbounded, seed, scaling_for(seed)));
    INFO("seed " << seed << ": " << result);
    CHECK(result.status == Status::unbounded);
    CHECK(result.iterations < 1000);
  }
}

TEST_CASE("a far bound is not taken for an open ray") {
  const Result result = default_solver::solve(
      OF_X(-x[0] - x[1]), {equal(OF_X(x[0] - x[1]), 0), at_most(OF_X(x[0]), 1e14)}, {1, 1});
  INFO(result);
  CHECK(result.solved());
  CHECK(distance(result.x / 1e14, {1, 1}) < 1e-5);
}

/// Solves problem number `seed` of the long run, and returns its kind and status in words.
inline std::string check_verdict(int seed) {
  constexpr std::array names{"convex",    "nonconvex",  "degenerate",
                             "redundant", "infeasible", "unbounded"};
  // Moduli without a common factor with those of the generator meet each of its cases.
  const auto kind = static_cast<Kind>(seed % 7 % names.size());
  const Planted planted(kind, seed, scalings[seed % 11 % scalings.size()]);
  const Result result = solve(planted);
  INFO("seed " << seed << ": " << result);
  if (result.solved()) {
    CHECK((kind != Kind::infeasible && kind != Kind::unbounded));
    CHECK(planted.residual(result.x, result.multipliers) < 5e-3);
  }
  if (result.status == Status::unbounded) CHECK(kind == Kind::unbounded);
  if (result.status == Status::infeasible) {
    CHECK((kind == Kind::infeasible || kind == Kind::nonconvex));
  }
  return std::string(names[static_cast<int>(kind)]).append(": ").append(name(result.status));
}

TEST_CASE("a Hessian with outdated multipliers does not widen the test in natural units") {
  CHECK(check_verdict(47683) == "convex: solved");
}

TEST_CASE("rows that tiny variables have scaled down to nothing are not called infeasible") {
  CHECK(check_verdict(48503) == "convex: solved");
  CHECK(check_verdict(48926) == "redundant: solved");
}

TEST_CASE("100,000 planted problems get no false verdict", "[.long]") {
  std::map<std::string, int> counts;
  for (int seed = 0; seed < 100'000; ++seed) ++counts[check_verdict(seed)];
  for (const auto& [outcome, count] : counts) std::cout << outcome << ' ' << count << '\n';
}

}  // namespace default_solver::planted
