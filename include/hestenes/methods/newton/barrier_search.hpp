#pragma once

#include "hestenes/methods/newton/filter.hpp"
#include "hestenes/methods/newton/subproblem.hpp"

namespace hestenes::newton {

/// How a line search ended.
template <Real Scalar>
struct Stride {
  Scalar longest = 1;      ///< the length that the walls allow
  Scalar share = 0;        ///< how much of that was taken
  bool idle = false;       ///< nothing moved beyond rounding
  bool fell_back = false;  ///< the filter refused every length
};

/// Backtracks along a Newton step of a `Subproblem`: under a filter on (‖defect‖₁, φ), with
/// second-order corrections, and failing that on a merit function on which the step always
/// descends. The merit replaces a restoration phase.
template <Real Scalar>
class BarrierSearch {
 public:
  explicit BarrierSearch(Index rows) : trial_defect_(rows) {}

  void start(const Workspace<Scalar>& work, const Interior<Scalar>& interior) {
    barrier_value_ = interior.barrier(0, Subproblem<Scalar>::pull);
    Scalar violation = 0;
    for (Index i = 0; i < work.rows; ++i) violation += std::abs(interior.mismatch(work, i));
    filter_.start(violation, work.model->precision());
  }

  /// The subproblem has changed.
  void forget() { filter_.clear(); }

  Stride<Scalar> search(Workspace<Scalar>& work, Interior<Scalar>& interior,
                        const Subproblem<Scalar>& subproblem) {
    const Line line{work, interior, subproblem,
                    std::clamp(1 - subproblem.barrier, Scalar(0.99), Scalar(1 - 1e-10))};
    const StepLengths<Scalar> longest = interior.limits(line.reach);
    const Trial from = judge(line, work.current, 0);
    const Scalar descent = work.objective_scale * dot(work.gradient, interior.step) +
                           dot(interior.barrier_gradient, interior.step);
    const Scalar slope =
        descent + subproblem.softness * dot(work.multipliers, work.solution, work.variables);
    const Scalar noise = 10 * work.model->precision();
    const bool negligible =
        stays(line, noise) || (std::abs(slope) <= noise * std::abs(from.standing.objective) &&
                               from.standing.violation < Scalar(1e-3) * work.tolerance);
    const bool curved = work.rows > 0 && !work.model->structure().linear_rows;

    Trial to{};
    const Budget& budget = work.model->budget();
    for (Scalar share = 1; share > Scalar(1e-3) && !budget.exhausted(); share /= 2) {
      const Scalar length = share * longest.primal;
      if (!evaluate(line, length, to)) continue;
      const bool good = negligible || filter_.accepts(from.standing, to.standing, slope, length);
      if ((good && accept(line, {length, longest.dual}, to)) ||
          (share == 1 && curved && to.standing.violation >= from.standing.violation &&
           correct(line, from, to, slope, length))) {
        return {longest.primal, share, negligible, false};
      }
    }

    filter_.clear();
    const Scalar merit_slope = descent + penalty_slope(line);
    for (Scalar share = 1; share > Scalar(1e-12) && !budget.exhausted(); share /= 4) {
      const Scalar length = share * longest.primal;
      const Scalar goal = from.merit + Scalar(1e-4) * length * std::min(merit_slope, Scalar(0)) +
                          noise * std::abs(from.merit);
      if (evaluate(line, length, to) && to.merit <= goal &&
          accept(line, {length, longest.dual}, to)) {
        return {longest.primal, share, negligible, true};
      }
    }
    return {longest.primal, 0, true, true};
  }

 private:
  struct Line {
    Workspace<Scalar>& work;
    Interior<Scalar>& interior;
    const Subproblem<Scalar>& subproblem;
    Scalar reach;  ///< the share of a wall's distance or force that one step may use
  };

  struct Trial {
    Standing<Scalar> standing;
    Scalar merit;  ///< f + μ·barrier + λᵀe + (‖e‖² + ‖e − r‖²)/(2σ), with e = c − s
    Scalar barrier;
  };

