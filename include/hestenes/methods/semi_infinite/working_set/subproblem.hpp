#pragma once

#include "hestenes/methods/semi_infinite/working_set/held_bounds.hpp"
#include "hestenes/methods/semi_infinite/working_set/inverse_hessian.hpp"
#include "hestenes/methods/semi_infinite/working_set/scales.hpp"
#include "hestenes/methods/semi_infinite/working_set/set_cuts.hpp"

namespace hestenes::semi_infinite {

enum class Goal {
  optimality,   ///< lower the objective, and remove the linearised violation
  no_worse,     ///< lower the objective, and add no violation
  feasibility,  ///< lower the largest scaled violation
};

/// The step d: minimise ∇fᵀd + t + ½dᵀH⁻¹d subject to the linearised rows and the simple set.
/// The number t bounds the change of a maximum, of the objective's points or of the violations.
/// It is one more coordinate of the QP, with a curvature too slight to matter.
template <Real Scalar>
class Subproblem {
 public:
  Subproblem(Model<Scalar>& model, Index points, Index pairs)
      : cuts(model, model.on_box ? 0 : std::min(2 * model.variables(), points) + 16),
        hessian(model.variables(), most_rows(model, points), pairs),
        direction(Vector<Scalar>::Zero(model.variables())),
        pull(direction),
        total_pull(direction),
        model_(&model),
        held_(model, pairs > 0 && model.on_box ? model.variables() : 0),
        columns_(model.variables(), most_rows(model, points)),
        qp_((pairs > 0 ? columns_.cols() : model.variables()) + 1,
            columns_.cols() + (pairs > 0 ? 0 : model.variables())) {
    rows_.reserve(static_cast<std::size_t>(columns_.cols()));
  }

  SetCuts<Scalar> cuts;
  InverseHessian<Scalar> hessian;
  Vector<Scalar> direction;
  Vector<Scalar> pull;        ///< the Lagrangian's gradient without the simple set
  Vector<Scalar> total_pull;  ///< and with it
  Scalar change = 0;          ///< predicted along d, for the objective or the violation
  Scalar ambition = 1;        ///< the share of each violation that `Goal::optimality` removes

  /// Sets the sample's multipliers. False if the linearised rows are inconsistent.
  bool solve(Sample<Scalar>& at, const Scales<Scalar>& scales, Goal goal, Scalar tolerance) {
    held_.begin(at.x, pull);
    for (Index round = 0;; ++round) {
      if (!attempt(at, scales, goal, tolerance)) {
        held_.release();
        return held_.used() && attempt(at, scales, goal, tolerance);
      }
      if (held_.used()) {
        if (round == 8 || !held_.hold_crossing(at.x, direction)) return true;
      } else {
        if (model_->on_box || round == cuts.offsets.size()) return true;
        if (!cuts.cut_off(at.x + direction, direction.norm() / 16, scales.length)) return true;
      }
    }
  }

  /// True if variables were sent to a bound for this step. The multipliers then say little.
  [[nodiscard]] bool forced() const { return max_norm(held_.shift) > 0; }

  /// Zeroes the entries of held variables.
  void mask(Vector<Scalar>& values) const {
    if (held_.used()) values.array() *= held_.free.array();
  }

 private:
  struct Row {
    Scalar* multiplier;
    Scalar factor;
    bool bounded_by_t;
  };

  Index most_rows(const Model<Scalar>& model, Index points) const {
    return 2 + 2 * model.finite_rows() + model.families() * points + cuts.offsets.size();
  }

  /// lower ≤ factor·gradientᵀd ≤ upper, or + t.
  template <Dense Gradient>
  void add(const Gradient& gradient, Row row, Scalar lower, Scalar upper, Scalar slack) {
    const auto i = static_cast<Index>(rows_.size());
    rows_.push_back(row);
    columns_.col(i) = row.factor * gradient;
    const Scalar shifted = held_.used() ? columns_.col(i).dot(held_.shift) : 0;
    if (held_.used()) columns_.col(i).array() *= held_.free.array();
    qp_.lower[i] = lower - shifted;
    qp_.upper[i] = upper - shifted;
    qp_.slack[i] = slack;
  }

