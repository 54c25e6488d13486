#pragma once

#include "hestenes/methods/newton/filter.hpp"
#include "hestenes/methods/newton/interior.hpp"

namespace hestenes::newton {

/// How one run of `BarrierSteps` begins.
struct BarrierSettings {
  double barrier = 0.1;    ///< μ
  double softness = 1e-4;  ///< σ
  double margin = 1e-2;    ///< how far the start moves inside its bounds
  double lead = 1000;      ///< μ falls only while the violation is at most this many times μ
  bool estimate_multipliers = true;
};

/// The method of multipliers on c(x) − s = 0, with the bounds in a log barrier. Each step is one
/// Newton step, under a filter, on the subproblem
///
///   minimise f + λᵀr + ‖r‖²/(2σ) + μ·barrier(v)   subject to   c(x) − s = r,   r = σ(y − λ)
template <Real Scalar>
class BarrierSteps {
 public:
  explicit BarrierSteps(Index rows) : estimate_(rows), trial_defect_(rows) {}

  /// Begins at the current point, which must be inside the box.
  void start(Workspace<Scalar>& work, Interior<Scalar>& interior, const BarrierSettings& settings) {
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = work.variables + i;
      interior.slacks[i] = inside<Scalar>(work.scaled_row(work.current, i), work.lower[entry],
                                          work.upper[entry], settings.margin);
    }
    interior.start(work);
    interior.step.setZero();
    work.multipliers.setZero();
    work.update_lagrangian_gradient();
    if (settings.estimate_multipliers && work.rows > 0) fit_multipliers(work, interior);
    estimate_ = work.multipliers;
    barrier_ = settings.barrier;
    softness_ = settings.softness;
    lead_ = settings.lead;
    stuck_soft_ = false;
    proximity_ = 1;
    barrier_value_ = interior.barrier(0, pull);
    shift_ = least_shift_ = last_shift_ = 0;
    last_mismatch_ = max_norm(interior.mismatch(work));
    blocked_ = raises_ = idle_ = stuck_ = floored_ = 0;
    filter_.start(interior.mismatch(work).template lpNorm<1>(), work.model->precision());
  }

  Status step(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    if (const Status status = update_subproblem(work, interior); status != Status::running)
      return status;
    if (!work.load_kkt()) return Status::evaluation_error;
    for (Wall<Scalar>& wall : interior.walls) wall.target = barrier_;
    interior.update_barrier_gradient(pull * barrier_);
    interior.update_stiffness();
    update_defect(work, interior);
    if (!find_direction(work, interior)) return Status::stalled;
    const Scalar share = search(work, interior);
    work.restore_derivatives();
    work.update_lagrangian_gradient();
    if (share == 1 && work.held_back(interior.step) * proximity_ > Scalar(0.05) * dual_)
      proximity_ = std::max(Scalar(TUNE(proxmin, 1e-6)), proximity_ / 100);
    if (share < Scalar(TUNE(shortstep, 0.005))) {
      least_shift_ =
          std::max({Scalar(1e-8), 10 * least_shift_, Scalar(TUNE(shiftjump, 0)) * shift_});
    } else if (share > Scalar(0.5)) {
      least_shift_ = least_shift_ > Scalar(1e-8) ? least_shift_ / 10 : 0;
    }
    return least_shift_ > Scalar(1e12) ? Status::stalled : Status::running;
  }

  [[nodiscard]] bool settled(Workspace<Scalar>& work, const Interior<Scalar>& interior) const {
    return floored_ > 1 || interior.objective_settled(work);
  }

  [[nodiscard]] Scalar barrier() const { return barrier_; }
  [[nodiscard]] Scalar softness() const { return softness_; }

 private:
  static constexpr Scalar pull = 1e-5;
  static constexpr Scalar least_softness = 1e-12;

  /// y = argmin ‖∇ᵥL‖, unless it is implausibly large.
  static void fit_multipliers(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    work.load_jacobian();
    interior.dual_error(work, 0);
    for (Index entry = 0; entry < work.diagonal.size(); ++entry) {
      if (entry < work.variables) {
        work.diagonal[entry] = work.fixed(entry) ? work.immovable : 1;
      } else {
        work.diagonal[entry] = work.fixed(entry) ? Scalar(-1e-8) : -1;
      }
    }
    if (!work.kkt.factor(work.diagonal)) return;
    work.solution = -work.right_side;
    work.kkt.solve(work.solution);
    const auto fitted = work.solution.tail(work.rows);
    if (!all_finite(fitted) || max_norm(fitted) > Scalar(TUNE(ymax, 1e3))) return;
    work.multipliers = fitted;
    work.update_lagrangian_gradient();
  }

