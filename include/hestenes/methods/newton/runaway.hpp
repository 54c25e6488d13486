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
    size_ = std::max(Scalar(1), max_norm(work.current.x));
  }

  /// `unbounded` only for a fallen objective at a feasible point, and `diverged` otherwise.
  [[nodiscard]] Status judge(const Workspace<Scalar>& work, bool was_feasible) const {
    const Scalar fall = work.objective_scale * (first_objective_ - work.current.objective);
    if (max_norm(work.current.x) < Scalar(1e18) * size_ && fall < Scalar(1e25) * size_)
      return Status::running;
    for (Index i = 0; i < work.rows; ++i) {
      // So far out, a row is known only to the rounding of its terms.
      Scalar terms = 0;
      for_each_in_row(work.jacobian, i,
                      [&](Index j, Scalar entry) { terms += std::abs(entry * work.current.x[j]); });
      if (violation(work.current.constraints[i], work.model->lower()[i], work.model->upper()[i]) >
          work.tolerance + 1000 * work.model->precision() * terms) {
        return Status::diverged;
      }
    }
    return fall > 1 && was_feasible ? Status::unbounded : Status::diverged;
  }

 private:
  Scalar first_objective_ = 0;
  Scalar size_ = 1;
};

}  // namespace hestenes::newton
