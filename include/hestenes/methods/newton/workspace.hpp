#pragma once

#include "hestenes/core/residuals.hpp"
#include "hestenes/linalg/kkt_system.hpp"
#include "hestenes/methods/newton/model.hpp"
#include "hestenes/problem/slopes.hpp"

namespace hestenes::newton {

/// Σ leftₖ·right₍offset+k₎, over the entries of `left`.
template <Real Scalar>
Scalar dot(const Vector<Scalar>& left, const Vector<Scalar>& right, Index offset = 0) {
  using Entries = detail::Entries<Scalar>;
  return Entries(left.data(), left.size()).dot(Entries(right.data() + offset, left.size()));
}

/// A point and its values, in the user's units.
template <Real Scalar>
struct Sample {
  Sample(Index variables, Index rows)
      : x(Vector<Scalar>::Zero(variables)), constraints(Vector<Scalar>::Zero(rows)) {}

  Vector<Scalar> x;
  Vector<Scalar> constraints;
  Scalar objective = 0;
};

/// What every kind of Newton step works on: the current point with its derivatives, the scaling,
/// and the KKT system. A vector of size n + m holds the variables' entries, then the rows'.
template <Real Scalar>
class Workspace {
 public:
  /// On the KKT diagonal, this holds a variable still or switches a row off.
  static constexpr Scalar immovable = 1e60;

  template <class Source>
  explicit Workspace(Source& source)
      : variables(source.variables()),
        rows(source.rows()),
        current(variables, rows),
        trial(variables, rows),
        gradient(Vector<Scalar>::Zero(variables)),

        row_scales(Vector<Scalar>::Ones(rows)),
        multipliers(Vector<Scalar>::Zero(rows)),
        lagrangian_gradient(variables),
        lower(variables + rows),
        upper(variables + rows),
        least_regularisation(variables),
        diagonal(variables + rows),
        right_side(variables + rows),
        solution(variables + rows),
        weights_(Vector<Scalar>::Zero(rows)),
        slopes_(rows) {
    source.make_patterns(jacobian, hessian);
    kkt.template analyze<Source::size>(hessian, jacobian, source.similar_system());
  }

  [[nodiscard]] bool evaluate_trial() {
    model->set().project(trial.x);
    at_current_ = false;
    return all_finite(trial.x) && model->evaluate(trial.x, trial.objective, trial.constraints);
  }

  /// Evaluates x + length·(the head of `step`) as the trial.
  [[nodiscard]] bool try_step(const Vector<Scalar>& step, Scalar length) {
    trial.x = current.x + length * step.head(variables);
    return evaluate_trial();
  }

  /// Moves to the trial just evaluated, unless its derivatives are not finite.
  [[nodiscard]] bool accept_trial() {
    differentiated_ = model->derivatives(trial.x, gradient, jacobian);
    if (!differentiated_) return false;
    current.x.swap(trial.x);
    current.constraints.swap(trial.constraints);
    current.objective = trial.objective;
    at_current_ = true;
    return true;
  }

  bool jump_to(const Vector<Scalar>& x) {
    trial.x = x;
    differentiated_ = false;
    return evaluate_trial() && accept_trial();
  }

  /// Makes the derivatives those of the current point again, after a refused trial.
  bool restore_derivatives() { return differentiated_ || jump_to(current.x); }

  /// Scales the objective and each row so that their gradients are at most `largest`, and scales
  /// up those that are small all around the point.
  void choose_scales(Scalar largest) {
    const Scalar small = 0.1;
    objective_scale = max_norm(gradient);
    bool probe = objective_scale < small;
    for (Index i = 0; i < rows; ++i) {
      row_scales[i] = 0;
      for_each_in_row(jacobian, i, [&](Index /*column*/, Scalar entry) {
        row_scales[i] = std::max(row_scales[i], std::abs(entry));
      });
      probe = probe || row_scales[i] < small;
    }
    if (probe)
      slopes_.measure(*model, {current.x, current.objective, multipliers, current.constraints},
                      trial.x);
    const auto scale = [&](Scalar norm, Scalar slope) {
      if (norm > largest) return largest / norm;
      const Scalar size = norm < small ? std::max(norm, slope) : norm;
      return size < small && size > Scalar(1e-100) ? small / size : Scalar(1);
    };
    objective_scale = scale(objective_scale, slopes_.objective());
    lower.head(variables) = model->set().lowest;
    upper.head(variables) = model->set().highest;
    for (Index i = 0; i < rows; ++i) {
      row_scales[i] = scale(row_scales[i], slopes_.rows()[i]);
      lower[variables + i] = row_scales[i] * model->lower()[i];
      upper[variables + i] = row_scales[i] * model->upper()[i];
    }
    loaded_ = false;
    proximity_ = 1;
  }

  void update_lagrangian_gradient() {
    lagrangian_gradient = objective_scale * gradient;
    for (Index i = 0; i < rows; ++i) {
      const Scalar weight = row_scales[i] * multipliers[i];
      for_each_in_row(jacobian, i, [&](Index column, Scalar entry) {
        lagrangian_gradient[column] += weight * entry;
      });
    }
  }