  /// One finite row, or one point of a constraint family.
  template <Dense Gradient>
  void add_constraint(const Gradient& gradient, Scalar value, Scalar& multiplier, Index group,
                      Scalar violation, const Scales<Scalar>& scales, Goal goal) {
    auto [lower, upper] = model_->bounds(group);
    const Scalar noise = scales.noise[group];
    if (goal == Goal::feasibility) {
      for (const auto& [bound, sign] : {std::pair(upper, 1), std::pair(lower, -1)}) {
        const Scalar factor = static_cast<Scalar>(sign) / scales.slopes[group];
        if (std::isfinite(bound)) {
          add(gradient, {&multiplier, factor, true}, -infinite<Scalar>,
              level_ - factor * (value - bound), 0);
        }
      }
      return;
    }
    // A row whose rounding error is near the tolerance is aimed at from inside.
    const Scalar margin = noise > tolerance_ / 16 && upper - lower > 4 * noise ? noise : 0;
    const Scalar left = (1 - ambition) * violation;
    lower += margin - left - value;
    upper -= margin - left + value;
    // Rounding error is not worth a long step along a gradient that is just as small.
    const bool flat = max_norm(gradient) < std::sqrt(epsilon<Scalar>) * scales.slopes[group];
    if (goal == Goal::no_worse || (flat && std::max(lower, -upper) <= 4 * noise)) {
      lower = std::min(lower, flat ? -4 * noise : 0);
      upper = std::max(upper, flat ? 4 * noise : 0);
    }
    add(gradient, {&multiplier, 1, false}, lower, upper, 4 * noise);
  }

  void assemble(Sample<Scalar>& at, const Scales<Scalar>& scales, Goal goal) {
    constexpr Scalar all = infinite<Scalar>;
    const bool restoring = goal == Goal::feasibility;
    rows_.clear();
    level_ = restoring ? scales.infeasibility(at) : at.objective;
    add(at.gradient, {nullptr, restoring ? Scalar(0) : Scalar(1), false}, -all, all, 0);
    // A violation cannot fall below zero.
    if (restoring) add(at.gradient, {nullptr, 0, true}, -all, level_, 0);
    for (Index i = 0; i < model_->finite_rows(); ++i) {
      add_constraint(at.gradients.col(i), at.values[i], at.multipliers[i], i, at.violations[i],
                     scales, goal);
    }
    for (Index k = 0; k < model_->families(); ++k) {
      for (Peak<Scalar>& point : at.family(k)) {
        if (!model_->family(k).is_objective) {
          const Index group = model_->finite_rows() + k;
          add_constraint(point.gradient, point.value, point.multiplier, group, at.violations[group],
                         scales, goal);
        } else if (!restoring) {
          add(point.gradient, {&point.multiplier, 1, true}, -all, level_ - point.value,
              scales.objective_noise);
        }
      }
    }
    for (Index i = 0; i < cuts.size(); ++i) {
      const Scalar room = std::max(cuts.offsets[i] - cuts.normals.col(i).dot(at.x), Scalar(0));
      add(cuts.normals.col(i), {&cuts.multipliers[i], 1, false}, -all, room,
          16 * epsilon<Scalar> * scales.length);
    }
  }

