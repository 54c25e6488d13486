#include "hestenes/problem/checker.hpp"

#include <sstream>

#include "problem/helpers.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace problem_tests::checker {

using In = hs::WrongDerivative::In;

/// min scale·Σ(xⱼ − tⱼ)² subject to x₀x₁ ≤ 1 and x₀ + x₁ ≤ 1, with one planted mistake or none.
struct Planted {
  using Scalar = double;

  VectorXd target = vector({3, -1});
  double scale = 1;
  std::optional<In> mistake = std::nullopt;
  hs::Box<double> box{-hs::infinity, hs::infinity};

  [[nodiscard]] Index variables() const { return target.size(); }
  static Index rows() { return 2; }
  [[nodiscard]] const auto& set() const { return box; }
  static std::string_view row_name(Index row) { return row == 0 ? "area" : "budget"; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& upper) { upper.setOnes(); }

  double evaluate(const VectorXd& x, VectorXd& c) const {
    if (x.minCoeff() < box.lower(0) || x.maxCoeff() > box.upper(0)) FAIL("outside the bounds");
    c << x[0] * x[1], x[0] + x[1];
    return scale * (x - target).squaredNorm();
  }
  void derivatives(const VectorXd& x, VectorXd& g, hs::DenseJacobian<double>& j) const {
    g = 2 * scale * (x - target);
    if (mistake == In::gradient) g[1] = 2 * scale * (x[1] - 1);
    j.leftCols(2) << x[1], x[0], 1, mistake == In::jacobian ? 1.001 : 1;
  }
  void lagrangian_gradient(const VectorXd& x, const VectorXd& y, VectorXd& g) const {
    g = 2 * scale * (x - target);
    g.head(2) += y[0] * vector({x[1], x[0]}) + y[1] * vector({1, mistake == In::product ? 0. : 1});
  }
  void hessian(const VectorXd& /*x*/, double weight, const VectorXd& y, MatrixXd& h) const {
    h.diagonal().setConstant(2 * scale * weight);
    h(1, 0) = mistake == In::hessian ? NAN : y[0];
  }
};

TEST_CASE("the checker names a wrong gradient entry at any scale") {
  const double scale = GENERATE(1e-10, 1.0, 1e10);
  const auto report =
      hs::check_derivatives(Planted{.scale = scale, .mistake = In::gradient}, vector({0, 0}));
  REQUIRE(report.wrong.size() == 1);
  CHECK(report.wrong[0].in == In::gradient);
  CHECK(report.wrong[0].variable == 1);
  CHECK(report.wrong[0].given == -2 * scale);
  CHECK(std::abs(report.wrong[0].estimate / scale - 2) < 1e-6);
}

TEST_CASE("the checker finds mistakes in every kind of derivative") {
  for (const In mistake : {In::jacobian, In::product, In::hessian}) {
    const auto report = hs::check_derivatives(Planted{.mistake = mistake}, vector({0.5, 2}));
    REQUIRE(!report.ok());
    for (const auto& entry : report.wrong) CHECK(entry.in == mistake);
  }
  std::ostringstream text;
  text << hs::check_derivatives(Planted{.mistake = In::jacobian}, vector({0.5, 2}));
  CHECK(text.str().find("Jacobian row 1, \"budget\", variable 1: given 1.001, estimated 1") !=
        std::string::npos);
}

TEST_CASE("the checker raises no false alarm") {
  const VectorXd signs = VectorXd::NullaryExpr(1000, [](Index j) { return 1.0 - 2 * (j % 2); });
  CHECK(hs::check_derivatives(Planted{.target = signs}, 0 * signs, {.max_variables = 20}).ok());
  CHECK(hs::check_derivatives(Planted{}, vector({3, -1})).ok());
  CHECK(hs::check_derivatives(Planted{.box = {0, 1}}, vector({-5, 5})).ok());
  CHECK(hs::check_derivatives(Planted{.box = {1, 1}}, vector({1, 1})).ok());
  support::Random random(3);
  for (int k = 0; k < 50; ++k) {
    const Planted problem{.scale = std::pow(10, random.uniform(-8, 8))};
    CHECK(hs::check_derivatives(problem, random.normal_vector(2) * std::pow(10, k % 7 - 3)).ok());
  }
}

}  // namespace problem_tests::checker
