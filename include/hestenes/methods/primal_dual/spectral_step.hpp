#pragma once

#include <algorithm>

#include "hestenes/core/types.hpp"

namespace hestenes::detail {

/// Step sizes from the last move s and the change g of the gradient along it. It takes Barzilai and
/// Borwein's long step sᵀs/sᵀg while s is close to an eigenvector, and otherwise the least of the
/// latest short steps sᵀg/gᵀg (the rule ABBmin of Frassoldati, Zanni and Zanghirati).
template <Real Scalar>
class SpectralStep {
 public:
  void reset(Scalar step) {
    step_ = step;
    short_steps_.setConstant(infinite<Scalar>);
    alignment_ = Scalar(0.5);
    oldest_ = 0;
  }

  void learn(Scalar move_squared, Scalar product, Scalar change_squared) {
    const Scalar long_step = move_squared / product;
    const Scalar short_step = product / change_squared;
    if (!(short_step > 0 && long_step < infinite<Scalar> && short_step < infinite<Scalar>)) {
      scale(4);
      return;
    }
    short_steps_[oldest_] = short_step;
    oldest_ = (oldest_ + 1) % short_steps_.size();
    const bool aligned = short_step >= alignment_ * long_step;
    step_ = aligned ? long_step : short_steps_.minCoeff();
    alignment_ *= aligned ? Scalar(1.1) : Scalar(0.9);
  }

  void scale(Scalar factor) {
    step_ = std::min(step_ * factor, std::numeric_limits<Scalar>::max());
  }

  [[nodiscard]] Scalar value() const { return step_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(step_, short_steps_, alignment_, oldest_);
  }

 private:
  Scalar step_ = 1;
  Vector<Scalar, 3> short_steps_ = Vector<Scalar, 3>::Zero();
  Scalar alignment_ = 0;
  Index oldest_ = 0;
};

}  // namespace hestenes::detail