  void update_defect(const Workspace<Scalar>& work, Interior<Scalar>& interior) const {
    interior.defect = interior.mismatch(work) - softness_ * (work.multipliers - estimate_);
  }

  /// Once the subproblem is solved well enough: λ ← y, and σ and μ shrink as needed.
  Status update_subproblem(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    update_defect(work, interior);
    const Scalar mismatch = max_norm(interior.mismatch(work));
    Scalar total = work.multipliers.template lpNorm<1>();
    Scalar least = infinite<Scalar>;
    Scalar most = 0;
    for (const Wall<Scalar>& wall : interior.walls) {
      total += wall.force;
      least = std::min(least, wall.distance * wall.force);
      most = std::max(most, wall.distance * wall.force);
    }
    const auto count = static_cast<Scalar>(work.rows + std::ssize(interior.walls) + 1);
    const Scalar unit = std::max(Scalar(1), total / count / 100);
    dual_ = interior.dual_error(work, pull * barrier_);
    const Scalar residual = std::max(max_norm(interior.defect), dual_ / unit);
    const auto error = [&] {
      return std::max({residual, (most - barrier_) / unit, (barrier_ - least) / unit});
    };
    TRACE("  f %.8e e %.1e err %.1e mu %.1e sig %.1e del %.1e y %.1e x %.1e",
          work.current.objective, mismatch, error(), barrier_, softness_, shift_,
          max_norm(work.multipliers), max_norm(work.current.x));
    if (blocked_ >= TUNE(blocks, 3) && raises_ < TUNE(raises, 10) && error() > 100 * barrier_) {
      blocked_ = 0;
      ++raises_;
      barrier_ *= TUNE(raise, 10);
      filter_.clear();
      return Status::running;
    }
    const bool idle = idle_ >= 3;
    const Scalar enough = TUNE(kappa, 10);
    const bool solved = idle || error() <= enough * barrier_;
    if (!solved && error() > Scalar(TUNE(efrac, 0.1)) * mismatch) return Status::running;

    idle_ = 0;
    estimate_ = work.multipliers;
    filter_.clear();
    if (mismatch > enough * barrier_ && mismatch > last_mismatch_ / 10) {
      const bool hardly_fell = mismatch > Scalar(0.9) * last_mismatch_;
      stuck_ = softness_ <= least_softness && hardly_fell ? stuck_ + 1 : 0;
      if (stuck_ >= 3) return Status::infeasible;
      stuck_soft_ = true;
      softness_ = std::max(std::min(softness_, least_softness),
                           softness_ / (mismatch > last_mismatch_ / 2 ? 100 : 10));
    }
    last_mismatch_ = mismatch;
    if (!solved || mismatch > lead_ * barrier_) return Status::running;

    const Scalar walls =
        std::max(Scalar(30), Scalar(std::ssize(interior.walls)) * 3 /
                                 std::max(Scalar(1), std::abs(work.current.objective)));
    const Scalar floor = work.tolerance * std::min(Scalar(1), work.objective_scale) / walls;
    if (barrier_ <= floor) {
      // The stopping test still fails at the barrier that should have met it.
      if (++floored_ > 12) return Status::stalled;
      barrier_ /= 3;
    } else {
      do {
        barrier_ = std::max(floor, std::min(Scalar(TUNE(mufac, 0.2)) * barrier_,
                                            std::pow(barrier_, Scalar(TUNE(mupow, 1.5)))));
      } while (barrier_ > floor && std::max(error(), mismatch) <= enough * barrier_);
    }
    softness_ = std::min(softness_, std::max(barrier_, Scalar(TUNE(sigfloor, 1e-8))));
    return Status::running;
  }

