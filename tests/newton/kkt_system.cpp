#include "hestenes/linalg/kkt_system.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace kkt_system {

namespace hs = hestenes;
using namespace hs::testing;

TEST_CASE("the KKT system is the matrix of its equation, and reports curvature along the rows") {
  const int variables = GENERATE(4, 30);
  const int rows = variables / 2;
  support::Random random(variables);
  const auto thin = [](double entry) { return std::abs(entry) > 0.7 ? entry : 0; };
  const Eigen::MatrixXd noise = random.uniform_matrix(variables, variables).unaryExpr(thin);
  const Eigen::MatrixXd curvature = noise + noise.transpose();
  const Eigen::MatrixXd constraints = random.uniform_matrix(rows, variables).unaryExpr(thin);
  const Eigen::VectorXd scales = random.uniform_vector(rows, 1, 2);
  const hs::SparseMatrix<double> hessian = curvature.sparseView();  // both triangles
  const hs::SparseJacobian<double> jacobian = constraints.sparseView();

  // It may be offered the analysis of the same pattern, or of another with as many entries.
  const bool mirrored = GENERATE(false, true);
  const Eigen::MatrixXd other = mirrored ? constraints.rowwise().reverse().eval() : constraints;
  hs::KktSystem<double> like;
  like.analyze(hessian, other.sparseView());

  hs::KktSystem<double> system;
  system.analyze(hessian, jacobian, GENERATE(false, true) ? &like : nullptr);
  system.set_hessian(hessian);
  system.set_jacobian(jacobian, scales);
  Eigen::VectorXd diagonal = Eigen::VectorXd::Constant(variables + rows, -1e-6);
  diagonal.head(variables).setConstant(-2 * variables);
  CHECK_FALSE(system.factor(diagonal));
  diagonal.head(variables).setConstant(2 * variables);
  REQUIRE(system.factor(diagonal));

  const Eigen::VectorXd right_side = random.normal_vector(variables + rows);
  Eigen::VectorXd solution = right_side;
  CHECK(system.solve(right_side, solution, 1e-12) <= 1e-12);
  const Eigen::MatrixXd scaled = scales.asDiagonal() * constraints;
  Eigen::VectorXd product = diagonal.cwiseProduct(solution);
  product.head(variables) += curvature.lazyProduct(solution.head(variables)) +
                             scaled.transpose().lazyProduct(solution.tail(rows));
  product.tail(rows) += scaled.lazyProduct(solution.head(variables));
  CHECK(distance(product, right_side) < 1e-10);
}

}  // namespace kkt_system
