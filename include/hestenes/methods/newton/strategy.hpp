#pragma once

#include <array>

#include "hestenes/methods/newton/active_set_steps.hpp"
#include "hestenes/methods/newton/barrier_steps.hpp"
#include "hestenes/methods/newton/quadratic_steps.hpp"
#include "hestenes/problem/certifier.hpp"

namespace hestenes::newton {

/// Runs the quickest kind of step that suits the problem, and a more careful one when that fails.
template <Real Scalar>
class Strategy {
 public:
  template <class Source>
  explicit Strategy(Source& source)
      : work_(source),
        interior_(work_.variables, work_.rows),
        active_set_(work_.variables + work_.rows),
        barrier_(work_.rows),
        certifier_(source),
        origin_(work_.variables),
        candidate_(work_.variables, work_.rows),
        candidate_multipliers_(work_.rows),
        multipliers_(Vector<Scalar>::Zero(work_.rows)) {}

  /// `origin()` and `multipliers()` hold the start.
  Status start(Model<Scalar>& model, bool warm, Scalar tolerance) {
    work_.model = &model;
    work_.tolerance = tolerance;
    warm_ = warm;
    phase_ = Phase::start;
    attempt_ = 0;
    verdict_ = Status::stalled;
    found_feasible_ = false;
    passed_ = 0;
    candidate_.objective = infinite<Scalar>;
    work_.forget();
    work_.trial.x = origin_;
    const bool finite = work_.evaluate_trial();
    if (finite && work_.accept_trial()) return Status::running;
    // A start on a bound, or at 0, often sits on the very edge of a function's domain.
    work_.current = work_.trial;
    if (move_inside(1e-2, 0) || move_inside(1e-2, 1e-3)) {
      origin_ = work_.current.x;
      return Status::running;
    }
    return Status::evaluation_error;
  }

  Status step(Model<Scalar>& model) {
    work_.model = &model;
    if (passed_ > 0 && phase_ != Phase::start && phase_ != Phase::returned) {
      if (phase_ == Phase::active_set) {
        candidate_ = work_.current;
        candidate_multipliers_ = multipliers_;
        steps_left_ = 0;
      } else if (converged()) {
        return return_to_candidate();
      }
    }
    Status status = phase_ == Phase::start      ? next_phase()
                    : phase_ == Phase::returned ? Status::stalled
                                                : Status::running;
    while (status == Status::running) {
      status = step_in_phase();
      if (status == Status::running || status == Status::unbounded || model.budget().exhausted())
        break;
      TRACE("\nphase ended: %s\n", name(status).data());
      if (status == Status::infeasible && !found_feasible_) verdict_ = status;
      if (status == Status::diverged && verdict_ == Status::stalled) verdict_ = status;
      if (phase_ == Phase::barrier && candidate_.objective < infinite<Scalar>)
        return return_to_candidate();
      passed_ = 0;
      status = next_phase();
    }
    work_.restore_derivatives();
    if (phase_ != Phase::start) report_multipliers();
    return status;
  }

  Residuals<Scalar> check(Model<Scalar>& model) {
    const Residuals<Scalar> residuals = certifier_.check(
        model, iterate(), work_.gradient, work_.jacobian, work_.trial.x, work_.tolerance);
    feasible_ = residuals.feasibility <= work_.tolerance;
    found_feasible_ = found_feasible_ || feasible_;
    passed_ = residuals.within(work_.tolerance) ? passed_ + 1 : 0;
    return residuals;
  }

  [[nodiscard]] bool settled() {
    if (candidate_.objective < work_.current.objective) return false;
    return converged();
  }
  [[nodiscard]] bool converged() {
    if (passed_ > int(TUNE(passes, 10))) return true;
    if (phase_ == Phase::barrier) return barrier_.settled(work_, interior_);
    if (phase_ == Phase::quadratic) return interior_.objective_settled(work_);
    if (phase_ == Phase::start) return warm_;
    return warm_ || phase_ == Phase::returned || active_set_.strict(work_);
  }

  [[nodiscard]] Iterate<Scalar> iterate() const {
    return {work_.current.x, work_.current.objective, multipliers_, work_.current.constraints};
  }

