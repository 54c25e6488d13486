// Sparse logistic regression on data that no rank sees whole:  mpirun -n 4 logistic_regression

#include <hestenes/interop/mpi.hpp>
#include <hestenes/methods/admm/admm.hpp>
#include <iostream>

#include "support/logistic.hpp"

namespace hs = hestenes;
using Eigen::VectorXd;
using support::LogisticShard;

constexpr int samples = 500;
constexpr int features = 20;
constexpr double weight = 15;

/// The independent answer: proximal gradient steps on all the data.
VectorXd proximal_gradient(int ranks) {
  Eigen::MatrixXd margins(ranks * samples, features);
  for (int k = 0; k < ranks; ++k) {
    margins.middleRows(Eigen::Index(k) * samples, samples) =
        LogisticShard(k, samples, features).margins;
  }
  const double step = 2.0 / static_cast<double>(margins.rows());
  VectorXd w = VectorXd::Zero(features);
  for (int k = 0; k < 1000; ++k) {
    w += step * margins.transpose() * (1 + (margins * w).array().exp()).inverse().matrix();
    w -= w.cwiseMax(-step * weight).cwiseMin(step * weight);
  }
  return w;
}

int main() {
  const hs::mpi::Session session;
  hs::Consensus problem(std::vector{LogisticShard(session.rank(), samples, features)},
                        hs::L1Norm(weight));
  const auto result =
      hs::solve(problem, VectorXd::Zero(features), hs::mpi::Distributed(hs::Admm()));
  if (session.rank() > 0) return result.solved() ? 0 : 1;

  const double error = (result.x - proximal_gradient(session.ranks())).cwiseAbs().maxCoeff();
  std::cout << result << session.ranks() << " ranks, " << (result.x.array() != 0).count()
            << " nonzeros, " << error << " from proximal gradient on all the data\n";
  return result.solved() && error < 1e-6 ? 0 : 1;
}
