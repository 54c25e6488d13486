#pragma once

#include "hestenes/methods/newton/active_set_steps.hpp"
#include "hestenes/methods/newton/attempts.hpp"
#include "hestenes/methods/newton/natural_units.hpp"
#include "hestenes/methods/newton/quadratic_steps.hpp"
#include "hestenes/methods/newton/runaway.hpp"
#include "hestenes/methods/newton/units.hpp"
#include "hestenes/problem/certifier.hpp"

namespace hestenes::newton {

/// Runs the quickest kind of step that suits the problem, and a more careful one when that fails:
/// active set for warm starts and tiny problems, predictor-corrector for quadratic programs, then
/// attempts of the barrier. Only when all fail is there a verdict against the problem.
template <Real Scalar>
class Strategy {
 public:
  template <class Source>
  Strategy(Source& source, int runs)
      : work_(source),
        interior_(work_.variables, work_.rows),
        active_set_(work_.variables + work_.rows),
        barrier_(work_.rows),
        certifier_(source),
        origin_(work_.variables),
        multipliers_(Vector<Scalar>::Zero(work_.rows)),
        kept_x_(work_.variables),
        kept_multipliers_(work_.rows),
        runs_(runs) {}

  /// `origin()` and `multipliers()` hold the start.
  Status start(Model<Scalar>& model, bool warm, Scalar tolerance) {
    work_.model = &model;
    work_.tolerance = tolerance;
    run_ = {.warm = warm};
    if (work_.jump_to(origin_)) return Status::running;
    // A start on a bound, or at 0, often sits on the very edge of a function's domain.
    work_.current = work_.trial;
    if (!move_inside(1e-2, 0) && !move_inside(1e-2, 1e-3)) return Status::evaluation_error;
    origin_ = work_.current.x;
    return Status::running;
  }

  Status step(Model<Scalar>& model) {
    work_.model = &model;
    Status status = Status::running;
    if (run_.phase == Phase::start) {
      if (find_units(work_, model.units())) {
        model.switch_units(work_.current.x, work_.gradient, work_.jacobian);
        origin_ = work_.current.x;
      }
      runaway_.start(work_);
      status = next_phase();
    } else if (run_.phase == Phase::returned) {
      return Status::stalled;
    } else if (run_.doubts >= 4) {
      status = begin_in_natural_units();
    } else if (run_.passes > 0 && converged()) {
      const bool again = wants_another_run();
      keep_if_better();
      ++run_.finished;
      status = again ? next_phase() : Status::stalled;
    }
    while (status == Status::running) {
      status = step_in_phase();
      if (status == Status::running || status == Status::unbounded || model.budget().exhausted())
        break;
      if (run_.doubts > 0 && run_.rescalings < most_rescalings && work_.restore_derivatives()) {
        status = begin_in_natural_units();
        continue;
      }
      if (run_.verdict != Status::infeasible && status != Status::stalled) run_.verdict = status;
      status = run_.finished > 0 && run_.phase == Phase::barrier ? Status::stalled : next_phase();
    }
    work_.restore_derivatives();
    if (run_.phase != Phase::start) work_.unscale_multipliers(multipliers_);
    return status != Status::running && run_.finished > 0 ? return_to_kept() : status;
  }

  Residuals<Scalar> check(Model<Scalar>& model) {
    Residuals<Scalar> residuals = certify(model);
    const bool stepped = run_.phase != Phase::start && run_.phase != Phase::returned;
    if (stepped && residuals.within(work_.tolerance)) {
      const Scalar error = natural_units().error(multipliers_, work_.trial.x) / 10;
      residuals.stationarity = std::max(residuals.stationarity, error);
      run_.doubts = error > work_.tolerance ? run_.doubts + 1 : 0;
    }
    if (model.in_units() && residuals.within(work_.tolerance)) {
      // The test must hold in the user's variables as well.
      model.switch_units(work_.current.x, work_.gradient, work_.jacobian);
      residuals = certify(model);
      model.switch_units(work_.current.x, work_.gradient, work_.jacobian);
    }
    if (residuals.feasibility <= work_.tolerance && !residuals.within(work_.tolerance)) {
      // Tiny rows must not make a point look feasible.
      residuals.feasibility = certifier_.scaled_feasibility(model, sample());
    }
    run_.feasible = residuals.feasibility <= work_.tolerance;
    run_.was_feasible = run_.was_feasible || run_.feasible;
    run_.passes = residuals.within(work_.tolerance) ? run_.passes + 1 : 0;
    return residuals;
  }

  /// Asked at a point that passes the stopping test.
  [[nodiscard]] bool settled() {
    if (run_.phase == Phase::start) return run_.warm;  // a cold start may be a maximum
    return run_.phase == Phase::returned || (converged() && !wants_another_run() && beats_kept());
  }