  /// Raises δ until the inertia is right and the system is solved accurately.
  bool find_direction(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    shift_ = least_shift_;
    bool softened = stuck_soft_;
    for (bool raised = false;; raised = true) {
      bool inaccurate = false;
      if (interior.factor(work, shift_, softness_, proximity_)) {
        const Scalar error = interior.solve(work, Scalar(TUNE(acc, 1e-8)));
        if (error < Scalar(1e-3) || (shift_ > Scalar(1e3) && std::isfinite(error))) {
          if (raised) last_shift_ = shift_;
          return true;
        }
        inaccurate = true;
      }
      if (softness_ < Scalar(TUNE(sigsafe, 1e-9)) &&
          (inaccurate || shift_ > Scalar(TUNE(sigshift, 1e3))) && !softened) {
        // Dependent rows need some softness.
        softness_ = TUNE(sigsafe, 1e-9);
        softened = true;
        update_defect(work, interior);
        shift_ = least_shift_;
        continue;
      }
      if (shift_ > Scalar(1e30) || work.model->budget().out_of_time()) return false;
      const Scalar first = last_shift_ > 0 ? last_shift_ / 3 : Scalar(1e-4);
      shift_ = raised && shift_ > 0 ? shift_ * (last_shift_ > 0 ? TUNE(grow, 4) : 100)
                                    : std::max(first, 8 * shift_);
    }
  }

  struct Trial {
    Standing<Scalar> standing;
    Scalar merit;  ///< f + μ·barrier + λᵀe + (‖e‖² + ‖e − r‖²)/(2σ), with e = c − s
    Scalar barrier;
  };

