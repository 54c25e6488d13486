#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/sets/ball.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace form_tests {

namespace hs = hestenes;
using Eigen::Vector2d, Eigen::Vector3d, Eigen::VectorXd;
using hs::testing::distance;

constexpr auto towards_two = [](const auto& x) { return (x.array() - 2).square().sum(); };

/// The first two entries of x lie in the unit disc.
constexpr auto disc = [](const auto& x, const auto& w) {
  using std::cos, std::sin;
  auto sum = cos(w[0]);
  sum *= x[0];
  return sum + x[1] * sin(w[0]) - 1;
};

TEST_CASE("Families, finite rows and bounds keep their order of declaration") {
  int outside = 0;
  const auto watched = [&outside](const auto& x, const auto& w) {
    outside += x[3] > 1.5 || w[0] < 0 || w[0] > 1;
    return w[0] * x[4] - 0.25;
  };
  const auto problem = hs::minimize<5>(towards_two)
                           .subject_to(hs::equal([](const auto& x) { return x[2]; }, 3.0))
                           .subject_to(hs::for_all<1>(hs::Box(0.0, 6.0), disc))
                           .within(hs::Box(-10.0, (VectorXd(5) << 9, 9, 9, 1.5, 9).finished()))
                           .subject_to(hs::at_least([](const auto& x) { return x[0]; }, 0.8),
                                       hs::for_all<1>(hs::Box(0.0, 1.0), watched));
  for (const double entry : {0.0, 20.0, -5.0}) {
    for (const hs::Index memory : {0, 5}) {
      const auto result = hs::solve(problem, VectorXd::Constant(5, entry),
                                    hs::WorkingSetBarrier({.memory = memory}));
      INFO(result);
      CHECK(result.solved());
      CHECK(distance(result.x, {0.8, 0.6, 3, 1.5, 0.25}) < 1e-6);
      CHECK(distance(result.constraints, {3, 0, 0.8, 0}) < 1e-6);
      CHECK(distance(result.multipliers, {-2, 14.0 / 3, -4.0 / 3, 3.5}) < 1e-4);
      CHECK(result.families[1].row == 3);
    }
  }
  CHECK(outside == 0);
}

/// A set of the user's own, known only by its projection.
struct Round {
  bool simplex;
  double radius;

  void project(hs::View<double> x) const {
    if (simplex) hs::Simplex(radius).project(x);
    if (!simplex) hs::Ball(radius).project(x);
  }
};

TEST_CASE("x and w may lie in any set") {
  // max over the ball of aᵀw + b is ‖a‖ + b, and over the simplex it is max a + b.
  const auto psi = [](const auto& x, const auto& w) { return x.head(3).dot(w) - 0.25; };
  const auto f = [](const auto& x) { return -x[0] - 2 * x[1] - 2 * x[2] - 0.5 * x[3]; };
  const auto solve = [&](Round for_x, Round for_w) {
    const auto problem = hs::minimize<4>(f).subject_to(hs::for_all<3>(for_w, psi)).within(for_x);
    const auto result = hs::solve(problem, Eigen::Vector4d(3, -1, 0, 0),
                                  hs::WorkingSetBarrier({.search = {.check_samples = 1000}}));
    INFO(result);
    CHECK(result.solved());
    CHECK(result.iterations < 60);
    return result.x;
  };
  CHECK(distance(solve({false, 1}, {false, 1}), {1 / 12.0, 1 / 6.0, 1 / 6.0, std::sqrt(15) / 4}) <
        1e-5);
  CHECK(distance(solve({false, 1}, {true, 1}), {0.25, 0.25, 0.25, std::sqrt(13) / 4}) < 1e-5);
  CHECK(distance(solve({true, 1}, {true, 1}), {0.25, 0.25, 0.25, 0.25}) < 1e-5);
  CHECK(distance(solve({true, 0.5}, {true, 1}), {0, 0.25, 0.25, 0}) < 1e-5);
  const double unit = 0.25 / std::sqrt(4.75);
  CHECK(distance(solve({true, 1}, {false, 1}), {unit / 2, 1.5 * unit, 1.5 * unit, 1 - 3.5 * unit}) <
        1e-5);
}

TEST_CASE("A nonconcave worst-case objective is minimised at any scale") {
  const double scale = GENERATE(1e-10, 1.0, 1e10);
  const auto error = [scale](const auto& x, const auto& y) {
    using std::abs;
    return scale * abs(y[0] * y[0] * y[0] - x[0] - x[1] * y[0] - x[2] * y[0] * y[0]);
  };
  const auto result =
      hs::solve(hs::minimize<3>(hs::max_over<1>(hs::Box(-1.0, 1.0), error)), Vector3d(1, 2, 3));
  INFO(result);
  CHECK(result.solved());
  CHECK(distance(result.x, {0, 0.75, 0}) < 1e-6);
  CHECK(std::abs(result.objective / scale - 0.25) < 1e-7);
  const auto cases = result.families[0].worst_cases();
  REQUIRE(cases.size() == 4);
  CHECK(distance(cases[1].w, {-0.5}) < 1e-5);
  CHECK(std::abs(cases[1].multiplier - 1 / 3.0) < 1e-5);
}

