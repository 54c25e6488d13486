#pragma once

#include "hestenes/core/residuals.hpp"
#include "hestenes/methods/newton/workspace.hpp"

namespace hestenes::newton {

/// The first-order conditions in units that the problem itself suggests, so that scaling a
/// variable, a row or the objective leaves them alone. A variable's size is the larger of |xⱼ| now
/// and at the start. A function's range is its largest term at those sizes. A variable's unit is
/// its size, or else the longest move that changes no function by more than that function's range.
template <Real Scalar>
class NaturalUnits {
 public:
  /// Borrows the workspace's solution and diagonal.
  NaturalUnits(Workspace<Scalar>& work, const Vector<Scalar>& origin, Scalar fall,
               Scalar least_size)
      : work_(work), units_(work.solution), reaches_(work.diagonal), range_(std::abs(fall)) {
    Vector<Scalar>& sizes = work.right_side;
    for (Index j = 0; j < work.variables; ++j) {
      sizes[j] = std::max({std::abs(work.current.x[j]), std::abs(origin[j]), least_size});
      range_ = std::max(range_, std::abs(work.gradient[j]) * sizes[j]);
    }
    const Scalar unscale = freshness(sizes) / work.objective_scale;
    for (Index j = 0; j < work.variables; ++j) {
      for (typename SparseMatrix<Scalar>::InnerIterator entry(work.hessian, j); entry; ++entry) {
        range_ =
            std::max(range_, unscale * std::abs(entry.value()) * sizes[j] * sizes[entry.row()]);
      }
    }
    for (Index j = 0; j < work.variables; ++j) {
      const Scalar curvature = unscale * std::abs(work.kkt.hessian_diagonal()[j]);
      Scalar reach = work.upper[j] - work.lower[j];
      if (range_ > 0) {
        reach =
            std::min({reach, range_ / std::abs(work.gradient[j]), std::sqrt(range_ / curvature)});
      }
      units_[j] = reaches_[j] = std::max(sizes[j], reach);
    }
    for (Index i = 0; i < work.rows; ++i) {
      const Scalar range = row_range(i, sizes);
      if (range == 0) continue;
      for_each_in_row(work.jacobian, i, [&](Index j, Scalar entry) {
        if (std::abs(entry) * units_[j] > range) units_[j] = range / std::abs(entry);
      });
    }
  }

  /// The worst residual. `gradient` is ∇f + Jᵀy. The sizes of a row's variables can be 0 by chance,
  /// so its violation is held against the moves that the objective and the box allow.
  [[nodiscard]] Scalar error(const Vector<Scalar>& multipliers,
                             const Vector<Scalar>& gradient) const {
    const auto& model = *work_.model;
    Scalar violated = 0;
    Scalar gain = 0;  // what the objective could still lose
    Scalar rounding = 0;
    for (Index i = 0; i < work_.rows; ++i) {
      const Scalar value = work_.current.constraints[i];
      const Scalar lower = model.lower()[i];
      const Scalar upper = model.upper()[i];
      const Scalar range = row_range(i, units_);
      if (range == 0) continue;
      if (value < lower || value > upper) {
        violated =
            std::max(violated, relative_violation(value, lower, upper, row_range(i, reaches_)));
      }
      if (!std::isfinite(range)) continue;
      gain = std::max(gain, unsupported(multipliers[i], value, lower, upper, range));
      rounding = std::max(rounding, std::abs(multipliers[i]) * range);
    }
    for (Index j = 0; j < work_.variables; ++j) {
      if (!known(j)) continue;
      gain = std::max(gain, unsupported(-gradient[j], work_.current.x[j], work_.lower[j],
                                        work_.upper[j], units_[j]));
    }
    gain -= 1000 * model.precision() * rounding;
    return std::max(violated, range_ > 0 ? gain / range_ : 0);
  }

  /// Infeasibility needs Σ yᵢ(cᵢ − boundᵢ) > 0 here and nearby. True if it is not, or if a move of
  /// one unit in some variable would undo that, to first order.
  [[nodiscard]] bool violation_can_fall() const {
    Scalar weighed = 0;
    for (Index i = 0; i < work_.rows; ++i) {
      const Index entry = work_.variables + i;
      const Scalar bound = work_.multipliers[i] > 0 ? work_.upper[entry] : work_.lower[entry];
      if (std::isfinite(bound))
        weighed += work_.multipliers[i] * (work_.scaled_row(work_.current, i) - bound);
    }
    for (Index j = 0; j < work_.variables; ++j) {
      const Scalar slope = work_.lagrangian_gradient[j] - work_.objective_scale * work_.gradient[j];
      if (known(j) && unsupported(-slope, work_.current.x[j], work_.lower[j], work_.upper[j],
                                  units_[j]) > weighed)
        return true;
    }
    return !(weighed > 0);
  }

  /// A power of two, so that converting loses nothing.
  [[nodiscard]] Scalar unit(Index j) const {
    return known(j) ? std::exp2(std::clamp(std::logb(units_[j]), Scalar(-100), Scalar(100))) : 1;
  }

 private:
  [[nodiscard]] bool known(Index j) const { return units_[j] > 0 && std::isfinite(units_[j]); }

  /// The Hessian is from the last step. If its multipliers were far larger than those now, so is
  /// it.
  [[nodiscard]] Scalar freshness(const Vector<Scalar>& sizes) const {
    Scalar before = 0;
    Scalar now = work_.objective_scale * range_;
    for (Index i = 0; i < work_.rows; ++i) {
      const Scalar range = row_range(i, sizes);
      before = std::max(before, std::abs(work_.hessian_weights()[i]) * range);
      now = std::max(now, std::abs(work_.row_scales[i] * work_.multipliers[i]) * range);
    }
    return before > 100 * now && now > 0 ? 100 * now / before : 1;
  }

  [[nodiscard]] Scalar row_range(Index row, const Vector<Scalar>& sizes) const {
    Scalar range = 0;
    for_each_in_row(work_.jacobian, row, [&](Index j, Scalar entry) {
      if (entry != 0) range = std::max(range, std::abs(entry) * sizes[j]);
    });
    return range;
  }

  const Workspace<Scalar>& work_;
  Vector<Scalar>& units_;
  Vector<Scalar>& reaches_;  ///< the units that the objective and the box alone would give
  Scalar range_;             ///< of the objective
};

}  // namespace hestenes::newton
