#pragma once

#include <array>

#include "hestenes/core/scramble.hpp"
#include "hestenes/driver/concepts.hpp"
#include "hestenes/inner/minimizer.hpp"
#include "hestenes/methods/multipliers/course.hpp"
#include "hestenes/methods/multipliers/penalties.hpp"
#include "hestenes/methods/multipliers/subproblem.hpp"

namespace hestenes {

struct MultiplierOptions {
  /// Steps of the inner solver in one round.
  Count max_inner_steps = 500;
};

namespace classical {

/// One step is one round: minimise the augmented Lagrangian, then update y and ρ.
template <Problem Held, class Inner>
class Rounds {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 1000;

  Rounds(Held&& problem, const Inner& inner, MultiplierOptions options, bool moves_multipliers)
      : lagrangian_(std::forward<Held>(problem)),
        minimizer_(evaluator().variables(), inner),
        penalties_(evaluator().rows()),
        current_(lagrangian_.last()),
        anchor_(current_),
        norms_(current_.estimate),
        options_(options),
        moves_multipliers_(moves_multipliers) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    evaluator().begin(from, current_.x, current_.estimate);
    run_ = {.tolerance = tolerance, .size = std::max(Scalar(1), max_norm(current_.x))};
    lagrangian_.forget();
    lagrangian_.violation_only = false;
    const bool finite = lagrangian_.visit(current_.x);
    current_.objective = lagrangian_.last().objective;
    current_.constraints = lagrangian_.last().constraints;
    if (!finite) return Status::evaluation_error;
    if (std::isfinite(lagrangian_.objective_norm())) return Status::running;
    evaluator().fail("the Lagrangian's gradient");
    return Status::evaluation_error;
  }

  Status step() {
    if (run_.rounds++ == 0 && !begin_attempt()) return Status::stalled;
    anchor_ = current_;
    penalties_.write(lagrangian_.penalties);
    const Ending ending = minimize();
    if (budget().exhausted()) return budget().status();
    // The point itself is finite, so the penalty terms have overflowed.
    if (ending == Ending::not_finite) return Status::diverged;
    return ending == Ending::ran_away ? after_runaway() : update(ending);
  }

  Residuals<Scalar> check() {
    const Residuals<Scalar> residuals = lagrangian_.certify(current_, run_.tolerance);
    run_.found_feasible |= residuals.feasibility <= run_.tolerance;
    return residuals;
  }

  std::span<const Metric> metrics() {
    const Scalar penalty = run_.rounds > 0 ? max_norm(lagrangian_.penalties) : 0;
    metrics_ = {{{"penalty", static_cast<double>(penalty)},
                 {"inner steps", static_cast<double>(run_.inner_steps)}}};
    return metrics_;
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return lagrangian_.iterate(current_); }
  [[nodiscard]] Budget& budget() { return evaluator().budget(); }
  [[nodiscard]] Evaluator<Held>& evaluator() { return lagrangian_.evaluator; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(lagrangian_, minimizer_, penalties_, course_);
    archive(current_.x, current_.objective, current_.constraints, current_.estimate);
    archive(run_.tolerance, run_.size, run_.rounds, run_.inner_steps, run_.attempts,
            run_.found_feasible);
  }

 private:
  enum class Ending { converged, stalled, out_of_steps, ran_away, not_finite };

  struct Run {
    Scalar tolerance = 0;
    Scalar size = 1;  ///< of the start
    Count rounds = 0;
    Count inner_steps = 0;
    int attempts = 0;
    bool found_feasible = false;
  };

  bool begin_attempt() {
    if (!lagrangian_.visit(current_.x)) return false;
    const Scalar force = lagrangian_.objective_norm();
    if (!lagrangian_.measure_rows(norms_)) lagrangian_.estimate_rows(current_, norms_);
    const auto& slopes = lagrangian_.measure_slopes(current_);
    course_ = {run_.tolerance, current_.objective, force, slopes.objective()};
    penalties_.measure(norms_, slopes.rows());
    penalties_.start(course_.first_force, current_.constraints, evaluator().lower(),
                     evaluator().upper());
    lagrangian_.multipliers = current_.estimate * Scalar(moves_multipliers_);
    minimizer_.reset();
    return true;
  }

  bool begin_descent() {
    if (!minimizer_.begin(lagrangian_, evaluator().set(), current_.x)) return false;
    current_ = lagrangian_.last();
    return true;
  }

  bool advance() {
    if (!minimizer_.step(lagrangian_, evaluator().set())) return false;
    ++run_.inner_steps;
    // The line search may have ended on another point than the one it took.
    const auto& x = minimizer_.at().x;
    if (!lagrangian_.holds(x) && !lagrangian_.revisit(x)) return false;
    current_ = lagrangian_.last();
    return true;
  }

  Ending minimize() {
    if (!begin_descent()) return Ending::not_finite;
    Count steps = 0;
    for (; steps < options_.max_inner_steps; ++steps) {
      const Scalar change = penalties_.pull(current_.estimate, lagrangian_.multipliers);
      if (minimizer_.residual() <= course_.goal(penalties_.pull(current_.estimate), change)) {
        return Ending::converged;
      }
      if (!advance()) break;
      const Scalar fall = (course_.first_objective - current_.objective) / course_.first_force;
      if (std::max(max_norm(current_.x), fall / Scalar(1e5)) > Scalar(1e15) * run_.size) {
        return Ending::ran_away;
      }
    }
    // Rounding can end the descent along a valley well before those limits.
    const Scalar far = Scalar(1e11) * run_.size;
    if (max_norm(current_.x) > far && max_norm(current_.x) > 2 * max_norm(anchor_.x))
      return Ending::ran_away;
    return steps < options_.max_inner_steps ? Ending::stalled : Ending::out_of_steps;
  }