  /// The penalty 1/σ and the barrier weight μ of the scaled problem.
  [[nodiscard]] std::pair<Scalar, Scalar> weights() const {
    if (phase_ == Phase::barrier) return {1 / barrier_.softness(), barrier_.barrier()};
    if (phase_ == Phase::quadratic) return {1 / quadratic_.softness(), quadratic_.barrier()};
    return {1 / active_set_.softness(), 0};
  }

  [[nodiscard]] Vector<Scalar>& origin() { return origin_; }
  [[nodiscard]] Vector<Scalar>& multipliers() { return multipliers_; }

 private:
  enum class Phase { start, active_set, quadratic, barrier, returned };

  struct Attempt {
    BarrierSettings settings;
    double scatter;  ///< how far the start is displaced, relative to its size
    int steps;
  };

  Status return_to_candidate() {
    phase_ = Phase::returned;
    work_.trial.x = candidate_.x;
    if (!work_.evaluate_trial() || !work_.accept_trial()) return Status::stalled;
    multipliers_ = candidate_multipliers_;
    candidate_.objective = infinite<Scalar>;
    return Status::running;
  }

  Status step_in_phase() {
    if (steps_left_-- == 0) {
      // A run that still descends along feasible points goes on.
      if (phase_ != Phase::barrier || !feasible_ || !(work_.current.objective < milestone_))
        return Status::stalled;
      milestone_ = work_.current.objective - Scalar(1e-12) * std::abs(work_.current.objective);
      steps_left_ = 500;
    }
    const Status status = phase_ == Phase::barrier     ? barrier_.step(work_, interior_)
                          : phase_ == Phase::quadratic ? quadratic_.step(work_, interior_)
                                                       : active_set_.step(work_);
    return status == Status::running ? runaway() : status;
  }

  /// Past any sensible size, a falling objective at a feasible point means unbounded.
  [[nodiscard]] Status runaway() const {
    const Scalar fall = work_.objective_scale * (first_objective_ - work_.current.objective);
    const bool far = max_norm(work_.current.x) > Scalar(1e18) * origin_size_;
    if (!far && fall < Scalar(1e25) * origin_size_) return Status::running;
    for (Index i = 0; i < work_.rows; ++i) {
      // So far out, a row is known only to the rounding of its terms.
      Scalar terms = 0;
      for_each_in_row(work_.jacobian, i, [&](Index j, Scalar entry) {
        terms += std::abs(entry * work_.current.x[j]);
      });
      if (violation(work_.current.constraints[i], work_.model->lower()[i],
                    work_.model->upper()[i]) >
          work_.tolerance + 1000 * work_.model->precision() * terms) {
        return Status::diverged;
      }
    }
    return fall > 1 && found_feasible_ ? Status::unbounded : Status::diverged;
  }

