#pragma once

#include "hestenes/methods/semi_infinite/working_set/scales.hpp"

namespace hestenes::semi_infinite {

/// The exact penalty f + Σ νᵢ·violationᵢ, with one weight for each group, and the last few points
/// against which a full step may be judged.
template <Real Scalar>
class Merit {
 public:
  explicit Merit(Index groups)
      : weights_(Vector<Scalar>::Zero(groups)), violations_(Matrix<Scalar>::Zero(groups, memory)) {}

  void reset() {
    weights_.setZero();
    forget();
  }

  void forget() { remembered_ = 0; }

  /// Powell's rule, with a floor that keeps a row without a multiplier from being overrun.
  void weigh(const Sample<Scalar>& at, const Scales<Scalar>& scales) {
    for (Index group = 0; group < weights_.size(); ++group) {
      const Scalar needed = std::max(Scalar(1.5) * std::abs(at.multipliers[group]),
                                     scales.objective / scales.slopes[group] / 4);
      weights_[group] = std::max(needed, (std::min(weights_[group], 100 * needed) + needed) / 2);
    }
  }

  [[nodiscard]] Scalar penalty(const Sample<Scalar>& at) const {
    return weights_.dot(at.violations);
  }
  [[nodiscard]] Scalar of(const Sample<Scalar>& at) const { return at.objective + penalty(at); }

  [[nodiscard]] Scalar noise(const Scales<Scalar>& scales, const Sample<Scalar>& at) const {
    Scalar sum = scales.objective_noise;
    for (Index group = 0; group < weights_.size(); ++group) {
      if (at.multipliers[group] != 0) sum += std::abs(at.multipliers[group]) * scales.noise[group];
    }
    return 4 * sum;
  }

  void remember(const Sample<Scalar>& at) {
    objectives_[remembered_ % memory] = at.objective;
    violations_.col(remembered_++ % memory) = at.violations;
  }

  /// The highest merit of the remembered points, at today's weights.
  [[nodiscard]] Scalar highest() const {
    Scalar most = -infinite<Scalar>;
    for (Index i = 0; i < std::min(remembered_, memory); ++i) {
      most = std::max(most, objectives_[i] + weights_.dot(violations_.col(i)));
    }
    return most;
  }

 private:
  static constexpr Index memory = 3;

  Vector<Scalar> weights_;
  Vector<Scalar, memory> objectives_ = Vector<Scalar, memory>::Zero();
  Matrix<Scalar> violations_;
  Index remembered_ = 0;
};

}  // namespace hestenes::semi_infinite