  bool attempt(Sample<Scalar>& at, const Scales<Scalar>& scales, Goal goal, Scalar tolerance) {
    tolerance_ = tolerance;
    assemble(at, scales, goal);
    const auto rows = static_cast<Index>(rows_.size());
    const Index last = hessian.whiten(columns_.leftCols(rows), held_.free, qp_);
    // With t = height·z and the cost t + z²/2, the multipliers of t's rows sum to nearly 1.
    Scalar height = 0;
    for (Index i = 0; i < rows; ++i) {
      if (row(i).bounded_by_t) height = std::max(height, 10 * qp_.normals.col(i).head(last).norm());
    }
    const bool minimax = goal == Goal::feasibility || model_->minimax();
    if (minimax && height == 0) height = 1;
    for (Index i = 0; i < rows; ++i) qp_.normals(last, i) = row(i).bounded_by_t ? -height : 0;
    qp_.point.head(last) = -qp_.normals.col(0).head(last);
    qp_.point[last] = -height;
    const Index all_rows = add_bounds(at.x, rows, scales);
    if (!qp_.solve(last + 1, all_rows) || !all_finite(qp_.multipliers.head(all_rows))) return false;
    hessian.direction(qp_, rows, direction);
    if (held_.used()) direction += held_.shift;
    if (!all_finite(direction)) return false;
    change = minimax ? height * qp_.point[last] : at.gradient.dot(direction);
    read_multipliers(at, goal);
    return true;
  }

  /// In the full form, the bounds of a box are rows too.
  Index add_bounds(const Vector<Scalar>& x, Index rows, const Scales<Scalar>& scales) {
    if (hessian.limited()) return rows;
    for (Index j = 0; j < x.size(); ++j) {
      if (!bounded(j)) continue;
      hessian.whiten_axis(j, qp_.normals.col(rows).head(x.size()));
      qp_.normals(x.size(), rows) = 0;
      qp_.lower[rows] = model_->x_lower[j] - x[j];
      qp_.upper[rows] = model_->x_upper[j] - x[j];
      qp_.slack[rows++] = 16 * epsilon<Scalar> * scales.length;
    }
    return rows;
  }

  void read_multipliers(Sample<Scalar>& at, Goal goal) {
    const auto rows = static_cast<Index>(rows_.size());
    Scalar sum = 0;
    for (Index i = 0; i < rows; ++i) sum += row(i).bounded_by_t ? qp_.multipliers[i] : 0;
    const Scalar unit = sum > 0 ? 1 / sum : 1;
    at.clear_multipliers();
    cuts.multipliers.setZero();
    for (Index i = 0; i < rows; ++i) {
      if (row(i).multiplier) *row(i).multiplier += unit * row(i).factor * qp_.multipliers[i];
    }
    pull = (goal == Goal::feasibility ? Scalar(0) : Scalar(1)) * at.gradient;
    for (Index i = 0; i < model_->finite_rows(); ++i)
      pull += at.multipliers[i] * at.gradients.col(i);
    for (const Peaks<Scalar>& set : at.sets) {
      for (const Peak<Scalar>& point : set) {
        if (point.multiplier != 0) pull += point.multiplier * point.gradient;
      }
    }
    total_pull = pull;
    held_.absorb(at.x, total_pull);
    for (Index i = 0; i < cuts.size(); ++i) total_pull += cuts.multipliers[i] * cuts.normals.col(i);
    for (Index j = 0, i = rows; j < pull.size() && !hessian.limited(); ++j) {
      if (!bounded(j)) continue;
      const Scalar multiplier = unit * qp_.multipliers[i];
      total_pull[j] += multiplier;
      if (multiplier != 0) direction[j] = multiplier > 0 ? qp_.upper[i] : qp_.lower[i];
      ++i;
    }
  }

  [[nodiscard]] bool bounded(Index j) const {
    return std::isfinite(model_->x_lower[j]) || std::isfinite(model_->x_upper[j]);
  }

  [[nodiscard]] const Row& row(Index i) const { return rows_[static_cast<std::size_t>(i)]; }

  Model<Scalar>* model_;
  HeldBounds<Scalar> held_;
  Matrix<Scalar> columns_;  ///< the objective's gradient, then those of the rows
  DualQp<Scalar> qp_;
  std::vector<Row> rows_;
  Scalar level_ = 0;  ///< the maximum whose change t bounds
  Scalar tolerance_ = 0;
};

}  // namespace hestenes::semi_infinite