  /// Judges `at`, with slacks and multipliers moved by `length`. Leaves e − r in trial_defect_.
  Trial judge(const Workspace<Scalar>& work, const Interior<Scalar>& interior,
              const Sample<Scalar>& at, Scalar length) {
    const Scalar barrier = length > 0 ? interior.barrier(length, pull) : barrier_value_;
    const Scalar base = work.objective_scale * at.objective + barrier_ * barrier;
    Trial trial{{0, base}, base, barrier};
    const Scalar half_penalty = 1 / (2 * softness_);
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = work.variables + i;
      const Scalar mismatch =
          work.scaled_row(at, i) - interior.slacks[i] - length * interior.step[entry];
      const Scalar allowed =
          softness_ * (work.multipliers[i] + length * work.solution[entry] - estimate_[i]);
      const Scalar defect = mismatch - allowed;
      trial_defect_[i] = defect;
      trial.standing.violation += std::abs(defect);
      trial.standing.objective += allowed * (estimate_[i] + half_penalty * allowed);
      trial.merit +=
          estimate_[i] * mismatch + half_penalty * (mismatch * mismatch + defect * defect);
    }
    return trial;
  }

  bool evaluate(Workspace<Scalar>& work, const Interior<Scalar>& interior, Scalar length,
                Trial& trial) {
    work.trial.x = work.current.x + length * interior.step.head(work.variables);
    if (!work.evaluate_trial()) return false;
    trial = judge(work, interior, work.trial, length);
    return true;
  }

  bool accept(Workspace<Scalar>& work, Interior<Scalar>& interior, StepLengths<Scalar> lengths,
              const Trial& trial) {
    if (!work.accept_trial()) return false;
    work.multipliers += lengths.primal * work.solution.tail(work.rows);
    interior.advance(lengths);
    for (Wall<Scalar>& wall : interior.walls) {
      const Scalar central = barrier_ / wall.distance;
      wall.force = std::clamp(wall.force, Scalar(1e-10) * central, Scalar(1e10) * central);
    }
    barrier_value_ = trial.barrier;
    TRACE(" a %.1e %.1e d %.1e\n", lengths.primal, lengths.dual, max_norm(interior.step));
    return true;
  }

  /// Takes a step, and returns its share of the longest that the walls allow, or 0.
  Scalar search(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    const Scalar reach = std::clamp(1 - barrier_, Scalar(0.99), Scalar(1 - 1e-10));
    const StepLengths<Scalar> longest = interior.limits(reach);
    blocked_ = longest.primal < TUNE(blocklen, 0.1) ? blocked_ + 1 : 0;
    const Trial from = judge(work, interior, work.current, 0);
    const auto multiplier_step = work.solution.tail(work.rows);
    const auto move = interior.step.head(work.variables);
    const Scalar descent = work.objective_scale * work.gradient.dot(move) +
                           interior.barrier_gradient.dot(interior.step);
    const Scalar slope = descent + softness_ * work.multipliers.dot(multiplier_step);
    const Scalar noise = 10 * work.model->precision();
    const bool negligible =
        (move.array().abs() <= noise * work.current.x.array().abs() + Scalar(1e-30)).all() ||
        (std::abs(slope) <= noise * std::abs(from.standing.objective) &&
         from.standing.violation < Scalar(1e-3) * work.tolerance);
    idle_ = negligible ? idle_ + 1 : 0;

    Trial to{};
    Budget& budget = work.model->budget();
    for (Scalar share = 1; share > Scalar(TUNE(filtermin, 1e-3)) && !budget.exhausted();
         share /= 2) {
      const Scalar length = share * longest.primal;
      if (!evaluate(work, interior, length, to)) continue;
      if ((negligible || filter_.accepts(from.standing, to.standing, slope, length)) &&
          accept(work, interior, {length, longest.dual}, to)) {
        return share;
      }
      if (share == 1 && to.standing.violation >= from.standing.violation &&
          !work.model->structure().linear_rows && work.rows > 0) {
        if (correct(work, interior, from, to, slope, length, reach)) return 1;
      }
    }

    // The step always descends on the primal-dual merit, which replaces a restoration phase.
    filter_.clear();
    const Scalar merit_slope = descent +
                               (estimate_ + interior.mismatch(work) / softness_)
                                   .dot(softness_ * multiplier_step - interior.defect) -
                               interior.defect.squaredNorm() / softness_;
    Scalar share = 1;
    for (; share > Scalar(1e-12) && !budget.exhausted(); share /= 4) {
      const Scalar length = share * longest.primal;
      if (evaluate(work, interior, length, to) &&
          to.merit <= from.merit + Scalar(1e-4) * length * std::min(merit_slope, Scalar(0)) +
                          noise * std::abs(from.merit) &&
          accept(work, interior, {length, longest.dual}, to)) {
        break;
      }
    }
    if (share <= Scalar(1e-12)) {
      ++idle_;
      TRACE(" failed\n");
    }
    if (share * longest.primal < Scalar(1e-3) &&
        max_norm(interior.mismatch(work)) > work.tolerance) {
      softness_ = std::min(Scalar(1), 10 * softness_);
    }
    return share;
  }

  /// Second-order corrections: the same matrix, with the trial's defect added to the right side.
  /// If none is accepted, the first step is put back.
  bool correct(Workspace<Scalar>& work, Interior<Scalar>& interior, const Trial& from, Trial to,
               Scalar slope, Scalar first_length, Scalar reach) {
    Scalar length = first_length;
    for (int round = 0; round < int(TUNE(soc, 4)); ++round) {
      interior.defect = length * interior.defect + trial_defect_;
      if (!std::isfinite(interior.solve(work, Scalar(TUNE(acc, 1e-8))))) break;
      const StepLengths<Scalar> lengths = interior.limits(reach);
      length = lengths.primal;
      const Scalar before = to.standing.violation;
      if (!evaluate(work, interior, length, to)) break;
      if (filter_.accepts(from.standing, to.standing, slope, first_length) &&
          accept(work, interior, lengths, to))
        return true;
      if (to.standing.violation > Scalar(0.99) * before) break;
    }
    update_defect(work, interior);
    interior.solve(work, Scalar(TUNE(acc, 1e-8)));
    interior.limits(reach);
    return false;
  }

  Vector<Scalar> estimate_;  ///< λ
  Vector<Scalar> trial_defect_;
  Filter<Scalar> filter_;
  Scalar barrier_ = 0;   ///< μ
  Scalar softness_ = 0;  ///< σ
  Scalar barrier_value_ = 0;
  Scalar lead_ = 0;
  Scalar proximity_ = 1;
  Scalar dual_ = 0;
  Scalar shift_ = 0;        ///< δ
  Scalar least_shift_ = 0;  ///< grows after short steps, as a trust region would shrink
  Scalar last_shift_ = 0;
  Scalar last_mismatch_ = 0;
  bool stuck_soft_ = false;
  int blocked_ = 0;
  int raises_ = 0;
  int idle_ = 0;     ///< steps in a row that did not move
  int stuck_ = 0;    ///< updates in a row at the largest penalty without less violation
  int floored_ = 0;  ///< subproblems solved at the smallest barrier
};

}  // namespace hestenes::newton
