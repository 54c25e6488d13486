// A linear support vector machine:  minimise ½‖w‖² + C Σ max(0, 1 − label·(sampleᵀw)).

#include <hestenes/methods/admm/admm.hpp>
#include <iostream>

#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The independent answer: coordinate ascent on the dual.
VectorXd dual_ascent(const MatrixXd& margins, double cost) {
  VectorXd duals = VectorXd::Zero(margins.rows());
  VectorXd w = VectorXd::Zero(margins.cols());
  for (int sweep = 0; sweep < 20'000; ++sweep) {
    for (Eigen::Index i = 0; i < duals.size(); ++i) {
      const auto row = margins.row(i);
      const double next = std::clamp(duals[i] + (1 - row.dot(w)) / row.squaredNorm(), 0.0, cost);
      w += (next - std::exchange(duals[i], next)) * row.transpose();
    }
  }
  return w;
}

int main() {
  constexpr int samples = 400;
  constexpr int features = 6;  // the last is a constant
  constexpr double cost = 0.5;
  MatrixXd margins = support::Random(1).normal_matrix(samples, features);
  for (int i = 0; i < samples; ++i) {
    const double label = i % 2 == 0 ? 1 : -1;
    margins.row(i).array() += 0.7 * label + 0.5;
    margins(i, features - 1) = 1;
    margins.row(i) *= label;
  }

  // The hinge sees the margins z = Mw.
  const VectorXd zero = VectorXd::Zero(features);
  const hs::Split problem(hs::Quadratic(MatrixXd::Identity(features, features), zero),
                          hs::Hinge(cost), margins);
  const auto result = hs::solve(problem, zero);

  const double error = (result.x - dual_ascent(margins, cost)).cwiseAbs().maxCoeff();
  std::cout << result << (result.multipliers.array() != 0).count() << " support vectors, "
            << (result.z.array() < 0).count() << " of " << samples << " samples misclassified, "
            << error << " from dual coordinate ascent\n";
  return result.solved() && error < 1e-4 ? 0 : 1;
}
