#pragma once

#include "hestenes/problem/builder.hpp"
#include "hestenes/problem/evaluator.hpp"
#include "support/checks.hpp"

namespace problem_tests {

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using hs::Index;
using hs::NumberOf;
using hs::testing::distance;
using hs::testing::rejects;
using hs::testing::vector;

/// Everything that a problem gives at one point, as dense matrices of double.
struct Derivatives {
  double objective = 0;
  VectorXd values, gradient, product;
  MatrixXd jacobian, hessian;
};

inline VectorXd weights_for(Index rows) { return VectorXd::LinSpaced(rows, 0.5, 2); }

/// The Hessian is that of 0.7·f + weights_for(m)ᵀc, and the product uses the same weights.
template <class P>
Derivatives derivatives_of(const P& problem, const VectorXd& at) {
  using Scalar = hs::ScalarOf<P>;
  hs::Evaluator<const P&> evaluator(problem);
  const hs::PointOf<P>& x = at.cast<Scalar>();
  const hs::RowsOf<P> weights = weights_for(problem.rows()).template cast<Scalar>();
  hs::PointOf<P> gradient = x;
  hs::RowsOf<P> values = weights;
  const auto dense = [](const auto& matrix) {
    return MatrixXd::NullaryExpr(
               matrix.rows(), matrix.cols(),
               [&](Index i, Index j) { return static_cast<double>(matrix.coeff(i, j)); })
        .eval();
  };
  Derivatives all;
  all.objective = problem.evaluate(x, values);
  all.values = dense(values);
  problem.lagrangian_gradient(x, weights, gradient);
  all.product = dense(gradient);
  if constexpr (hs::HasJacobian<P>) {
    auto jacobian = evaluator.make_jacobian();
    problem.derivatives(x, gradient, jacobian);
    all.gradient = dense(gradient);
    all.jacobian = dense(jacobian);
  }
  if constexpr (hs::HasHessian<P>) {
    auto hessian = evaluator.make_hessian();
    problem.hessian(x, Scalar(0.7), weights, hessian);
    all.hessian = dense(hessian);
    all.hessian.triangularView<Eigen::StrictlyUpper>().setZero();
  }
  return all;
}

/// The largest difference in whatever both have.
inline double difference(const Derivatives& a, const Derivatives& b) {
  double most = std::max({std::abs(a.objective - b.objective), distance(a.values, b.values),
                          distance(a.product, b.product)});
  if (a.gradient.size() > 0 && b.gradient.size() > 0) {
    most = std::max({most, distance(a.gradient, b.gradient), distance(a.jacobian, b.jacobian)});
  }
  if (a.hessian.size() > 0 && b.hessian.size() > 0) {
    most = std::max(most, distance(a.hessian, b.hessian));
  }
  return most;
}

}  // namespace problem_tests
