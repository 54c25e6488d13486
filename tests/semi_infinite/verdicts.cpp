#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/half_space.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace verdict_tests {

namespace hs = hestenes;
using Eigen::Vector2d;
using hs::Status;
using hs::testing::distance, hs::testing::rejects;

enum class Kind {
  round_gap,
  thin_gap,
  spike_gap,
  falling_gap,
  fading_gap,
  open,
  flat_start,
  hole,
  thin_hole,
  domain,
  minus_infinity,
  throwing,
};

struct Objective {
  Kind kind;

  template <class X>
  typename X::Scalar operator()(const X& x) const {
    using std::log;
    if (kind == Kind::open || kind == Kind::falling_gap) return -x[1];
    if (kind == Kind::flat_start) return x[0] * x[0] + 2 * x[1] * x[1];
    if (kind == Kind::domain) return 8 * x[0] - log(x[0]) + (x[1] - 1) * (x[1] - 1);
    return (x - Vector2d(2, 2)).squaredNorm();
  }
};

struct Mishap {};

struct Constraint {
  Kind kind;

  template <class X, class W>
  typename X::Scalar operator()(const X& x, const W& w) const {
    using std::abs, std::exp, std::log, std::sqrt;
    const auto t = w[0];
    switch (kind) {
      case Kind::round_gap:
        return (x[0] - 4 * t) * (x[0] - 4 * t) + x[1] * x[1] - 1;
      case Kind::thin_gap:
        return (2 * t - 1) * (x[0] + x[1] - 1) + 5e-4;
      case Kind::spike_gap:
        return x.squaredNorm() - 1 + 3 * exp(-1e7 * (t - 0.777) * (t - 0.777));
      case Kind::falling_gap:
        return x[0] * x[0] + t;
      case Kind::fading_gap:
        return exp(x[0]) + t;
      case Kind::open:
        return t * x[0] - (1 + t) * x[1] - 1;
      case Kind::flat_start:
        return 4 * t - x.squaredNorm();
      case Kind::hole:
        return x[0] + sqrt(0.9 - t) - 1;
      case Kind::thin_hole:
        return x[0] + sqrt(abs(t - 0.7071) - 1e-3) - 1;
      case Kind::domain:
        return t * (x[0] + x[1]) - 0.1;
      case Kind::minus_infinity:
        return x[0] + log(t) - 1;
      case Kind::throwing:
        if (x[0] > 0.5) throw Mishap{};
    }
    return x[0] - 1;
  }
};

inline auto solve(Kind kind, const Vector2d& start) {
  const auto family = hs::for_all<1>(hs::Box(0.0, 1.0), Constraint{kind}).named("margin");
  return hs::solve(hs::minimize<2>(Objective{kind}).subject_to(family), start);
}

TEST_CASE("An infeasible family is named, with its least violation") {
  const auto [kind, least] =
      GENERATE(std::pair(Kind::round_gap, 3.0), std::pair(Kind::thin_gap, 5e-4),
               std::pair(Kind::spike_gap, 2.0), std::pair(Kind::falling_gap, 1.0),
               std::pair(Kind::fading_gap, 1.0));
  for (const Vector2d& start : {Vector2d(0, 0), Vector2d(1, 0), Vector2d(-7, 30)}) {
    const auto result = solve(kind, start);
    INFO(least << " from " << start.transpose() << ": " << result);
    CHECK(result.status == Status::infeasible);
    CHECK(std::abs(result.residuals.violation / least - 1) < 1e-4);
    CHECK(result.rows_at_fault == std::vector<hs::Index>{0});
    CHECK(result.message.find("margin") != std::string::npos);
    CHECK(result.iterations < 150);
  }
}

TEST_CASE("A falling objective along feasible points is unbounded") {
  const auto result = solve(Kind::open, {5, -3});
  CHECK(result.status == Status::unbounded);
  CHECK(hs::all_finite(result.x));
  CHECK(result.iterations < 100);
}

TEST_CASE("A start where every gradient vanishes is left") {
  const auto result = solve(Kind::flat_start, {0, 0});
  CHECK(result.solved());
  CHECK(std::abs(result.objective - 4) < 1e-6);
}

TEST_CASE("NaN inside W is an evaluation error that names the place") {
  const auto [kind, place] =
      GENERATE(std::pair(Kind::hole, "w = (0.9"), std::pair(Kind::thin_hole, "w = (0.70"));
  const auto result = solve(kind, {0, 0});
  INFO(result);
  CHECK(result.status == Status::evaluation_error);
  CHECK(result.rows_at_fault == std::vector<hs::Index>{0});
  CHECK(result.message.find(place) != std::string::npos);
  CHECK(hs::all_finite(result.x));
}

TEST_CASE("A step out of the objective's domain is shortened, and log 0 is satisfied") {
  CHECK(distance(solve(Kind::domain, {5, 0}).x, {0.1, 0}) < 1e-6);
  CHECK(solve(Kind::domain, {-1, 0}).status == Status::evaluation_error);
  const auto result = solve(Kind::minus_infinity, {0, 0});
  CHECK(result.solved());
  CHECK(distance(result.x, {1, 2}) < 1e-6);
}

TEST_CASE("A user's exception passes through") {
  CHECK_THROWS_AS(solve(Kind::throwing, {0, 0}), Mishap);
}

TEST_CASE("An empty or unbounded W is refused") {
  const Constraint psi{Kind::open};
  const auto base = hs::minimize<2>(Objective{Kind::open});
  const Vector2d start(1, 0);
  CHECK(rejects([&] { (void)hs::for_all<1>(hs::Box(1.0, 0.0), psi); }, "no number lies between"));
  CHECK(rejects([&] { (void)hs::for_all(0, hs::Box(0.0, 1.0), psi); }, "at least 1 dimension"));
  CHECK(rejects([&] { (void)hs::for_all<1>(hs::Ball(start, 1), psi); }, "the set W has 2 entries"));
  const auto ray = hs::for_all<1>(hs::Box(0.0, hs::infinity), psi);
  CHECK(rejects([&] { hs::solve(base.subject_to(ray), start); }, "W is unbounded in entry 0"));
  // A promise of concavity is no promise of a maximum.
  const auto result = hs::solve(base.subject_to(ray.concave()), start);
  CHECK(result.status == Status::evaluation_error);
  CHECK(result.message.find("Not finite: the maximum") != std::string::npos);
}

TEST_CASE("Wrong starts and options are refused") {
  const auto problem = hs::minimize<2>(Objective{Kind::open})
                           .subject_to(hs::for_all<1>(hs::Box(0.0, 1.0), Constraint{Kind::open}));
  CHECK(rejects([&] { hs::solve(problem, Eigen::Vector3d(0, 0, 0)); }, "start has 3 entries"));
  CHECK(rejects([&] { hs::solve(problem, Vector2d(0, std::nan(""))); }, "start[1]"));
  CHECK(
      rejects([&] { hs::solve(problem, {Vector2d(0, 0), Vector2d(1, 1)}); }, "start multipliers"));
  CHECK(rejects([] { hs::WorkingSetBarrier({.memory = -1}); }, "memory"));
  CHECK(rejects([] { hs::WorkingSetBarrier({.search = {.samples = -1}}); }, "samples"));
}

}  // namespace verdict_tests
