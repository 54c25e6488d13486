#include "hestenes/linalg/dual_qp.hpp"

#include <random>

#include "hestenes/core/residuals.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace {

using hestenes::DualQp;
using hestenes::Index;
using hestenes::infinity;
using hestenes::testing::distance;

/// Rows of every kind, size and redundancy around a point that satisfies them all.
DualQp<double> random_polyhedron(std::mt19937& engine, Index dimension, Index rows) {
  std::normal_distribution<double> normal;
  const auto draw = [&] { return normal(engine); };
  DualQp<double> qp(std::max(dimension, rows), rows);
  const Eigen::VectorXd inside = Eigen::VectorXd::NullaryExpr(dimension, draw);
  for (Index i = 0; i < rows; ++i) {
    auto a = qp.normals.col(i).head(dimension);
    a = Eigen::VectorXd::NullaryExpr(dimension, draw) * std::pow(10.0, 2 * draw());
    if (i > 0 && engine() % 5 == 0) a = draw() * qp.normals.col(i - 1).head(dimension);
    if (engine() % 11 == 0) a.setZero();
    const auto kind = engine() % 7;
    const double value = a.dot(inside);
    qp.lower[i] = kind == 0 ? value : kind < 3 ? -infinity : value - std::abs(draw()) * a.norm();
    qp.upper[i] = kind == 0 ? value : kind > 4 ? infinity : value + std::abs(draw()) * a.norm();
    qp.slack[i] = 1e-10 * a.norm();
  }
  return qp;
}

/// The problem is convex, so these conditions prove the solution.
double optimality_error(const DualQp<double>& qp, const Eigen::MatrixXd& normals,
                        const Eigen::VectorXd& z) {
  double worst = 0;
  for (Index i = 0; i < normals.cols(); ++i) {
    const double value = normals.col(i).dot(z);
    double error = hestenes::violation(value, qp.lower[i], qp.upper[i]);
    if (qp.multipliers[i] > 0) error = std::abs(value - qp.upper[i]);
    if (qp.multipliers[i] < 0) error = std::abs(value - qp.lower[i]);
    if (error != 0) worst = std::max(worst, error / normals.col(i).norm());
  }
  return worst;
}

}  // namespace

TEST_CASE("DualQp meets the optimality conditions on random polyhedra") {
  std::mt19937 engine(1);
  for (Index trial = 0; trial < 200; ++trial) {
    const Index dimension = 1 + trial % 7;
    const Index rows = 1 + trial % 13;
    DualQp<double> qp = random_polyhedron(engine, dimension, rows);
    const Eigen::MatrixXd normals = qp.normals.topRows(dimension);
    const Eigen::VectorXd target = Eigen::VectorXd::LinSpaced(dimension, -4, 9);
    qp.point.head(dimension) = target;
    bool consistent = false;
    CHECK(hestenes::testing::allocations_in([&] { consistent = qp.solve(dimension, rows); }) == 0);
    CHECK(consistent);
    CHECK(distance(qp.point.head(dimension), target - normals * qp.multipliers) < 1e-8);
    CHECK(optimality_error(qp, normals, qp.point.head(dimension)) < 1e-9);

    qp.point.setZero();
    const Eigen::MatrixXd gram = normals.transpose() * normals;
    CHECK(qp.solve(qp.set_inner_products(gram), rows));
    CHECK(optimality_error(qp, normals, -normals * qp.multipliers) < 1e-7);
  }
}

TEST_CASE("DualQp notices inconsistent rows") {
  DualQp<double> qp(2, 2);
  qp.lower << -infinity, 2.002;
  qp.upper << 1, infinity;
  SECTION("parallel rows") {
    qp.normals << 1, 2, 1, 2;
    CHECK(!qp.solve(2, 2));
    CHECK(hestenes::all_finite(qp.multipliers));
  }
  SECTION("a zero row is passed over") {
    qp.normals << 1, 0, 1, 0;
    qp.point << 2, 2;
    CHECK(!qp.solve(2, 2));
    CHECK(distance(qp.point, {0.5, 0.5}) < 1e-14);
    CHECK(distance(qp.multipliers, {1.5, 0}) < 1e-14);
  }
}

TEST_CASE("The closed form for one row is DualQp's solution") {
  const double shift = GENERATE(-3.0, 0.0, 2.0);
  DualQp<double> qp(2, 1);
  qp.normals << 3, 4;
  qp.lower << shift - 1;
  qp.upper << shift + 1;
  CHECK(qp.solve(2, 1));
  CHECK(distance(qp.multipliers, {hestenes::single_row_multiplier(25.0, shift - 1, shift + 1)}) <
        1e-15);
  CHECK(hestenes::single_row_multiplier(0.0, shift - 1, shift + 1) == 0);
}
