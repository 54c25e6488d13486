#pragma once

#include "hestenes/methods/semi_infinite/working_set/descent.hpp"

namespace hestenes::semi_infinite {

/// The last steps of the working-set method: when a point that passes is worth improving, and when
/// one that does not pass lacks only better multipliers.
template <Real Scalar>
class Polish : public Descent<Scalar> {
 public:
  /// A point that passes is still improved while that is cheap and changes the answer.
  bool check_due(Count /*iteration*/) {
    if (polish_.finished || this->budget().exhausted() || !this->certify().within(tolerance_)) {
      return true;
    }
    // While H is still growing, the predicted gain is too small.
    const bool gain = -this->slope_ > this->merit_noise() &&
                      (-this->slope_ > negligible_gain() || subproblem_.hessian.growing());
    if (unbalanced()) return !gain && ++polish_.balancing > 60;
    return !gain || ++polish_.steps > 30;
  }

 protected:
  using Descent<Scalar>::Descent;
  using Descent<Scalar>::model_;
  using Descent<Scalar>::at_;
  using Descent<Scalar>::goal_;
  using Descent<Scalar>::scales_;
  using Descent<Scalar>::subproblem_;
  using Descent<Scalar>::tolerance_;

  struct State {
    Scalar first_objective = 0;
    Scalar first_slope = 0;
    int steps = 0;       ///< taken for a gain, from points that passed
    int balancing = 0;   ///< taken without a gain, for an unbalanced variable
    int idle_steps = 0;  ///< in a row, with a negligible gain
    bool finished = false;
  };

  void begin_polish() {
    polish_ = {.first_objective = at_.objective, .first_slope = scales_.objective};
    forces_.setZero();
  }

  /// The step's multipliers also balance its curvature term, which need not vanish with the step if
  /// the solution is degenerate or H has learnt rounding error. After idle steps the best fit is
  /// tried instead. False if that failed, and the direction must be found again.
  bool fit_multipliers() {
    const bool idle =
        !this->restoring() && -this->slope_ <= negligible_gain() + this->merit_noise();
    polish_.idle_steps = idle ? polish_.idle_steps + 1 : 0;
    if (polish_.idle_steps % 4 != 3 || subproblem_.hessian.growing()) return true;
    if (this->certify().within(tolerance_) || this->certify().feasibility > tolerance_) return true;
    const Goal goal = std::exchange(goal_, Goal::no_worse);
    subproblem_.hessian.bypass(this->first_metric() / tolerance_);
    polish_.finished = this->aim() && this->certify().within(tolerance_) && !unbalanced();
    subproblem_.hessian.bypass(0);
    goal_ = goal;
    return polish_.finished;
  }

  /// The largest term that each entry of the Lagrangian's gradient has had.
  void note_forces() {
    forces_ = forces_.cwiseMax(at_.gradient.cwiseAbs());
    if (subproblem_.forced()) return;
    for (Index i = 0; i < model_->finite_rows(); ++i) {
      forces_ = forces_.cwiseMax((at_.multipliers[i] * at_.gradients.col(i)).cwiseAbs());
    }
    for (const Peaks<Scalar>& set : at_.sets) {
      for (const Peak<Scalar>& point : set) {
        if (point.multiplier == 0) continue;
        forces_ = forces_.cwiseMax(point.multiplier * point.gradient.cwiseAbs());
      }
    }
  }

  /// A variable of very small scale passes the stopping test before it has moved: its entry of the
  /// Lagrangian's gradient is small beside the others, but not beside its own terms.
  [[nodiscard]] bool unbalanced() const {
    const Scalar negligible = 1024 * epsilon<Scalar> * max_norm(forces_);
    return polish_.balancing <= 60 &&
           (subproblem_.total_pull.array().abs() > forces_.array() / 256 + negligible).any();
  }

  State polish_;

 private:
  [[nodiscard]] Scalar negligible_gain() const {
    const Scalar seen =
        std::max(std::abs(polish_.first_objective), epsilon<Scalar> * polish_.first_slope);
    const Scalar unit = std::min({Scalar(1), polish_.first_slope, seen});
    return tolerance_ / 256 * std::max(std::abs(at_.objective), unit);
  }

  Vector<Scalar> forces_ = Vector<Scalar>::Zero(model_->variables());
};

}  // namespace hestenes::semi_infinite
