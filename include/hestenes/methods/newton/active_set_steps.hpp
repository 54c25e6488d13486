#pragma once

#include "hestenes/core/augmented.hpp"
#include "hestenes/core/residuals.hpp"
#include "hestenes/methods/newton/filter.hpp"
#include "hestenes/methods/newton/workspace.hpp"

namespace hestenes::newton {

/// Newton steps on the augmented Lagrangian with a guess of which bounds and rows are tight. The
/// guess is revised on the quadratic model, without new evaluations. It keeps points on their
/// bounds and uses given multipliers, so it suits warm starts and tiny problems. It gives up early:
/// the barrier is the safeguard.
template <Real Scalar>
class ActiveSetSteps {
 public:
  explicit ActiveSetSteps(Index size)
      : sides_(size), forces_(size), last_forces_(size), change_(size) {}

  void start(Workspace<Scalar>& work) {
    work.update_lagrangian_gradient();
    for (Index entry = 0; entry < sides_.size(); ++entry) {
      const Scalar estimate =
          multiplier_estimate(force(work, entry), value(work, entry), work.lower[entry],
                              work.upper[entry], Scalar(entry < work.variables ? 1e4 : 1));
      sides_[entry] = work.fixed(entry) || estimate > 0 ? 1 : estimate < 0 ? -1 : 0;
    }
    standing_ = judge(work, work.current);
    filter_.start(standing_.violation, work.model->precision());
    shift_ = 0;
    radius_ = 10 * (1 + max_norm(work.current.x));
    short_steps_ = 0;
    softness_ = 1e-9;
  }

  Status step(Workspace<Scalar>& work) {
    if (!work.load_kkt() || !solve_model(work)) return Status::stalled;
    const auto move = work.solution.head(work.variables);
    const Scalar slope = work.objective_scale * dot(work.gradient, work.solution);
    const Scalar noise = 100 * work.model->precision();
    const bool negligible = std::abs(slope) <= noise * std::abs(standing_.objective) &&
                            standing_.violation <= work.tolerance;
    for (Scalar length = 1; length > Scalar(1e-3); length /= 2) {
      work.trial.x = work.current.x + length * move;
      for (Index j = 0; j < work.variables && length == 1; ++j) {
        if (sides_[j] != 0) work.trial.x[j] = bound(work, j);
      }
      if (!work.evaluate_trial()) {
        if (work.model->budget().exhausted()) break;
        continue;
      }
      const Standing<Scalar> to = judge(work, work.trial);
      if (!(negligible || filter_.accepts(standing_, to, slope, length)) || !work.accept_trial())
        continue;
      if (softness_ * max_norm(work.solution.tail(work.rows)) > Scalar(0.1) * standing_.violation &&
          standing_.violation > 0)
        softness_ = std::max(Scalar(1e-14), softness_ / 100);
      standing_ = to;
      work.multipliers += length * (forces_.tail(work.rows) - work.multipliers);
      work.update_lagrangian_gradient();
      radius_ = std::max(length < 1 ? Scalar(0) : radius_, 4 * length * max_norm(move));
      short_steps_ += length < Scalar(0.1) || negligible ? 1 : 0;
      return short_steps_ > 4 ? Status::stalled : Status::running;
    }
    work.restore_derivatives();
    return Status::stalled;
  }

  [[nodiscard]] Scalar softness() const { return softness_; }
  /// The last step needed no shift, so its point is no saddle of the tight constraints.
  [[nodiscard]] bool strict(const Workspace<Scalar>& work) const {
    for (Index entry = 0; entry < sides_.size(); ++entry) {
      const Scalar at = value(work, entry);
      const bool tight = std::min(at - work.lower[entry], work.upper[entry] - at) <= work.tolerance;
      if (tight && !work.fixed(entry) && std::abs(force(work, entry)) <= work.tolerance)
        return false;
    }
    return shift_ == 0;
  }

 private:
  static Scalar value(const Workspace<Scalar>& work, Index entry) {
    return entry < work.variables ? work.current.x[entry]
                                  : work.scaled_row(work.current, entry - work.variables);
  }

  static Scalar force(const Workspace<Scalar>& work, Index entry) {
    return entry < work.variables ? -work.lagrangian_gradient[entry]
                                  : work.multipliers[entry - work.variables];
  }

  [[nodiscard]] Scalar bound(const Workspace<Scalar>& work, Index entry) const {
    return sides_[entry] > 0 ? work.upper[entry] : work.lower[entry];
  }

  static Standing<Scalar> judge(const Workspace<Scalar>& work, const Sample<Scalar>& at) {
    Scalar sum = 0;
    for (Index i = 0; i < work.rows; ++i) {
      sum += violation(work.scaled_row(at, i), work.lower[work.variables + i],
                       work.upper[work.variables + i]);
    }
    return {sum, work.objective_scale * at.objective};
  }

