#pragma once

#include "hestenes/problem/for_all.hpp"
#include "hestenes/sets/simplex.hpp"
#include "support/two_task_network.hpp"

namespace support {

/// uᵀℓ(x) − (μN/2)‖u − 1/N‖² + (decay/2)‖x‖² − threshold: one task's losses under an adversary's
/// emphasis u on the N samples.
struct RobustLoss {
  using Vector = Eigen::VectorXd;
  static constexpr double stiffness = 1e-3;  ///< μ

  TwoTaskNetwork* network;
  std::size_t task;
  double decay = 0;
  double threshold = 0;

  double operator()(const Vector& x, const Vector& u) const {
    const auto samples = static_cast<double>(u.size());
    return u.dot(network->losses(x, task)) + decay / 2 * x.squaredNorm() - threshold -
           stiffness * samples / 2 * (u.array() - 1 / samples).square().sum();
  }

  void gradient_x(const Vector& x, const Vector& u, Vector& out) const {
    network->gradient(x, task, u, out);
    out += decay * x;
  }

  /// The projection of 1/N + ℓ/(μN), which ignores the constant.
  void maximize(const Vector& x, Vector& u) const {
    u = network->losses(x, task) / (stiffness * static_cast<double>(u.size()));
    hestenes::Simplex().project(u);
  }

  /// The maximum over u, and its gradient.
  double worst(const Vector& x, Vector& gradient) const {
    Vector u(network->samples());
    maximize(x, u);
    gradient.resize(x.size());
    gradient_x(x, u, gradient);
    return (*this)(x, u);
  }
};

/// Minimise the worst case of `first` while that of `second` stays at most 0.
inline auto task_priority(const RobustLoss& first, const RobustLoss& second) {
  namespace hs = hestenes;
  const hs::Index samples = first.network->samples();
  const auto exact = [](RobustLoss loss) {
    return [loss](const Eigen::VectorXd& x, Eigen::VectorXd& u) { loss.maximize(x, u); };
  };
  return hs::minimize(first.network->size(),
                      hs::max_over(samples, hs::Simplex(), first).maximized_by(exact(first)))
      .subject_to(hs::for_all(samples, hs::Simplex(), second).maximized_by(exact(second)));
}

/// The least robust loss in 1,000 gradient steps on that task alone.
inline double brief_training(const RobustLoss& loss) {
  Eigen::VectorXd x = loss.network->initial_weights();
  Eigen::VectorXd gradient;
  double least = hestenes::infinity;
  for (int step = 0; step < 1000; ++step) {
    least = std::min(least, loss.worst(x, gradient));
    x -= 0.05 * gradient;
  }
  return least;
}

/// Three labels a task, from noisy linear rules.
inline TwoTasks synthetic_tasks(Eigen::Index samples, Eigen::Index features) {
  Random random(2);
  TwoTasks data{random.normal_matrix(samples, features), {}};
  for (Eigen::MatrixXd& targets : data.targets) {
    const Eigen::MatrixXd scores =
        data.features * random.normal_matrix(features, 3) + random.normal_matrix(samples, 3) / 4;
    targets = (scores.array() > 0).cast<double>();
  }
  return data;
}

}  // namespace support
