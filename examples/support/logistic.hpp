#pragma once

#include <Eigen/Core>

#include "support/random.hpp"

namespace support {

/// One shard of a logistic regression, Σ log(1 + exp(−label·(sampleᵀw))), as a problem without
/// rows.
struct LogisticShard {
  using Scalar = double;

  Eigen::MatrixXd margins;  ///< label·sample, one to a row
  Eigen::VectorXd slopes;   ///< of the loss at each margin, kept from `evaluate`

  /// Stands in for reading a shard's file. All shards follow one model, and each has its own mean.
  LogisticShard(int shard, Eigen::Index samples, Eigen::Index features) : slopes(samples) {
    const Eigen::VectorXd truth = Random().normal_vector(features).normalized();
    Random random(shard + 1);
    margins = random.normal_matrix(samples, features).array() + 0.1 * random.normal();
    for (auto row : margins.rowwise()) row *= 2 * row.dot(truth) + random.normal() > 0 ? 1 : -1;
  }

  [[nodiscard]] Eigen::Index variables() const { return margins.cols(); }
  static Eigen::Index rows() { return 0; }
  static void row_bounds(Eigen::VectorXd& /*lower*/, Eigen::VectorXd& /*upper*/) {}

  double evaluate(const Eigen::VectorXd& w, Eigen::VectorXd& /*rows*/) {
    slopes.noalias() = margins * w;
    double loss = 0;
    for (double& entry : slopes) {
      const double small = std::exp(-std::abs(entry));
      loss += std::log1p(small) + std::max(-entry, 0.0);
      entry = -(entry > 0 ? small : 1) / (1 + small);
    }
    return loss;
  }

  void lagrangian_gradient(const Eigen::VectorXd& /*w*/, const Eigen::VectorXd& /*multipliers*/,
                           Eigen::VectorXd& gradient) const {
    gradient.noalias() = margins.transpose() * slopes;
  }
};

}  // namespace support
