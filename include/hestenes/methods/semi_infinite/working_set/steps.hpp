#pragma once

#include <array>

#include "hestenes/methods/semi_infinite/working_set/polish.hpp"

namespace hestenes::semi_infinite {

/// The stepper of the working-set method: it chooses the goal of each step, and the verdict when no
/// step helps.
template <Real Number>
class WorkingSetSteps : public Polish<Number> {
  using Base = Polish<Number>;
  using Base::at_;
  using Base::goal_;
  using Base::polish_;
  using Base::scales_;
  using Base::strain_;
  using Base::subproblem_;
  using Base::tolerance_;
  using Base::trial_;
  using typename Base::Finding;

 protected:
  using Base::model_;

 public:
  using Scalar = Number;
  static constexpr Count default_iterations = 20'000;

  WorkingSetSteps(std::unique_ptr<Model<Scalar>> model, const SearchOptions& search, Index pairs)
      : Base(std::move(model), search, pairs),
        directions_(model_->variables(), search.seed),
        origin_(model_->variables()) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    this->begin(from, tolerance);
    state_ = {};
    strain_ = {};
    origin_ = at_.x;
    if (!this->survey() || !this->differentiate()) return Status::evaluation_error;
    this->accept();
    this->publish();
    // A result's narrow worst cases would otherwise be missing, and x would leave the solution.
    if (from.warm && this->examine() == Finding::failed) return Status::evaluation_error;
    state_.first_size = state_.examined_size = std::max(Scalar(1), max_norm(at_.x));
    scales_.measure(*model_, at_);
    this->begin_polish();
    subproblem_.cuts.clear();
    subproblem_.pull.setZero();
    pursue(Goal::optimality);
    return Status::running;
  }

  Status step() {
    if (this->pending_ != Status::running) return this->pending_;
    if (this->restoring() && violation_is_stationary(tolerance_)) return escape();
    const bool futile = -this->slope_ <= 256 * this->merit_noise();
    const Scalar residual = this->certify().worst();
    if (!futile || residual < state_.least_residual / 2) {
      state_.least_residual = residual;
      state_.futile_steps = 0;
    }
    const bool passes = this->certify().within(tolerance_);
    if (++state_.futile_steps > 100 || !this->advance(!passes)) return recover();
    state_.reset_helps = true;
    if (!futile && this->share_ > Scalar(1e-3)) state_.failures = 0;
    plan();
    return runaway();
  }

  std::span<const Metric> metrics() {
    Index points = 0;
    for (const Peaks<Scalar>& set : at_.sets) points += set.size();
    metrics_ = {{{"points", static_cast<double>(points)},
                 {"step", static_cast<double>(this->share_)},
                 {"restoring", this->restoring() ? 1.0 : 0.0}}};
    return metrics_;
  }

 private:
  struct State {
    Scalar first_size = 1;
    Scalar examined_size = 1;                   ///< of x, when it last grew enough for a search
    Scalar least_violation = infinite<Scalar>;  ///< since the last restoration
    Scalar target = 0;                          ///< of the restoration
    Scalar least_residual = infinite<Scalar>;   ///< of the futile steps
    int stuck_steps = 0;                        ///< since `least_violation` fell
    int futile_steps = 0;
    int failures = 0;
    int restorations = 0;
    int returns = 0;
    bool reset_helps = false;  ///< H has been updated since its reset
  };

  /// Begins anew from the current point.
  void pursue(Goal goal) {
    goal_ = goal;
    scales_.measure(*model_, at_);
    this->reset_metric();
    state_.reset_helps = false;
    state_.least_violation = infinite<Scalar>;
    state_.futile_steps = 0;
    state_.target = scales_.infeasibility(at_) / 100;
    if (this->restoring() && ++state_.restorations > 200) this->pending_ = Status::stalled;
    aim_somehow();
  }

  void aim_somehow() {
    if (this->aim()) {
      if (!this->restoring()) this->note_forces();
    } else if (goal_ == Goal::optimality && scales_.feasible(at_, tolerance_)) {
      goal_ = Goal::no_worse;
      aim_somehow();
    } else if (state_.reset_helps) {
      pursue(goal_);
    } else if (goal_ == Goal::optimality) {
      pursue(Goal::feasibility);
    } else {
      this->pending_ = Status::stalled;
    }
  }

  /// After a move.
  void plan() {
    if (this->restoring()) {
      if (scales_.infeasibility(at_) > state_.target && !scales_.feasible(at_, tolerance_ / 16)) {
        return aim_somehow();
      }
      return pursue(Goal::optimality);
    }
    goal_ = Goal::optimality;
    scales_.measure(*model_, at_);
    const Scalar violation = max_norm(at_.violations);
    // Steps along a curved boundary leave a violation much shorter than themselves.
    const bool glides = this->record_.feasible() && this->share_ == 1 &&
                        10 * scales_.infeasibility(at_) < max_norm(subproblem_.direction);
    const bool falls = violation < Scalar(0.9) * state_.least_violation;
    state_.stuck_steps = glides || falls ? 0 : state_.stuck_steps + 1;
    if (state_.stuck_steps == 0) state_.least_violation = violation;
    const bool stuck = state_.stuck_steps >= 20 && state_.least_violation > violation / 100;
    if (stuck && strain_.met == strain_.most && strain_.most < 10'000) {
      // Restoration ignores the objective, so a harder pull is tried first.
      strain_.most *= 2;
      state_.stuck_steps = 0;
    } else if ((stuck || this->share_ < Scalar(1e-4)) && !scales_.feasible(at_, 100 * tolerance_)) {
      return pursue(Goal::feasibility);
    }
    aim_somehow();
    if (!this->fit_multipliers()) aim_somehow();
  }