  /// Puts the current H and J into the KKT matrix. Constant ones are loaded once.
  [[nodiscard]] bool load_kkt() {
    const Structure structure = model->structure();
    const bool first = !std::exchange(loaded_, true);
    if (first || !structure.linear_rows || !structure.quadratic_objective) {
      if (!at_current_ && !jump_to(current.x)) return false;
      weights_ = row_scales.cwiseProduct(multipliers);
      if (!model->hessian(current.x, objective_scale, weights_, hessian)) {
        // Curvature can be infinite where the slope is not; a step without it moves away.
        if (model->budget().exhausted()) return false;
        auto entries = stored_values(hessian);
        entries = entries.unaryExpr([](Scalar entry) { return std::isfinite(entry) ? entry : 0; });
      }
      kkt.set_hessian(hessian);
    }
    if (first || !structure.linear_rows) kkt.set_jacobian(jacobian, row_scales);
    if (first) measure_columns();
    return true;
  }

  /// Loads J alone, for least-squares systems.
  void load_jacobian() {
    stored_values(hessian).setZero();
    kkt.set_hessian(hessian);
    kkt.set_jacobian(jacobian, row_scales);
    loaded_ = false;
  }

  /// The diagonal that variable j always gets. It must not hold back a variable of large size.
  [[nodiscard]] Scalar regularisation(Index j) const {
    const Scalar size = std::max(Scalar(1), Scalar(1e-3) * std::abs(current.x[j]));
    return proximity_ * least_regularisation[j] / (size * size);
  }

  /// Lowers the regularisation if its force on the last step was a notable part of the dual error.
  void ease_regularisation(const Vector<Scalar>& step, Scalar dual_error) {
    for (Index j = 0; j < variables; ++j) {
      if (20 * regularisation(j) * std::abs(step[j]) > dual_error) {
        proximity_ = std::max(Scalar(1e-6), proximity_ / 100);
        return;
      }
    }
  }

  /// In the user's units, and never pushing against a bound that the row does not have.
  void unscale_multipliers(Vector<Scalar>& unscaled) const {
    // Where the objective is flat or ignored, every feasible point is stationary with y = 0.
    const Scalar unit = has_objective() && objective_scale > 0 ? 1 / objective_scale : 0;
    for (Index i = 0; i < rows; ++i) {
      const Scalar multiplier = unit * multipliers[i] * row_scales[i];
      const Scalar bound = multiplier > 0 ? model->upper()[i] : model->lower()[i];
      unscaled[i] =
          std::isfinite(bound) && std::isfinite(multiplier) && multiplier != 0 ? multiplier : 0;
    }
  }

  [[nodiscard]] Scalar scaled_row(const Sample<Scalar>& at, Index row) const {
    return row_scales[row] * at.constraints[row];
  }

  /// The rows that were scaled up are within the tolerance at that scale.
  [[nodiscard]] bool small_rows_hold() const {
    for (Index i = 0; i < rows; ++i) {
      if (row_scales[i] > 1 && relative_violation(scaled_row(current, i), lower[variables + i],
                                                  upper[variables + i]) > tolerance) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] const Vector<Scalar>& hessian_weights() const { return weights_; }
  [[nodiscard]] bool differentiated() const { return differentiated_; }
  [[nodiscard]] bool has_objective() const { return !gradient.isZero(0); }
  [[nodiscard]] bool fixed(Index entry) const { return lower[entry] == upper[entry]; }

  Model<Scalar>* model = nullptr;  ///< set on every entry, so that a solver can be copied
  Scalar tolerance = 0;
  Index variables;
  Index rows;
  Sample<Scalar> current;
  Sample<Scalar> trial;
  Vector<Scalar> gradient;          ///< in the user's units
  SparseJacobian<Scalar> jacobian;  ///< in the user's units

  // The rest is scaled.
  SparseMatrix<Scalar> hessian;
  Scalar objective_scale = 1;
  Vector<Scalar> row_scales;
  Vector<Scalar> multipliers;
  Vector<Scalar> lagrangian_gradient;
  Vector<Scalar> lower;
  Vector<Scalar> upper;
  Vector<Scalar> least_regularisation;
  KktSystem<Scalar> kkt;
  Vector<Scalar> diagonal;
  Vector<Scalar> right_side;
  Vector<Scalar> solution;

 private:
  /// A pivot is safe relative to its column, so a column of small entries gets less.
  void measure_columns() {
    const SparseMatrix<Scalar>& matrix = kkt.matrix();
    for (Index j = 0; j < variables; ++j) {
      Scalar size = 0;
      for (typename SparseMatrix<Scalar>::InnerIterator entry(matrix, j); entry; ++entry) {
        if (entry.row() >= variables) size = std::max(size, entry.value() * entry.value());
      }
      size = std::max(size, std::abs(kkt.hessian_diagonal()[j]));
      least_regularisation[j] =
          Scalar(1e-9) * (size > 0 ? std::clamp(size, Scalar(1e-30), Scalar(1)) : Scalar(1));
    }
  }

  Vector<Scalar> weights_;
  Slopes<Model<Scalar>> slopes_;
  Scalar proximity_ = 1;
  bool at_current_ = false;      ///< the model was last evaluated at the current point
  bool differentiated_ = false;  ///< gradient and jacobian belong to the current point
  bool loaded_ = false;
};

}  // namespace hestenes::newton
