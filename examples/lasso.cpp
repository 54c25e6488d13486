// Sparse recovery with ADMM: a path of lassos from noisy data, then compressed sensing.

#include <hestenes/methods/admm/admm.hpp>
#include <hestenes/sets/affine.hpp>
#include <iostream>

#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The independent answer.
VectorXd coordinate_descent(const MatrixXd& design, VectorXd misfit, double weight) {
  VectorXd w = VectorXd::Zero(design.cols());
  for (int sweep = 0; sweep < 2000; ++sweep) {
    for (Eigen::Index j = 0; j < w.size(); ++j) {
      const double length = design.col(j).squaredNorm();
      const double pull = design.col(j).dot(misfit) + length * w[j];
      const double next = (pull - std::clamp(pull, -weight, weight)) / length;
      misfit -= (next - w[j]) * design.col(j);
      w[j] = next;
    }
  }
  return w;
}

int main() {
  support::Random random(1);
  const MatrixXd design = random.normal_matrix(64, 256) / 8;
  VectorXd truth = VectorXd::Zero(256);
  for (int k = 0; k < 8; ++k) truth[random.index(256)] = random.normal();
  const VectorXd clean = design * truth;
  const VectorXd noisy = clean + 0.01 * random.normal_vector(64);
  bool right = true;

  // minimise ½‖Dw − b‖² + λ‖w‖₁. One solver serves every λ, and each solve starts at the last.
  hs::Solver solver(hs::Split(hs::LeastSquares(design, noisy), hs::L1Norm(1)));
  solver.solve(VectorXd::Zero(256));
  for (const double weight : {0.3, 0.1, 0.03}) {
    solver.problem().second() = hs::L1Norm(weight);
    const auto& result = solver.solve(solver.result());
    // z is the copy of w that the ℓ₁ norm sees, so its zeros are exact.
    const double error =
        (result.z - coordinate_descent(design, noisy, weight)).cwiseAbs().maxCoeff();
    std::cout << "lasso " << weight << ": " << (result.z.array() != 0).count() << " nonzeros after "
              << result.iterations << " iterations, " << error << " from coordinate descent\n";
    right = right && result.solved() && error < 1e-4;
  }

  // minimise ‖w‖₁ subject to Dw = b, which recovers the signal from a quarter as many numbers.
  const hs::Split sensing(hs::Affine(design, clean), hs::L1Norm());
  const auto result = hs::solve(sensing, VectorXd::Zero(256));
  const double error = (result.z - truth).cwiseAbs().maxCoeff();
  std::cout << "compressed sensing: " << result.iterations << " iterations, " << error
            << " from the signal\n";
  return right && result.solved() && error < 1e-4 ? 0 : 1;
}