  Status next_phase() {
    const Structure structure = work_.model->structure();
    const Index size = work_.variables + work_.rows;
    origin_size_ = std::max(Scalar(1), max_norm(origin_));
    if (phase_ == Phase::start) first_objective_ = work_.current.objective;
    if (phase_ == Phase::start && (warm_ || size <= Index(TUNE(tiny, 24)))) {
      phase_ = Phase::active_set;
      steps_left_ = int(TUNE(assteps, 40));
      if (!warm_ && TUNE(aspush, 0) > 0) move_inside(TUNE(aspush, 0), 0);
      work_.choose_scales(100);
      work_.multipliers = work_.objective_scale * multipliers_.cwiseQuotient(work_.row_scales);
      active_set_.start(work_);
      return Status::running;
    }
    if (phase_ < Phase::quadratic && structure.linear_rows && structure.quadratic_objective &&
        TUNE(qp, 1) > 0) {
      const bool at_origin = std::exchange(phase_, Phase::quadratic) == Phase::start;
      steps_left_ = 200;
      if (at_origin || move_inside(0, 0)) {
        work_.choose_scales(TUNE(qlargest, 100));
        if (quadratic_.start(work_, interior_)) return Status::running;
      }
    }
    const std::array<Attempt, 5> attempts{{
        {{TUNE(mu0, 0.1), TUNE(sig0, 1e-8), TUNE(margin0, 1e-2), TUNE(largest, 100),
          TUNE(fit, 1) > 0, TUNE(lead, 1000)},
         0,
         int(TUNE(steps0, 1000))},
        {{0.1, 1e-4, 1e-2, 100, true, 100}, 0, 500},
        {{1e-3, 1e-10, 1e-2, 100, false, 10}, 0.1, 500},
        {{10, 1e-4, 0.3, 100, true}, 1, 500},
        {{1, 1e-1, 0.1, 1, false, 10}, 3, 500},
    }};
    const std::size_t most = structure.linear_rows && verdict_ == Status::infeasible ? 2
                             : size <= 200                                           ? 17
                                                                                     : 5;
    while (attempt_ < most && !work_.model->budget().exhausted()) {
      Attempt attempt = attempts[attempt_ < 2 ? attempt_ : 2 + (attempt_ - 2) % 3];
      ++attempt_;
      if (attempt_ == 1 && max_norm(work_.gradient) == 0 && structure.quadratic_objective)
        attempt.settings = {TUNE(fmu, 0.1), TUNE(fsig, 1e-8), 1e-2, 100, false, TUNE(lead, 1000)};
      if (!move_inside(attempt.settings.margin, attempt.scatter)) continue;
      phase_ = Phase::barrier;
      steps_left_ = attempt.steps;
      milestone_ = infinite<Scalar>;
      work_.choose_scales(attempt.settings.largest_gradient);
      barrier_.start(work_, interior_, attempt.settings);
      return Status::running;
    }
    return verdict_ == Status::infeasible && found_feasible_ ? Status::stalled : verdict_;
  }

  /// Goes to the start, displaced by up to `scatter` times its size and moved inside the box.
  bool move_inside(Scalar margin, Scalar scatter) {
    const auto& box = work_.model->set();
    double fraction = 0.37 * static_cast<double>(attempt_);
    for (Index j = 0; j < work_.variables; ++j) {
      fraction += 0.7548776662466927;
      fraction -= std::floor(fraction);
      const Scalar reach =
          std::min(std::max(Scalar(1), std::abs(origin_[j])), box.upper(j) - box.lower(j));
      const Scalar value = origin_[j] + scatter * reach * static_cast<Scalar>(2 * fraction - 1);
      work_.trial.x[j] = interior_.inside(value, box.lower(j), box.upper(j), margin, margin);
    }
    if (phase_ == Phase::start && work_.differentiated() && work_.trial.x == work_.current.x)
      return true;
    return work_.evaluate_trial() && work_.accept_trial();
  }

  /// In the user's units, and never pushing against a bound that the row does not have.
  void report_multipliers() {
    if (max_norm(work_.gradient) == 0) {
      multipliers_.setZero();  // every feasible point is then stationary
      return;
    }
    for (Index i = 0; i < work_.rows; ++i) {
      const Scalar multiplier = work_.multipliers[i] * work_.row_scales[i] / work_.objective_scale;
      const Scalar bound = multiplier > 0 ? work_.model->upper()[i] : work_.model->lower()[i];
      multipliers_[i] = std::isfinite(bound) && std::isfinite(multiplier) ? multiplier : 0;
    }
  }

  Workspace<Scalar> work_;
  Interior<Scalar> interior_;
  ActiveSetSteps<Scalar> active_set_;
  QuadraticSteps<Scalar> quadratic_;
  BarrierSteps<Scalar> barrier_;
  Certifier<Model<Scalar>> certifier_;
  Vector<Scalar> origin_;
  Sample<Scalar> candidate_;
  Vector<Scalar> candidate_multipliers_;
  Vector<Scalar> multipliers_;  ///< in the user's units
  Scalar origin_size_ = 1;
  Scalar milestone_ = 0;
  Scalar first_objective_ = 0;
  Phase phase_ = Phase::start;
  Status verdict_ = Status::stalled;
  std::size_t attempt_ = 0;
  int steps_left_ = 0;
  int passed_ = 0;  ///< iterates in a row that passed the stopping test
  bool warm_ = false;
  bool feasible_ = false;
  bool found_feasible_ = false;
};

}  // namespace hestenes::newton