TEST_CASE("Arguments of plain type are differentiated by finite differences") {
  const auto check = [](auto psi) {
    const auto problem =
        hs::minimize<2>(towards_two).subject_to(hs::for_all<1>(hs::Box(0.0, 3.0), psi));
    const auto result = hs::solve(problem, Vector2d(0, 0));
    CHECK(result.solved());
    CHECK(distance(result.x, {std::sqrt(0.5), std::sqrt(0.5)}) < 1e-6);
  };
  check([](const VectorXd& x, const VectorXd& w) { return disc(x, w); });
  check([](const auto& x, const hs::Vector<double, 1>& w) {
    return x[0] * std::cos(w[0]) + x[1] * std::sin(w[0]) - 1;
  });
}

TEST_CASE("float has its own tolerance") {
  const auto problem =
      hs::minimize<2, float>(towards_two).subject_to(hs::for_all<1>(hs::Box(0.0, 6.0), disc));
  const auto result = hs::solve(problem, Eigen::Vector2f(-3, 1));
  CHECK(result.solved());
  CHECK(distance(result.x, {std::sqrt(0.5), std::sqrt(0.5)}) < 1e-3);
}

/// ½Σdⱼ(xⱼ − tⱼ)² in a box, as a problem of the user's own with products only.
struct Wide {
  using Scalar = double;

  VectorXd weights;
  VectorXd target;
  double reach = 0.5;

  [[nodiscard]] hs::Index variables() const { return target.size(); }
  static hs::Index rows() { return 0; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& /*upper*/) {}
  [[nodiscard]] auto set() const { return hs::Box(-reach, reach); }

  double evaluate(const VectorXd& x, VectorXd& /*rows*/) const {
    return weights.dot((x - target).cwiseAbs2()) / 2;
  }

  void lagrangian_gradient(const VectorXd& x, const VectorXd& /*y*/, VectorXd& gradient) const {
    gradient = weights.cwiseProduct(x - target);
  }
};

/// wᵀx − radius, which bounds ‖x‖ over the unit ball.
struct Support {
  double radius;

  double operator()(const VectorXd& x, const VectorXd& w) const { return w.dot(x) - radius; }
  static void gradient_x(const VectorXd& /*x*/, const VectorXd& w, VectorXd& out) { out = w; }
  static void gradient_w(const VectorXd& x, const VectorXd& /*w*/, VectorXd& out) { out = x; }
};

TEST_CASE("Many variables and bounds run in limited memory, with derivatives by hand") {
  constexpr hs::Index size = 2000;
  support::Random random(6);
  const Wide wide{random.uniform_vector(size, 1, 10), random.normal_vector(size)};
  // The solution for the multiplier 3‖x‖.
  const VectorXd expected =
      (wide.weights.array() * wide.target.array() / (wide.weights.array() + 3)).max(-0.5).min(0.5);
  const auto family = hs::for_all(size, hs::Ball(1.0), Support{expected.norm()});
  const VectorXd start = VectorXd::Zero(size);
  const auto check = [&](auto problem, hs::Evidence evidence) {
    hs::Solver solver(std::move(problem));
    CHECK(hs::testing::allocations_in([&] { solver.solve(start); }) == 0);
    INFO(solver.result());
    CHECK(solver.result().solved());
    CHECK(distance(solver.result().x, expected) < 1e-5);
    CHECK(solver.result().families[0].evidence == evidence);
    CHECK(solver.result().iterations < 100);
  };
  check(family.concave().attach_to(wide), hs::Evidence::concavity);
  const auto along_x = [](const VectorXd& x, VectorXd& w) { w = x / std::max(x.norm(), 1e-300); };
  check(family.maximized_by(along_x).attach_to(wide), hs::Evidence::exact_maximizer);
}

TEST_CASE("Limited memory finds variables whose units lie far apart") {
  constexpr hs::Index size = 40;
  support::Random random(8);
  const VectorXd units = Eigen::Vector2d(1, GENERATE(1e-8, 1e8)).replicate(size / 2, 1);
  const VectorXd target = random.normal_vector(size).cwiseProduct(units);
  const Wide wide{random.uniform_vector(size, 1, 10).cwiseQuotient(units.cwiseAbs2()), target,
                  hs::infinity};
  const auto family = hs::for_all(size, hs::Ball(1.0), Support{1e10});
  const auto result = hs::solve(family.concave().attach_to(wide), VectorXd::Zero(size),
                                hs::WorkingSetBarrier({.memory = 10}));
  CHECK(result.solved());
  CHECK(hs::max_norm((result.x - target).cwiseQuotient(units)) < 1e-3);
}

}  // namespace form_tests
