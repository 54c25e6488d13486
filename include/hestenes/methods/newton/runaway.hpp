#pragma once

#include "hestenes/core/residuals.hpp"
#include "hestenes/methods/newton/workspace.hpp"

namespace hestenes::newton {

/// Notices iterates past any sensible size, well before they overflow.
template <Real Scalar>
class Runaway {
 public:
  void start(const Workspace<Scalar>& work) {
    first_objective_ = work.current.objective;
    rescale(work);
  }

  /// The variables have new units.
  void rescale(const Workspace<Scalar>& work) {
    size_ = std::max(Scalar(1), max_norm(work.current.x));
    next_ray_ = Scalar(1e10) * size_;
  }

  /// `unbounded` only for a fallen objective at a feasible point, and `diverged` otherwise.
  [[nodiscard]] Status judge(Workspace<Scalar>& work, bool was_feasible) {
    const Scalar fall = work.objective_scale * this->fall(work.current);
    const Scalar size = max_norm(work.current.x);
    if (size >= Scalar(1e18) * size_ || fall >= Scalar(1e25) * size_) {
      const bool falls = fall > 1 && was_feasible && feasible(work, work.current, 0);
      return falls ? Status::unbounded : Status::diverged;
    }
    if (size >= next_ray_ && fall > 1 && was_feasible) {
      next_ray_ = 10 * size;
      if (ray_is_open(work, size)) return Status::unbounded;
    }
    return Status::running;
  }

  /// The point is so large that its violation shows nothing about the rows.
  [[nodiscard]] static bool lost_in_rounding(const Workspace<Scalar>& work) {
    return work.small_rows_hold() && feasible(work, work.current, 0);
  }

  [[nodiscard]] Scalar fall(const Sample<Scalar>& at) const {
    return first_objective_ - at.objective;
  }

 private:
  /// Far out, a row is known only to the rounding of its terms. `slack` is a further share of them.
  static bool feasible(const Workspace<Scalar>& work, const Sample<Scalar>& at, Scalar slack) {
    for (Index i = 0; i < work.rows; ++i) {
      Scalar terms = 0;
      for_each_in_row(work.jacobian, i,
                      [&](Index j, Scalar entry) { terms += std::abs(entry * at.x[j]); });
      if (violation(at.constraints[i], work.model->lower()[i], work.model->upper()[i]) >
          work.tolerance + (slack + 1000 * work.model->precision()) * terms) {
        return false;
      }
    }
    return true;
  }

  /// Rounding stalls Newton steps before they are far enough, so this follows the ray through x the
  /// rest of the way. Its direction is known to about the start's size over that of x.
  bool ray_is_open(Workspace<Scalar>& work, Scalar size) const {
    Scalar last_fall = fall(work.current);
    for (Scalar stretch = 100; stretch * size < Scalar(1e22) * size_; stretch *= 100) {
      work.trial.x = stretch * work.current.x;
      if (!work.evaluate_trial() || !(fall(work.trial) > 50 * last_fall) ||
          !feasible(work, work.trial, 10 * size_ / size)) {
        return false;
      }
      last_fall = fall(work.trial);
    }
    return true;
  }

  Scalar first_objective_ = 0;
  Scalar size_ = 1;
  Scalar next_ray_ = 0;
};

}  // namespace hestenes::newton