  [[nodiscard]] Iterate<Scalar> iterate(Model<Scalar>& model) const {
    return {model.for_user(work_.current.x), work_.current.objective, multipliers_,
            work_.current.constraints};
  }

  /// The penalty 1/σ and the barrier weight μ of the scaled problem.
  [[nodiscard]] std::pair<Scalar, Scalar> weights() const {
    if (run_.phase == Phase::barrier) return {1 / barrier_.softness(), barrier_.barrier()};
    if (run_.phase == Phase::quadratic) return {1 / quadratic_.softness(), quadratic_.barrier()};
    return {run_.phase == Phase::active_set ? 1 / active_set_.softness() : 0, 0};
  }

  [[nodiscard]] Vector<Scalar>& origin() { return origin_; }
  [[nodiscard]] Vector<Scalar>& multipliers() { return multipliers_; }

 private:
  enum class Phase { start, active_set, quadratic, barrier, returned };

  /// Up to this many variables and rows, a cold start begins with the active set.
  static constexpr Index tiny = 24;
  static constexpr int most_rescalings = 3;

  struct Run {
    bool warm = false;
    Phase phase = Phase::start;
    Status verdict = Status::stalled;
    int attempts = 0;
    int steps_left = 0;
    int passes = 0;  ///< iterates in a row that passed the stopping test
    int doubts = 0;  ///< those that passed it, but not in natural units
    int rescalings = 0;
    int finished = 0;  ///< phases that converged; the best one's point is kept
    bool feasible = false;
    bool was_feasible = false;
    Scalar kept_objective = 0;
    Scalar milestone = 0;
    int rows_only_attempt = 0;  ///< the attempt that seeks feasibility alone, counted from 1
    bool concave = false;       ///< some attempt met negative curvature

    [[nodiscard]] bool rows_only() const { return attempts > 0 && attempts == rows_only_attempt; }
  };

  [[nodiscard]] Index size() const { return work_.variables + work_.rows; }

  [[nodiscard]] Iterate<Scalar> sample() const {
    const Sample<Scalar>& at = work_.current;
    return {at.x, at.objective, multipliers_, at.constraints};
  }

  Residuals<Scalar> certify(Model<Scalar>& model) {
    return certifier_.check(model, sample(), work_.gradient, work_.jacobian, work_.trial.x,
                            work_.tolerance);
  }

  NaturalUnits<Scalar> natural_units() {
    return {work_, origin_, runaway_.fall(work_.current), Scalar(run_.rescalings > 0)};
  }

  /// The user's units hid a residual, so the solve begins again from here in better ones.
  [[gnu::cold]] Status begin_in_natural_units() {
    if (run_.finished > 0 || run_.rescalings == most_rescalings) return Status::stalled;
    Model<Scalar>& model = *work_.model;
    const NaturalUnits<Scalar> natural = natural_units();
    if (model.in_units()) {
      model.switch_units(work_.current.x, work_.gradient, work_.jacobian);
    } else {
      model.units().setOnes();
    }
    for (Index j = 0; j < work_.variables; ++j) model.units()[j] *= natural.unit(j);
    model.switch_units(work_.current.x, work_.gradient, work_.jacobian);
    origin_ = work_.current.x;
    run_ = {.warm = run_.warm, .rescalings = run_.rescalings + 1};
    runaway_.rescale(work_);
    return next_phase();
  }

  [[nodiscard]] bool converged() {
    if (run_.phase == Phase::active_set || run_.passes > 10 || !work_.has_objective()) return true;
    return run_.phase == Phase::barrier ? barrier_.settled(work_, interior_)
                                        : interior_.objective_settled(work_);
  }

  [[nodiscard]] bool wants_another_run() const {
    if (run_.warm || run_.phase == Phase::quadratic) return false;
    if (!work_.has_objective() && work_.model->structure().quadratic_objective) return false;
    if (run_.phase == Phase::active_set) return runs_ > 1 || !active_set_.strict(work_);
    return run_.finished + 1 < runs_ && barrier_.met_concavity();
  }

  [[nodiscard]] bool beats_kept() const {
    const Scalar margin =
        work_.tolerance *
        std::max(std::abs(run_.kept_objective), std::min(Scalar(1), 1 / work_.objective_scale));
    return run_.finished == 0 || work_.current.objective < run_.kept_objective - margin;
  }

  void keep_if_better() {
    if (!beats_kept()) return;
    kept_x_ = work_.current.x;
    kept_multipliers_ = multipliers_;
    run_.kept_objective = work_.current.objective;
  }