  void reconsider() override {
    this->merit_.forget();
    state_.least_violation = infinite<Scalar>;
    polish_.steps = 0;
    polish_.finished = false;
    if (this->restoring()) return pursue(goal_);
    goal_ = Goal::optimality;
    scales_.measure(*model_, at_);
    aim_somehow();
  }

  /// After a line search has failed.
  Status recover() {
    if (this->budget().exhausted()) return Status::running;
    if (!polish_.finished && this->certify().within(tolerance_) && !this->unbalanced()) {
      polish_.finished = true;
      return Status::running;
    }
    const bool infeasible = !scales_.feasible(at_, tolerance_);
    const Status hopeless = this->finite_ ? Status::stalled : Status::evaluation_error;
    if (++state_.failures > 8) return hopeless;
    if (state_.reset_helps) {
      if (this->examine() == Finding::higher) this->learn();
      pursue(this->restoring() ? Goal::feasibility : Goal::optimality);
    } else if (this->restoring()) {
      return infeasible && violation_is_stationary(Scalar(1e-2)) ? escape() : hopeless;
    } else if (infeasible) {
      pursue(Goal::feasibility);
    } else {
      return hopeless;
    }
    return Status::running;
  }

  /// True if no step as long as x removes this share of the violation, to first order.
  [[nodiscard]] bool violation_is_stationary(Scalar share) const {
    const Scalar least = share * scales_.infeasibility(at_);
    const auto lengths = at_.x.cwiseAbs().cwiseMax(Scalar(1));
    return max_norm(subproblem_.total_pull.cwiseProduct(lengths)) <= least &&
           -this->slope_ <= least;
  }

  /// Newton's step first, in case the feasible set is merely far away, then scattered points.
  void place_probe(Index probe) {
    const Vector<Scalar>& pull = subproblem_.total_pull;
    if (probe == 0) {
      trial_.x = at_.x - scales_.infeasibility(at_) / pull.squaredNorm() / 8 * pull;
      if (all_finite(trial_.x) && max_norm(trial_.x) < scales_.length / epsilon<Scalar>) return;
    }
    constexpr std::array<double, 4> lengths{1, 0.1, 4, 0.01};
    const double length = lengths[static_cast<std::size_t>(probe / 2 % 4)] * (probe % 2 ? -2 : 2);
    for (Index j = 0; j < at_.x.size(); ++j) {
      trial_.x[j] = at_.x[j] + static_cast<Scalar>(length * (directions_(probe / 2, j) - 0.5)) *
                                   std::max(Scalar(1), std::abs(at_.x[j]));
    }
  }

  /// A stationary violation may be a maximum, a saddle or a shallow minimum, so other points are
  /// tried before the verdict.
  Status escape() {
    const Scalar enough = Scalar(0.999) * scales_.infeasibility(at_);
    for (Index probe = 0; probe < 26 && !this->budget().exhausted(); ++probe) {
      place_probe(probe);
      model_->project(trial_.x);
      if (!this->survey() || !(scales_.infeasibility(trial_) < enough)) continue;
      if (!this->differentiate()) continue;
      this->accept();
      pursue(Goal::optimality);
      return Status::running;
    }
    this->audit();
    if (this->record_.feasible()) {
      trial_.x = this->record_.x();
    } else if (strain_.met > 0 && state_.returns == 0) {
      // Rows this far from linear have many shallow minima, so a second path is tried.
      trial_.x = origin_;
      strain_ = {.most = 50};
    } else {
      return Status::infeasible;
    }
    if (++state_.returns > 2 || !this->survey() || !this->differentiate()) return Status::stalled;
    this->accept();
    pursue(Goal::optimality);
    return Status::running;
  }

  /// A growing x may be held back by a point of W that the routine scan misses, and says nothing
  /// about the objective before a feasible point is known.
  Status runaway() {
    const Scalar size = max_norm(at_.x);
    const bool far = size / state_.first_size > std::pow(epsilon<Scalar>, Scalar(-1.2));
    if (!far && size / state_.examined_size < 1000) return Status::running;
    state_.examined_size = size;
    const bool seemed_feasible = scales_.feasible(at_, tolerance_);
    if (this->examine() == Finding::higher) this->learn();
    const bool feasible = scales_.feasible(at_, tolerance_);
    if (!feasible && (seemed_feasible || !this->record_.feasible()) && state_.restorations < 20) {
      pursue(Goal::feasibility);
      state_.target = 0;
      return Status::running;
    }
    if (!far) return Status::running;
    const bool falls =
        polish_.first_objective - at_.objective > polish_.first_slope * state_.first_size;
    const bool near = this->record_.feasible() && scales_.infeasibility(at_) <= tolerance_ * size;
    return falls && (feasible || near) ? Status::unbounded : Status::diverged;
  }

  LowDiscrepancy directions_;
  Vector<Scalar> origin_;
  State state_;
  std::array<Metric, 3> metrics_{};
};

}  // namespace hestenes::semi_infinite