  Status update(Ending ending) {
    const Residuals<Scalar> residuals = check();
    if (residuals.within(run_.tolerance) || !lagrangian_.visit(current_.x)) return Status::running;
    course_.record(residuals, current_.objective, lagrangian_.objective_norm(),
                   minimizer_.residual());
    if (course_.deadlocked(penalties_.pull(current_.estimate), minimizer_.residual())) {
      return try_again(Status::infeasible);
    }
    if (course_.idle() || penalties_.spent()) return try_again(Status::stalled);

    // A higher penalty makes the next round harder, so a round that was too hard may lower it.
    const bool rows_hold =
        std::max(residuals.feasibility, residuals.complementarity) <= run_.tolerance;
    const bool kept_up =
        ending != Ending::out_of_steps || residuals.feasibility > residuals.stationarity;
    penalties_.adapt(current_.estimate, lagrangian_.multipliers, !rows_hold && kept_up);
    if (!moves_multipliers_) return Status::running;
    const bool too_stiff = (rows_hold && ending != Ending::converged) || !kept_up;
    if (too_stiff && penalties_.growth() > Scalar(1e-4)) {
      penalties_.multiply(Scalar(0.3));
    }
    if (lagrangian_.measure_rows(norms_)) penalties_.remeasure(norms_);
    lagrangian_.multipliers = current_.estimate;
    return Status::running;
  }

  /// A saddle or maximum of the violation is no verdict, so two displaced points are tried first.
  Status try_again(Status verdict) {
    if (run_.found_feasible) return Status::stalled;
    while (++run_.attempts <= 2) {
      const double length = run_.attempts == 1 ? 0.1 : 1;
      if (displace(length) || displace(-length) || displace(length / 1000)) {
        return begin_attempt() ? Status::running : Status::stalled;
      }
    }
    // The rows' scales have weighted the violation; the answer minimises it in the user's units.
    lagrangian_.penalties.setOnes();
    reach_feasibility(2000);
    const bool stationary = violation_is_stationary();
    current_.estimate.setZero();
    if (check().feasibility > run_.tolerance) return stationary ? verdict : Status::stalled;
    return begin_attempt() ? Status::running : Status::stalled;
  }

  /// After `reach_feasibility`: to first order, no variable removes a hundredth of the squared
  /// violation by a move of its own size.
  [[nodiscard]] bool violation_is_stationary() const {
    const Sample<Scalar>& at = minimizer_.at();
    return all_finite(at.reduced) &&
           max_norm(at.reduced.cwiseProduct(at.x.cwiseAbs().cwiseMax(Scalar(1)))) <= at.value / 100;
  }

  /// False, without a move, if the displaced point lies outside a function's domain.
  bool displace(double length) {
    anchor_.x = current_.x;
    for (Index j = 0; j < anchor_.x.size(); ++j) {
      const double shift = (2 * detail::scrambled(2 * j + run_.attempts) - 1) * length;
      anchor_.x[j] += static_cast<Scalar>(shift) * std::max(Scalar(1), std::abs(anchor_.x[j]));
    }
    evaluator().set().project(anchor_.x);
    if (!lagrangian_.visit(anchor_.x) || !std::isfinite(lagrangian_.objective_norm())) return false;
    current_ = lagrangian_.last();
    current_.estimate.setZero();
    return true;
  }

  /// The problem is unbounded if a feasible point lies out there with the objective still low.
  /// Otherwise the penalty was too weak to hold the iterates.
  Status after_runaway() {
    const Scalar low =
        course_.first_objective - (course_.first_objective - current_.objective) / 1000;
    const Scalar far = max_norm(current_.x) / 1000;
    const bool feasible = current_.objective < low && reach_feasibility(100);
    if (feasible && current_.objective < low && max_norm(current_.x) > far &&
        (run_.found_feasible || penalties_.growth() > Scalar(1e3))) {
      current_.estimate.setZero();
      return Status::unbounded;
    }
    current_ = anchor_;
    minimizer_.reset();
    penalties_.multiply(100);
    return evaluator().rows() > 0 && !penalties_.spent() ? Status::running : Status::diverged;
  }

  bool reach_feasibility(Count most_steps) {
    lagrangian_.violation_only = true;
    minimizer_.reset();
    bool feasible = false;
    bool moved = begin_descent();
    for (Count steps = 0; steps < most_steps && moved && !feasible; ++steps) {
      // So far out, a row is known only to the rounding of its terms.
      const Sample<Scalar>& at = minimizer_.at();
      feasible = at.value <= 16 * epsilon<Scalar> * at.x.cwiseProduct(at.gradient).cwiseAbs().sum();
      moved = !feasible && advance();
    }
    lagrangian_.violation_only = false;
    return feasible || Certifier<Evaluator<Held>>::check_rows(evaluator(), iterate()).feasibility <=
                           run_.tolerance;
  }

  using Values = typename Subproblem<Held>::Values;

  Subproblem<Held> lagrangian_;
  Minimizer<Scalar, Inner> minimizer_;
  Penalties<Scalar> penalties_;
  Course<Scalar> course_;
  Values current_;
  Values anchor_;  ///< where the round began
  RowsOf<Held> norms_;
  MultiplierOptions options_;
  bool moves_multipliers_;
  Run run_;
  std::array<Metric, 2> metrics_{};
};

}  // namespace classical

}  // namespace hestenes
