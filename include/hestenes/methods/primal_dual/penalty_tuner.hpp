#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/options.hpp"

namespace hestenes::detail {

/// Chooses the curvature ρ that the penalty adds across each row, and when the multipliers move.
/// Every test compares quantities of equal units, so no rescaling of f or of a row changes it.
template <Real Scalar>
class PenaltyTuner {
 public:
  enum class Change { none, penalty, multipliers };

  struct Signals {
    Scalar gradient;   ///< the norm of the augmented Lagrangian's projected gradient
    Scalar force;      ///< about ‖Jᵀ(w − y)‖, by which y ← w would change that gradient
    Scalar curvature;  ///< of the plain Lagrangian along the last move
    Scalar size;       ///< 1 + ‖x‖
  };

  /// `slope` is ‖∇f‖/(1 + ‖x‖), the only curvature known at the start.
  void reset(Scalar slope) {
    *this = {};
    penalty_ = slope > 0 ? 4 * slope : 1;
    largest_ = std::min(penalty_ / (epsilon<Scalar> * std::sqrt(epsilon<Scalar>)),
                        std::numeric_limits<Scalar>::max() / 16);
  }

  /// Places the wall around the start.
  void begin(Scalar force, Scalar size) { wall_ = wall_beyond(force / penalty_, size); }

  Change decide(const Signals& now) {
    steepest_ = std::max(Scalar(0.9) * steepest_, std::abs(now.curvature));
    ++waited_;
    if (now.force == 0) return Change::none;
    const Scalar distance = now.force / penalty_;  // from the rows, in the units of x
    if (distance > wall_) {
      wall_ = Scalar(1.2) * distance;
      return scale(4);
    }
    if (now.gradient <= now.force / 100) {
      scale(distance > last_distance_ / 4 ? 4 : 1);
      last_distance_ = distance;
      wall_ = wall_beyond(distance, now.size);
      return Change::multipliers;
    }
    if (-4 * now.curvature > penalty_) return scale(2);
    // A long wait for the multipliers, where the penalty is what makes the problem stiff.
    if (waited_ > 100 && penalty_ > steepest_) return scale(Scalar(0.5));
    return Change::none;
  }

  [[nodiscard]] Scalar penalty() const { return penalty_; }
  [[nodiscard]] bool exhausted() const { return penalty_ > largest_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(penalty_, largest_, wall_, last_distance_, steepest_, waited_);
  }

 private:
  /// Straying this far from the rows suggests that the augmented Lagrangian has no minimum.
  static Scalar wall_beyond(Scalar distance, Scalar size) {
    return std::max(2 * distance, size / 16);
  }

  Change scale(Scalar factor) {
    penalty_ *= factor;
    waited_ = 0;
    return Change::penalty;
  }

  Scalar penalty_ = 0;
  Scalar largest_ = 0;
  Scalar wall_ = 0;
  Scalar last_distance_ = infinite<Scalar>;
  Scalar steepest_ = 0;
  Count waited_ = 0;
};

}  // namespace hestenes::detail
