#pragma once

#include "hestenes/methods/semi_infinite/run/run.hpp"
#include "hestenes/methods/semi_infinite/working_set/merit.hpp"
#include "hestenes/methods/semi_infinite/working_set/subproblem.hpp"

namespace hestenes::semi_infinite {

/// One step of sequential quadratic programming over the working set, towards a given `Goal`.
template <Real Scalar>
class Descent : public Run<Scalar> {
 protected:
  using Run<Scalar>::model_;
  using Run<Scalar>::at_;
  using Run<Scalar>::trial_;

  Descent(std::unique_ptr<Model<Scalar>> model, const SearchOptions& search, Index pairs)
      : Run<Scalar>(std::move(model), search),
        scales_(model_->groups()),
        merit_(model_->groups()),
        subproblem_(*model_, 2 * this->leaders_, pairs),
        step_(model_->variables()),
        bend_(model_->variables()) {}

  [[nodiscard]] bool restoring() const { return goal_ == Goal::feasibility; }

  /// The multiple of I for which a gradient step is about as long as x.
  [[nodiscard]] Scalar first_metric() const {
    const bool flat = !(scales_.objective > std::numeric_limits<Scalar>::min() / epsilon<Scalar>);
    return scales_.length / (restoring() || flat ? 1 : scales_.objective);
  }

  void reset_metric() {
    subproblem_.hessian.reset(first_metric());
    merit_.reset();
  }

  /// Finds the direction and the multipliers. False if the linearised rows are inconsistent.
  bool aim() {
    const bool consistent = solve_within_reach();
    this->weighted_ = !restoring();
    this->publish();
    if (!consistent) return false;
    slope_ = subproblem_.change;
    if (!restoring()) merit_.weigh(at_, scales_);
    if (goal_ == Goal::optimality) slope_ -= subproblem_.ambition * merit_.penalty(at_);
    return true;
  }

  [[nodiscard]] Scalar merit(const Sample<Scalar>& of) const {
    return restoring() ? scales_.infeasibility(of) : merit_.of(of);
  }

  [[nodiscard]] Scalar merit_noise() const {
    return restoring() ? max_norm(scales_.noise.cwiseQuotient(scales_.slopes))
                       : merit_.noise(scales_, at_);
  }

  /// Backtracks along the direction, and moves. A rejected step that shows new maximisers is first
  /// answered by aiming again with them. A full step may raise the merit a little if it stays below
  /// that of a recent point, since good steps along a curved boundary do.
  bool advance(bool lenient) {
    int retries = 3;
    share_ = 1;
    for (int trial = 0; trial < 40 && !this->budget().exhausted(); ++trial) {
      const Scalar longest = 10 * scales_.length / max_norm(subproblem_.direction);
      const Scalar share = share_ * std::min(Scalar(1), longest);
      trial_.x = at_.x + share * subproblem_.direction;
      model_->project(trial_.x);
      if (trial_.x == at_.x) return false;
      finite_ = this->survey();
      const Scalar rise = finite_ ? merit(trial_) - merit(at_) : infinite<Scalar>;
      Scalar allowed = Scalar(1e-4) * share * std::min(slope_, Scalar(0)) + merit_noise();
      if (lenient && share == 1 && !restoring()) {
        allowed += std::max(Scalar(0), std::min(merit_.highest() - merit(at_), -10 * slope_));
      }
      if (rise <= allowed && (finite_ = this->differentiate())) {
        move(share);
        return true;
      }
      if (finite_ && share_ == 1 && retries-- > 0 && add_cuts(share)) {
        if (!aim()) return false;
        continue;
      }
      // The minimum of the parabola through both merits.
      const Scalar fall = -share * slope_;
      const Scalar least = finite_ && fall > 0 ? fall / (2 * (rise + fall)) : Scalar(0.25);
      share_ *= least > Scalar(0.1) ? std::min(least, Scalar(0.5)) : Scalar(0.1);
      if (share * max_norm(subproblem_.direction) < epsilon<Scalar> * epsilon<Scalar>) break;
    }
    return false;
  }

  /// How many times as hard as the objective a row may pull, while it is violated.
  struct Strain {
    Scalar most = 100;
    Scalar met = 0;  ///< the last value of `most` that held a step back
  };

  Strain strain_;
  Scales<Scalar> scales_;  ///< held fixed while restoring
  Merit<Scalar> merit_;
  Subproblem<Scalar> subproblem_;
  Goal goal_ = Goal::optimality;
  Scalar slope_ = 0;    ///< of the merit along the direction
  Scalar share_ = 1;    ///< what backtracking left of the last step
  bool finite_ = true;  ///< the last trial could be evaluated

