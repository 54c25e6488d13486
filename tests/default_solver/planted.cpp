#include "default_solver/formulas.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace default_solver::planted {

/// value + slopeᵀd + ½·Σ bendⱼ·dⱼ² + ripple·Σ sin²dⱼ, with d = x − centre.
struct Quadric {
  VectorXd centre, slope, bend;
  double ripple = 0;

  template <class T>
  T operator()(const T* x) const {
    T total = 0;
    for (Index j = 0; j < centre.size(); ++j) {
      const T d = x[j] - centre[j];
      total += d * (slope[j] + bend[j] / 2 * d);
      if (ripple != 0) total += ripple * square(sin(d));
    }
    return total;
  }

  [[nodiscard]] VectorXd gradient(const VectorXd& x) const {
    const Eigen::ArrayXd d = x - centre;
    return slope.array() + bend.array() * d + ripple * (2 * d).sin();
  }
};

enum class Kind { convex, nonconvex, degenerate, redundant, badly_scaled, infeasible };

/// A random problem with a chosen KKT point. Function 0 is the objective, and the rest are ≤ 0 or =
/// 0.
struct Planted {
  VectorXd solution, start, lowest, highest;
  std::vector<Quadric> functions;
  std::vector<Row> rows;
  std::vector<double> scales;

  Planted(Kind kind, int seed) {
    support::Random random(seed);
    const Index n = 2 + random.index(7);
    solution = random.uniform_vector(n);
    start = solution + 2 * random.normal_vector(n);
    lowest = solution.array() - 3, highest = solution.array() + 3;
    const bool convex = kind != Kind::nonconvex;
    functions.push_back({solution, VectorXd::Zero(n),
                         random.uniform_vector(n, convex ? 0.5 : -1, 3), convex ? 0.0 : 0.5});
    Index room = n;  // for active rows and bounds
    if (random.index(2) == 0) {
      lowest[0] = solution[0];
      functions[0].slope[0] = kind == Kind::degenerate ? 0 : 1;
      --room;
    }
    std::vector<std::pair<double, double>> ranges;
    for (Index count = 1 + random.index(2 * n); count > 0; --count) {
      const bool active = room > 0 && random.index(3) > 0;
      const bool equality = active && random.index(3) == 0;
      const double curvature = convex && equality ? 0 : random.uniform();
      const Quadric row{solution, random.normal_vector(n),
                        curvature * random.uniform_vector(n, convex ? 0 : -1, 1)};
      const bool weak = !active || (kind == Kind::degenerate && random.index(2) == 0);
      functions[0].slope -= (weak ? 0 : random.uniform(0.2, 2)) * row.slope;
      for (int copy = 0; copy < (kind == Kind::redundant && active ? 2 : 1); ++copy) {
        functions.push_back(row);
        ranges.emplace_back(equality ? 0 : -infinity, active ? 0 : random.uniform(0.2, 2));
      }
      room -= active ? 1 : 0;
    }
    if (kind == Kind::infeasible) {  // a ball, and a half-space beyond it
      functions.push_back({solution, VectorXd::Zero(n), VectorXd::Constant(n, 2)});
      ranges.emplace_back(-infinity, 1);
      functions.push_back({solution, random.normal_vector(n).normalized(), VectorXd::Zero(n)});
      ranges.emplace_back(1 + std::pow(10, random.uniform(-3, 0)), infinity);
    }
    for (std::size_t i = 0; i < functions.size(); ++i) {
      scales.push_back(kind == Kind::badly_scaled ? std::pow(10, random.uniform(-6, 6)) : 1);
      if (i == 0) continue;
      rows.push_back(
          {scaled(i), scales[i] * ranges[i - 1].first, scales[i] * ranges[i - 1].second});
    }
  }

  [[nodiscard]] Formula scaled(std::size_t i) const {
    return
        [scale = scales[i], function = functions[i]](const auto* x) { return scale * function(x); };
  }

  /// The worst first-order condition of the unscaled problem, from derivatives written by hand.
  [[nodiscard]] double residual(const Result& result) const {
    VectorXd gradient = functions[0].gradient(result.x);
    double worst = 0;
    for (std::size_t i = 1; i < functions.size(); ++i) {
      const double y = result.multipliers[Index(i) - 1] * scales[i] / scales[0];
      const double value = functions[i](result.x.data());
      const double above = value - rows[i - 1].lower / scales[i];
      const double below = rows[i - 1].upper / scales[i] - value;
      gradient += y * functions[i].gradient(result.x);
      worst = std::max({worst, -above, -below,
                        std::min(std::abs(y), y > 0 ? below : above) * std::min(1.0, std::abs(y))});
    }
    const VectorXd moved = (result.x - gradient).cwiseMax(lowest).cwiseMin(highest);
    return std::max(worst, distance(moved, result.x));
  }

  template <bool Exact = true>
  [[nodiscard]] auto problem() const {
    return problem_of<Exact>({lowest, highest}, scaled(0), rows);
  }
};

constexpr int seeds = 40;

TEST_CASE("a convex problem's planted solution is found") {
  const Kind kind = GENERATE(Kind::convex, Kind::degenerate, Kind::redundant, Kind::badly_scaled);
  for (int seed = 0; seed < seeds; ++seed) {
    const Planted planted(kind, seed);
    const Result result = solve(planted.problem(), planted.start);
    INFO("kind " << static_cast<int>(kind) << ", seed " << seed << ": " << result);
    CHECK(result.solved());
    // Without strict complementarity, a residual of 1e-6 fixes x only to its square root.
    CHECK(distance(result.x, planted.solution) < (kind == Kind::degenerate ? 5e-3 : 1e-4));
    CHECK(planted.residual(result) < 1e-4);
  }
}

TEST_CASE("a black box finds the planted solution too") {
  for (int seed = 0; seed < 10; ++seed) {
    const Planted planted(Kind::convex, seed);
    const Result result = hs::solve(planted.problem<false>(), planted.start);
    INFO("seed " << seed << ": " << result);
    CHECK(result.solved());
    CHECK(distance(result.x, planted.solution) < 1e-4);
  }
}

TEST_CASE("a nonconvex problem is solved only at a KKT point, and nearly always") {
  int solved = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const Planted planted(Kind::nonconvex, seed);
    const Result result = solve(planted.problem(), planted.start);
    INFO("seed " << seed << ": " << result);
    // The violation of nonconvex rows can have local minima.
    CHECK((result.solved() || result.status == Status::infeasible));
    if (result.solved()) CHECK(planted.residual(result) < 1e-4);
    solved += result.solved() ? 1 : 0;
  }
  CHECK(solved >= seeds * 9 / 10);
}

TEST_CASE("a planted contradiction is reported as infeasible") {
  for (int seed = 0; seed < seeds; ++seed) {
    const Planted planted(Kind::infeasible, seed);
    const Result result = solve(planted.problem(), planted.start);
    INFO("seed " << seed << ": " << result);
    CHECK(result.status == Status::infeasible);
    CHECK(!result.rows_at_fault.empty());
    CHECK(result.iterations < 1000);
  }
}

}  // namespace default_solver::planted
