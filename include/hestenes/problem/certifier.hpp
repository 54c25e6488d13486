#pragma once

#include <type_traits>

#include "hestenes/core/residuals.hpp"
#include "hestenes/core/sparse.hpp"
#include "hestenes/problem/slopes.hpp"
#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// The one stopping test, from the user's functions, a point and its multipliers alone.
///
///   feasibility      max violationᵢ / max(min(1, rᵢ), |broken bound|)
///   complementarity  max unsupported(yᵢ, unit max(1, rᵢ)) / s
///   stationarity     max unsupported(−(∇f + Jᵀy)ⱼ) / s  on a box,  else ‖x − Π(x − (∇f + Jᵀy)/s)‖∞
///   s = max(min(1, r₀), ‖∇f‖∞, 1e-3·max |yᵢJᵢⱼ|)
///
/// rᵢ is the scale of row i and r₀ that of the objective: the larger of the gradient's norm and
/// the function's `Slopes`. A point that fails with every scale at 1 is reported with those
/// residuals, and slopes are measured only when the verdict hangs on them.
template <class Evaluator>
class Certifier {
 public:
  using Scalar = typename Evaluator::Scalar;
  using Point = typename Evaluator::Point;
  using Rows = typename Evaluator::Rows;

  explicit Certifier(Evaluator& evaluator)
      : slopes_(evaluator.rows()), row_scales_(Rows::Zero(evaluator.rows())) {
    if constexpr (!on_box) projected_.resize(evaluator.variables());
  }

  /// With ∇f and J at hand. `scratch` has the size of x.
  template <class Jacobian>
  Residuals<Scalar> check(Evaluator& evaluator, const Iterate<Scalar>& at, const Point& gradient,
                          const Jacobian& jacobian, Point& scratch, Scalar tolerance) {
    const auto lagrangian_gradient = [&] {
      scratch = gradient;
      for (Index i = 0; i < row_scales_.size(); ++i) {
        const Scalar multiplier = at.multipliers[i];
        Scalar norm = 0;
        for_each_in_row(jacobian, i, [&](Index column, Scalar entry) {
          scratch[column] += multiplier * entry;
          norm = std::max(norm, std::abs(entry));
        });
        row_scales_[i] = norm;
      }
    };
    lagrangian_gradient();
    // Terms that cancel leave rounding error, so very large ones widen the tolerance a little.
    const Scalar cancelled = Scalar(1e-3) * max_norm(at.multipliers.cwiseProduct(row_scales_));
    return decide(evaluator, at, {max_norm(gradient), cancelled, true}, scratch, tolerance,
                  lagrangian_gradient);
  }

  /// From products alone. `x` and `multipliers` hold the entries of `at`.
  Residuals<Scalar> check_products(Evaluator& evaluator, const Iterate<Scalar>& at, const Point& x,
                                   const Rows& multipliers, Point& scratch, Scalar tolerance) {
    row_scales_.setZero();
    evaluator.lagrangian_gradient(x, row_scales_, scratch);
    const Scalar norm = all_finite(scratch) ? max_norm(scratch) : infinite<Scalar>;
    const auto lagrangian_gradient = [&] {
      evaluator.lagrangian_gradient(x, multipliers, scratch);
    };
    lagrangian_gradient();
    return decide(evaluator, at, {norm, 0, false}, scratch, tolerance, lagrangian_gradient);
  }

  /// After `check`, feasibility with each row held to the norm of its gradient.
  Scalar scaled_feasibility(Evaluator& evaluator, const Iterate<Scalar>& at) const {
    return feasibility(evaluator, at, 1);
  }

  /// Feasibility and violation alone, at unit scales.
  static Residuals<Scalar> check_rows(Evaluator& evaluator, const Iterate<Scalar>& at) {
    Residuals<Scalar> residuals{.feasibility = 0, .violation = 0};
    for (Index i = 0; i < at.constraints.size(); ++i) {
      const Scalar value = at.constraints[i];
      const Scalar lower = evaluator.lower()[i];
      const Scalar upper = evaluator.upper()[i];
      residuals.violation = std::max(residuals.violation, violation(value, lower, upper));
      residuals.feasibility =
          std::max(residuals.feasibility, relative_violation(value, lower, upper));
    }
    return residuals;
  }

 private:
  static constexpr bool on_box =
      BoxLike<std::remove_cvref_t<decltype(std::declval<Evaluator&>().set())>>;

  struct Gradients {
    Scalar objective;  ///< ‖∇f‖∞
    Scalar cancelled;  ///< 1e-3·max |yᵢJᵢⱼ|
    bool rows_known;   ///< row_scales_ holds ‖Jᵢ‖∞
  };