 private:
  /// Far from feasibility, asking one step to remove all violation takes large multipliers. They
  /// shrink H, which enlarges them again, until the objective counts for nothing and x runs away.
  /// So the step asks for less, if that keeps the rows' pull near the objective's.
  bool solve_within_reach() {
    const auto solve = [&](Scalar ambition) {
      subproblem_.ambition = ambition;
      return subproblem_.solve(at_, scales_, goal_, this->tolerance_);
    };
    const auto balanced = [&] {
      at_.summarize(*model_);
      return max_norm(at_.multipliers.cwiseProduct(scales_.slopes)) <=
             strain_.most * scales_.objective;
    };
    if (!solve(1)) return false;
    if (goal_ != Goal::optimality || balanced() || scales_.feasible(at_, 100 * this->tolerance_))
      return true;
    for (Scalar ambition = Scalar(0.5); ambition > Scalar(1e-3); ambition /= 2) {
      if (!solve(ambition) || !balanced()) continue;
      strain_.met = strain_.most;
      return true;
    }
    return solve(1);
  }

  /// Adds the trial's maximisers to the working set where, already to first order, the step
  /// overruns them.
  bool add_cuts(Scalar share) {
    step_ = share * subproblem_.direction;
    bool added = subproblem_.cuts.cut_off(at_.x + step_, 0, scales_.length);
    for (Index k = 0; k < model_->families(); ++k) {
      Oracle<Scalar>& oracle = model_->family(k);
      if (oracle.is_objective && restoring()) continue;
      Peaks<Scalar>& points = at_.family(k);
      Scalar expected = oracle.is_objective ? -infinite<Scalar> : 0;
      for (const Peak<Scalar>& point : points) {
        expected = std::max(expected, point.value + point.gradient.dot(step_));
      }
      oracle.move_to(at_.x);
      for (Index j = 0; j < trial_.family(k).size(); ++j) {
        Peak<Scalar>& found = trial_.family(k)[j];
        const Scalar excess = found.value - expected;
        if (!trial_.family(k).leads(j) || excess <= oracle.noise(expected)) continue;
        if (!oracle.value(found.w, found.value) || !oracle.gradient(found.w, found.gradient) ||
            found.value + found.gradient.dot(step_) - expected < excess / 4) {
          continue;
        }
        const auto leader = std::find_if(points.begin(), points.end(),
                                         [j](const auto& point) { return point.ascended == j; });
        const Index position =
            points.insert(found, leader == points.end() ? none : leader - points.begin());
        if (position == none) continue;
        points[position].gradient = found.gradient;
        added = true;
      }
    }
    if (added) at_.summarize(*model_);
    return added;
  }

  void move(Scalar share) {
    measure_bend();
    step_ = subproblem_.pull + bend_;
    subproblem_.pull = step_;
    subproblem_.cuts.advance(trial_.x, step_, scales_.length, bend_);
    step_ = trial_.x - at_.x;
    subproblem_.hessian.learn_units(step_, bend_, subproblem_.total_pull);
    subproblem_.mask(step_);
    subproblem_.mask(bend_);
    subproblem_.mask(subproblem_.total_pull);
    subproblem_.hessian.update(share, step_, bend_, subproblem_.total_pull, -share * slope_);
    if (!restoring()) merit_.remember(at_);
    this->accept();
  }

  /// The change of the Lagrangian's gradient. It follows each maximiser to its new place, so that
  /// H learns the curvature that this motion causes. A jump is a kink, which the cuts describe.
  void measure_bend() {
    bend_ = (restoring() ? Scalar(0) : Scalar(1)) * (trial_.gradient - at_.gradient);
    for (Index i = 0; i < model_->finite_rows(); ++i) {
      bend_ += at_.multipliers[i] * (trial_.gradients.col(i) - at_.gradients.col(i));
    }
    for (Index k = 0; k < model_->families(); ++k) {
      const Peaks<Scalar>& next = trial_.family(k);
      for (const Peak<Scalar>& point : at_.family(k)) {
        if (point.multiplier == 0) continue;
        const Peak<Scalar>& leader = at_.family(k)[point.leader];
        if (leader.ascended != none &&
            model_->family(k).length(next[leader.ascended].w - leader.w) < Scalar(0.5)) {
          bend_ += point.multiplier * (next[leader.ascended].gradient - leader.gradient);
        } else if (point.held != none) {
          bend_ += point.multiplier * (next[point.held].gradient - point.gradient);
        }
      }
    }
  }

  Vector<Scalar> step_;
  Vector<Scalar> bend_;
};

}  // namespace hestenes::semi_infinite
