#pragma once

#include "hestenes/problem/concepts.hpp"
#include "hestenes/sets/box.hpp"
#include "support/random.hpp"

namespace hestenes::testing {

/// ½xᵀHx + qᵀx over lower ≤ Ax + bend·‖x‖² ≤ upper and a box.
struct Quadratic {
  using Scalar = double;

  [[nodiscard]] Index variables() const { return linear.size(); }
  [[nodiscard]] Index rows() const { return matrix.rows(); }
  [[nodiscard]] const auto& set() const { return box; }
  [[nodiscard]] Structure structure() const { return {promises && bend == 0, promises}; }

  void row_bounds(Eigen::VectorXd& low, Eigen::VectorXd& high) const {
    low = lower;
    high = upper;
  }

  double evaluate(const Eigen::VectorXd& x, Eigen::VectorXd& values) const {
    values = matrix.lazyProduct(x).array() + bend * x.squaredNorm();
    return x.dot(curvature.lazyProduct(x)) / 2 + linear.dot(x);
  }

  void derivatives(const Eigen::VectorXd& x, Eigen::VectorXd& gradient,
                   DenseJacobian<double>& jacobian) const {
    gradient = curvature.lazyProduct(x) + linear;
    jacobian = matrix;
    for (Index i = 0; i < rows(); ++i) jacobian.row(i) += 2 * bend * x.transpose();
  }

  void hessian(const Eigen::VectorXd& /*x*/, double weight, const Eigen::VectorXd& multipliers,
               Eigen::MatrixXd& out) const {
    out = weight * curvature;
    out.diagonal().array() += 2 * bend * multipliers.sum();
  }

  Eigen::MatrixXd curvature;
  Eigen::VectorXd linear;
  Eigen::MatrixXd matrix;
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
  Box<Eigen::VectorXd> box;
  double bend = 0;
  bool promises = false;
};

struct Planted {
  Quadratic problem;
  Eigen::VectorXd x;
  Eigen::VectorXd multipliers;
};

/// A strictly convex problem around a chosen solution. Rows take turns as equality (or loose, if
/// they bend), tight and loose; every fifth variable is on a bound.
inline Planted plant(Index variables, Index rows, double bend, std::uint64_t seed) {
  support::Random random(seed);
  const Eigen::VectorXd x = random.normal_vector(variables);
  Eigen::VectorXd lowest = x.array() - 3;
  Eigen::VectorXd force = Eigen::VectorXd::Zero(variables);
  for (Index j = 0; j < variables; j += 5) lowest[j] = x[j], force[j] = random.uniform(0.5, 2);
  const Eigen::MatrixXd root = random.normal_matrix(variables, variables);
  Quadratic problem{root.lazyProduct(root.transpose()) / variables +
                        Eigen::MatrixXd::Identity(variables, variables),
                    Eigen::VectorXd::Zero(variables),
                    random.normal_matrix(rows, variables),
                    Eigen::VectorXd::Constant(rows, -infinity),
                    Eigen::VectorXd(rows),
                    Box<Eigen::VectorXd>(lowest, Eigen::VectorXd::Constant(variables, infinity)),
                    bend};
  problem.evaluate(x, problem.upper);
  Eigen::VectorXd multipliers = random.uniform_vector(rows, 0.5, 2);
  for (Index i = 0; i < rows; ++i) {
    if (i % 3 == 0 && bend == 0) {
      problem.lower[i] = problem.upper[i];
      multipliers[i] *= -1;
    } else if (i % 3 != 1) {
      problem.upper[i] += 1;
      multipliers[i] = 0;
    }
  }
  Eigen::VectorXd gradient(variables);
  DenseJacobian<double> jacobian(rows, variables);
  problem.derivatives(x, gradient, jacobian);
  problem.linear = force - gradient - jacobian.transpose().lazyProduct(multipliers);
  return {problem, x, multipliers};
}

}  // namespace hestenes::testing