  /// `scratch` arrives as ∇f + Jᵀy, and `restore` makes it that again.
  template <class Restore>
  Residuals<Scalar> decide(Evaluator& evaluator, const Iterate<Scalar>& at, Gradients gradients,
                           Point& scratch, Scalar tolerance, Restore restore) {
    const Scalar force = std::max(gradients.objective, gradients.cancelled);
    Residuals<Scalar> residuals = check_rows(evaluator, at);
    if (!std::isfinite(force) || !all_finite(scratch) || !all_finite(at.multipliers)) {
      return residuals;
    }
    measure_optimality(evaluator, at, scratch, std::max(Scalar(1), force), residuals);
    if (!residuals.within(tolerance)) return residuals;

    if (gradients.rows_known) {
      // Slopes can only raise the scales, so a point that passes on its gradients needs none.
      const Scalar least = std::numeric_limits<Scalar>::min();
      residuals.feasibility = feasibility(evaluator, at, least);
      if (force < 1) measure_optimality(evaluator, at, scratch, std::max(least, force), residuals);
      if (residuals.within(tolerance)) return residuals;
    }
    if (!slopes_.measure(evaluator, at, scratch)) {
      residuals.stationarity = infinite<Scalar>;
      return residuals;
    }
    restore();
    for (Index i = 0; i < row_scales_.size(); ++i) {
      const Scalar slope = slopes_.rows()[i];
      row_scales_[i] =
          std::max(row_scales_[i], gradients.rows_known ? std::min(Scalar(1), slope) : slope);
    }
    residuals.feasibility = feasibility(evaluator, at, 1);
    // Any feasible point minimises a constant objective, which has no scale to respect.
    const bool constant = slopes_.objective() == 0 && gradients.objective == 0;
    const Scalar unit = constant ? Scalar(1) : std::min(Scalar(1), slopes_.objective());
    measure_optimality(evaluator, at, scratch, std::max(unit, force), residuals);
    return residuals;
  }

  Scalar feasibility(Evaluator& evaluator, const Iterate<Scalar>& at, Scalar unit_if_flat) const {
    Scalar worst = 0;
    for (Index i = 0; i < row_scales_.size(); ++i) {
      const Scalar unit = row_scales_[i] > 0 ? std::min(Scalar(1), row_scales_[i]) : unit_if_flat;
      worst = std::max(worst, relative_violation(at.constraints[i], evaluator.lower()[i],
                                                 evaluator.upper()[i], unit));
    }
    return worst;
  }

  void measure_optimality(Evaluator& evaluator, const Iterate<Scalar>& at, const Point& gradient,
                          Scalar scale, Residuals<Scalar>& residuals) {
    Scalar worst = 0;
    for (Index i = 0; i < row_scales_.size(); ++i) {
      worst =
          std::max(worst, unsupported(at.multipliers[i], at.constraints[i], evaluator.lower()[i],
                                      evaluator.upper()[i], std::max(Scalar(1), row_scales_[i])));
    }
    residuals.complementarity = worst / scale;
    residuals.stationarity = stationarity(evaluator.set(), at, gradient, scale);
  }

  template <class S>
  Scalar stationarity(const S& set, const Iterate<Scalar>& at, const Point& gradient,
                      Scalar scale) {
    Scalar worst = 0;
    if constexpr (std::is_same_v<S, Everywhere>) {
      return max_norm(gradient) / scale;
    } else if constexpr (on_box) {
      for (Index j = 0; j < gradient.size(); ++j) {
        worst =
            std::max(worst, unsupported(-gradient[j], at.x[j], static_cast<Scalar>(set.lower(j)),
                                        static_cast<Scalar>(set.upper(j))));
      }
      return worst / scale;
    } else {
      // A unit step can vanish in the rounding of a large x, so a step of x's own size follows.
      const Scalar size = std::max(Scalar(1), max_norm(at.x));
      for (const Scalar step : {Scalar(1), size}) {
        projected_ = at.x - step * (gradient / scale);
        if (!all_finite(projected_)) return infinite<Scalar>;
        set.project(projected_);
        if (!all_finite(projected_)) return infinite<Scalar>;
        // What a projection of x itself may lose to rounding is no evidence.
        worst = std::max(worst, (max_norm(projected_ - at.x) - 4 * epsilon<Scalar> * size) / step);
      }
      return worst;
    }
  }

  Slopes<Evaluator> slopes_;
  Rows row_scales_;
  Point projected_;
};

}  // namespace hestenes