  /// No variable moves by more than `noise` times its size.
  static bool stays(const Line& line, Scalar noise) {
    for (Index j = 0; j < line.work.variables; ++j) {
      if (!(std::abs(line.interior.step[j]) <=
            noise * std::abs(line.work.current.x[j]) + Scalar(1e-30)))
        return false;
    }
    return true;
  }

  /// The rows' part of the merit's slope along the step.
  static Scalar penalty_slope(const Line& line) {
    const auto& [work, interior, subproblem, reach] = line;
    const Scalar softness = subproblem.softness;
    Scalar slope = 0;
    for (Index i = 0; i < work.rows; ++i) {
      const Scalar defect = interior.defect[i];
      slope += (subproblem.estimate[i] + interior.mismatch(work, i) / softness) *
                   (softness * work.solution[work.variables + i] - defect) -
               defect * defect / softness;
    }
    return slope;
  }

  /// Judges `at`, with slacks and multipliers moved by `length`, and keeps its defect.
  Trial judge(const Line& line, const Sample<Scalar>& at, Scalar length) {
    const auto& [work, interior, subproblem, reach] = line;
    const Scalar barrier = length > 0 ? interior.barrier(length, subproblem.pull) : barrier_value_;
    const Scalar base = work.objective_scale * at.objective + subproblem.barrier * barrier;
    Trial trial{{0, base}, base, barrier};
    const Scalar half_penalty = 1 / (2 * subproblem.softness);
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = work.variables + i;
      const Scalar estimate = subproblem.estimate[i];
      const Scalar mismatch =
          work.scaled_row(at, i) - interior.slacks[i] - length * interior.step[entry];
      const Scalar allowed =
          subproblem.softness * (work.multipliers[i] + length * work.solution[entry] - estimate);
      const Scalar defect = mismatch - allowed;
      trial_defect_[i] = defect;
      trial.standing.violation += std::abs(defect);
      trial.standing.objective += allowed * (estimate + half_penalty * allowed);
      trial.merit += estimate * mismatch + half_penalty * (mismatch * mismatch + defect * defect);
    }
    return trial;
  }

  bool evaluate(const Line& line, Scalar length, Trial& trial) {
    if (!line.work.try_step(line.interior.step, length)) return false;
    trial = judge(line, line.work.trial, length);
    return true;
  }

  bool accept(const Line& line, StepLengths<Scalar> lengths, const Trial& trial) {
    if (!line.work.accept_trial()) return false;
    line.work.multipliers += lengths.primal * line.work.solution.tail(line.work.rows);
    line.interior.advance(lengths);
    for (Wall<Scalar>& wall : line.interior.walls) {
      const Scalar central = line.subproblem.barrier / wall.distance;
      wall.force = std::clamp(wall.force, Scalar(1e-10) * central, Scalar(1e10) * central);
    }
    barrier_value_ = trial.barrier;
    return true;
  }

  /// Second-order corrections: the same matrix, with the trial's defect added to the right side.
  /// If none is accepted, the first step is put back.
  bool correct(const Line& line, const Trial& from, Trial to, Scalar slope, Scalar first_length) {
    const auto& [work, interior, subproblem, reach] = line;
    StepLengths<Scalar> lengths{first_length};
    for (int round = 0; round < 4; ++round) {
      interior.defect = lengths.primal * interior.defect + trial_defect_;
      if (!std::isfinite(interior.solve(work, subproblem.accuracy))) break;
      lengths = interior.limits(reach);
      const Scalar before = to.standing.violation;
      if (!evaluate(line, lengths.primal, to)) break;
      if (filter_.accepts(from.standing, to.standing, slope, first_length) &&
          accept(line, lengths, to))
        return true;
      if (to.standing.violation > Scalar(0.99) * before) break;
    }
    subproblem.update_defect(work, interior);
    interior.solve(work, subproblem.accuracy);
    interior.limits(reach);
    return false;
  }

  Filter<Scalar> filter_;
  Vector<Scalar> trial_defect_;
  Scalar barrier_value_ = 0;  ///< at the current point
};

}  // namespace hestenes::newton