  Status return_to_kept() {
    if (!work_.jump_to(kept_x_)) return Status::stalled;
    run_.phase = Phase::returned;
    multipliers_ = kept_multipliers_;
    return Status::running;
  }

  Status step_in_phase() {
    if (run_.rows_only() && run_.feasible) return Status::stalled;
    if (run_.steps_left-- == 0) {
      // A barrier that still descends along feasible points goes on, unless a solution is at hand.
      const bool descends = run_.feasible && work_.current.objective < run_.milestone;
      if (run_.phase != Phase::barrier || !descends || run_.finished > 0) return Status::stalled;
      run_.milestone = work_.current.objective - Scalar(1e-12) * std::abs(work_.current.objective);
      run_.steps_left = 500;
    }
    const Status status = run_.phase == Phase::barrier     ? barrier_.step(work_, interior_)
                          : run_.phase == Phase::quadratic ? quadratic_.step(work_, interior_)
                                                           : active_set_.step(work_);
    if (status == Status::infeasible && runaway_.lost_in_rounding(work_)) return Status::stalled;
    if (status == Status::infeasible && natural_units().violation_can_fall()) {
      ++run_.doubts;
      return Status::stalled;
    }
    return status == Status::running ? runaway_.judge(work_, run_.was_feasible) : status;
  }

  Status next_phase() {
    const Structure structure = work_.model->structure();
    run_.passes = 0;
    if (run_.phase == Phase::start && (run_.warm || size() <= tiny)) {
      run_.phase = Phase::active_set;
      run_.steps_left = 40;
      work_.choose_scales(100);
      work_.multipliers = work_.objective_scale * multipliers_.cwiseQuotient(work_.row_scales);
      active_set_.start(work_);
      return Status::running;
    }
    if (run_.phase < Phase::quadratic && structure.linear_rows && structure.quadratic_objective &&
        move_inside(0, 0)) {
      run_.phase = Phase::quadratic;
      run_.steps_left = 200;
      work_.choose_scales(100);
      if (quadratic_.start(work_, interior_)) return Status::running;
    }
    return next_attempt();
  }

  Status next_attempt() {
    const Structure structure = work_.model->structure();
    const bool after_barrier = run_.phase == Phase::barrier;
    run_.concave = run_.concave || (after_barrier && barrier_.met_concavity());
    if (after_barrier && run_.rows_only() && run_.feasible) origin_ = work_.current.x;
    // A run that found neither a feasible point nor a least violation was led astray by the
    // objective.
    const bool astray = after_barrier && !run_.was_feasible && run_.verdict != Status::infeasible;
    if (astray && run_.rows_only_attempt == 0) run_.rows_only_attempt = run_.attempts + 1;
    // A second opinion needs a start far from the first.
    if (after_barrier && run_.finished > 0) run_.attempts = std::max(run_.attempts, 3);

    // Other starts can undo an infeasible verdict only on nonconvex rows. A warm start is in a
    // hurry.
    const bool conclusive =
        run_.verdict == Status::infeasible && (structure.linear_rows || !run_.concave || run_.warm);
    const int most = conclusive ? 2 : size() <= 1000 ? 17 : 6;
    while (run_.attempts < most && !work_.model->budget().exhausted()) {
      const Attempt next =
          attempt(run_.attempts++, work_.has_objective() || !structure.quadratic_objective);
      if (!move_inside(next.settings.margin, next.scatter)) continue;
      run_.phase = Phase::barrier;
      run_.steps_left = run_.finished > 0 ? 100 : run_.attempts == 1 ? 1000 : 500;
      run_.milestone = infinite<Scalar>;
      run_.feasible = false;
      work_.choose_scales(next.largest_gradient);
      if (run_.rows_only()) work_.objective_scale = 0;
      barrier_.start(work_, interior_, next.settings);
      return Status::running;
    }
    return run_.verdict == Status::infeasible && run_.was_feasible ? Status::stalled : run_.verdict;
  }

  bool move_inside(Scalar margin, Scalar scatter) {
    return go_to_start(work_, origin_, margin, scatter, run_.attempts);
  }

  Workspace<Scalar> work_;
  Interior<Scalar> interior_;
  ActiveSetSteps<Scalar> active_set_;
  QuadraticSteps<Scalar> quadratic_;
  BarrierSteps<Scalar> barrier_;
  Runaway<Scalar> runaway_;
  Certifier<Model<Scalar>> certifier_;
  Vector<Scalar> origin_;
  Vector<Scalar> multipliers_;  ///< in the user's units
  Vector<Scalar> kept_x_;
  Vector<Scalar> kept_multipliers_;
  int runs_;
  Run run_;
};

}  // namespace hestenes::newton