  /// Minimises the quadratic model over the linearised constraints.
  bool solve_model(Workspace<Scalar>& work) {
    const Scalar last_shift = std::exchange(shift_, 0);
    const Index size = sides_.size();
    const Index bold_rounds = size > 30 ? 10 : 0;
    const Index most_rounds = size > 30 ? 25 : 3 * size + 10;
    last_forces_.setZero();
    for (Index round = 0; round < most_rounds; ++round) {
      if (work.model->budget().out_of_time()) return false;
      if (!solve_guess(work)) {
        const Scalar natural = Scalar(0.1) *
                               (work.objective_scale * max_norm(work.gradient) + Scalar(1e-8)) /
                               (1 + max_norm(work.current.x));
        shift_ = shift_ > 0 ? Scalar(5) * shift_ : last_shift > 0 ? last_shift / 4 : natural;
        continue;
      }
      if (round < bold_rounds ? revise_all(work) : revise_one(work)) continue;
      // Multipliers this large say that the linearised rows contradict each other.
      const Scalar left = softness_ * max_norm(work.solution.tail(work.rows));
      if (left > Scalar(1e-3) * standing_.violation + Scalar(1e-5)) return false;
      const Scalar excess = max_norm(work.solution.head(work.variables)) / radius_;
      if (excess <= 1 || boosted_ >= 2) {
        boosted_ = 0;
        return true;
      }
      ++boosted_;
      shift_ = std::max(4 * shift_, work.objective_scale * max_norm(work.gradient) / radius_);
    }
    boosted_ = 0;
    return false;
  }

  /// The step with the guessed entries on their bounds. Fills the forces, and the rows' change.
  bool solve_guess(Workspace<Scalar>& work) {
    const Index variables = work.variables;
    const Index size = sides_.size();
    // A huge diagonal entry with a matching right side prescribes that entry of the solution.
    for (Index j = 0; j < variables; ++j) {
      const bool held = sides_[j] != 0;
      work.diagonal[j] = held ? work.immovable : shift_ + work.regularisation(j);
      work.right_side[j] = held ? work.immovable * (bound(work, j) - work.current.x[j])
                                : -work.lagrangian_gradient[j];
    }
    for (Index entry = variables; entry < size; ++entry) {
      const bool held = sides_[entry] != 0;
      work.diagonal[entry] = held ? -softness_ : -work.immovable;
      work.right_side[entry] =
          held ? bound(work, entry) - value(work, entry) : work.immovable * force(work, entry);
    }
    if (!work.kkt.factor(work.diagonal)) return false;
    work.solution = work.right_side;
    work.kkt.solve(work.solution);
    change_.setZero();
    work.kkt.add_product(work.solution, change_);
    for (Index j = 0; j < variables; ++j) {
      forces_[j] = sides_[j] == 0 ? 0 : force(work, j) - change_[j] - shift_ * work.solution[j];
      change_[j] = work.solution[j];
    }
    for (Index entry = variables; entry < size; ++entry) {
      forces_[entry] = sides_[entry] == 0 ? 0 : force(work, entry) + work.solution[entry];
    }
    return all_finite(change_ + forces_);
  }

  /// How far the step takes a free entry past a bound: positive above, negative below.
  [[nodiscard]] Scalar overshoot(const Workspace<Scalar>& work, Index entry) const {
    if (sides_[entry] != 0) return 0;
    const Scalar reached = value(work, entry) + change_[entry];
    const Scalar past = reached - std::clamp(reached, work.lower[entry], work.upper[entry]);
    const Scalar unit =
        entry < work.variables ? 1 : std::min(Scalar(1), work.row_scales[entry - work.variables]);
    const Scalar slack =
        Scalar(1e-3) * work.tolerance * unit + Scalar(1e-7) * std::abs(change_[entry]);
    return std::abs(past) > slack ? past : 0;
  }

  [[nodiscard]] bool pulls(const Workspace<Scalar>& work, Index entry) const {
    return sides_[entry] * forces_[entry] <
               -Scalar(1e-3) * work.tolerance * std::min(Scalar(1), work.objective_scale) &&
           !work.fixed(entry);
  }

  /// Frees every entry whose force has the wrong sign, and holds every one that overshoots.
  bool revise_all(const Workspace<Scalar>& work) {
    bool changed = false;
    for (Index entry = 0; entry < sides_.size(); ++entry) {
      const Scalar past = overshoot(work, entry);
      if (past == 0 && !pulls(work, entry)) continue;
      sides_[entry] = past > 0 ? 1 : past < 0 ? -1 : 0;
      changed = true;
    }
    return changed;
  }

  /// Goldfarb and Idnani's rule, which cannot cycle on a convex model: free the entry whose force
  /// changes sign first on the way from the last forces, or else hold the worst overshoot.
  bool revise_one(const Workspace<Scalar>& work) {
    Index chosen = -1;
    Scalar first = 1;
    for (Index entry = 0; entry < sides_.size(); ++entry) {
      if (!pulls(work, entry)) continue;
      const Scalar before = std::max(sides_[entry] * last_forces_[entry], Scalar(1e-30));
      const Scalar crossing = before / (before - sides_[entry] * forces_[entry]);
      if (crossing <= first) {
        first = crossing;
        chosen = entry;
      }
    }
    last_forces_ += first * (forces_ - last_forces_);
    if (chosen >= 0) {
      sides_[chosen] = 0;
      return true;
    }
    Scalar worst = 0;
    for (Index entry = 0; entry < sides_.size(); ++entry) {
      const Scalar past = overshoot(work, entry);
      if (std::abs(past) > std::abs(worst)) {
        worst = past;
        chosen = entry;
      }
    }
    if (chosen >= 0) sides_[chosen] = worst > 0 ? 1 : -1;
    return chosen >= 0;
  }

  Vector<int> sides_;      ///< +1 held at the upper bound, −1 at the lower, 0 free
  Vector<Scalar> forces_;  ///< the model's multipliers of the bounds, then of the rows
  Vector<Scalar> last_forces_;
  Vector<Scalar> change_;  ///< dx, then J·dx
  Filter<Scalar> filter_;
  Standing<Scalar> standing_{};
  Scalar shift_ = 0;  ///< δ
  Scalar radius_ = 0;
  Scalar softness_ = 1e-9;
  int short_steps_ = 0;
  int boosted_ = 0;
};

}  // namespace hestenes::newton
