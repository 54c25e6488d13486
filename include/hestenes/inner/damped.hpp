#pragma once

#include "hestenes/inner/descent.hpp"
#include "hestenes/primal/concepts.hpp"

namespace hestenes::detail {

/// A primal optimizer as an inner solver. A growing penalty outruns any fixed step, so a move that
/// ends above the running average of the values is taken back, and later moves are shortened.
template <Real Scalar, class Running>
class Damped {
 public:
  Damped(Running optimizer, Index variables)
      : optimizer_(std::move(optimizer)), trial_(variables) {}

  void reset() {
    optimizer_.reset();
    damping_ = 1;
    slack_ = 0;
  }

  template <class Function, class S>
  bool step(Function& function, const S& set, Descent<Scalar>& descent) {
    for (int tries = 0; tries < 60 && !halted(function); ++tries) {
      // From 0 the optimizer gives its move with all its digits. The reduced gradient vanishes at
      // exactly the stationary points, however the optimizer scales it.
      auto& move = descent.direction;
      move.setZero();
      optimizer_.step(move, descent.at.reduced);
      descent.at.confine(set, move);
      if constexpr (!BoxLike<S>) {
        // Pressed as hard against the face, a move that is scaled entry by entry stays on it.
        move -=
            move.norm() / descent.at.gradient.norm() * (descent.at.gradient - descent.at.reduced);
      }
      trial_.x = descent.at.x + damping_ * move;
      if (all_finite(trial_.x)) set.project(trial_.x);
      if (trial_.x == descent.at.x && tries > 0) break;
      if (trial_.x != descent.at.x && trial_.evaluate(function, set)) {
        const Scalar change = Chord<Scalar>(set, descent.at, trial_, descent.magnitude).change;
        if (change < slack_) {
          slack_ = Scalar(0.8) * (slack_ - change);
          damping_ = std::min(Scalar(1), damping_ * Scalar(1.02));
          descent.move_to(set, trial_);
          return true;
        }
      }
      optimizer_.reset();
      damping_ /= 2;
    }
    reset();
    return descent.follow_gradient(function, set, Scalar(0.9));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(optimizer_, damping_, slack_);
  }

 private:
  Running optimizer_;
  Sample<Scalar> trial_;
  Scalar damping_ = 1;
  Scalar slack_ = 0;  ///< how far the average of the values lies above the current one
};

}  // namespace hestenes::detail
