#pragma once

#include "hestenes/core/augmented.hpp"
#include "hestenes/core/scramble.hpp"
#include "hestenes/problem/certifier.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::classical {

/// The augmented Lagrangian L(x) = f + Σ (ŷᵢ² − yᵢ²)/(2ρᵢ) of a problem, in the user's units, as a
/// smooth function with the gradient ∇f + Jᵀŷ. It remembers the last point that it evaluated.
template <Problem Held>
class Subproblem {
 public:
  using User = Evaluator<Held>;
  using Scalar = typename User::Scalar;
  using Point = typename User::Point;
  using Rows = typename User::Rows;

  struct Values {
    Point x;
    Scalar objective;
    Rows constraints;
    Rows estimate;  ///< ŷ
  };

  explicit Subproblem(Held&& problem)
      : evaluator(std::forward<Held>(problem)),
        multipliers(Rows::Zero(evaluator.rows())),
        penalties(Rows::Ones(evaluator.rows())),
        last_{Point::Zero(evaluator.variables()), 0, multipliers, multipliers},
        gradient_(last_.x),
        scratch_(last_.x),
        weights_(multipliers),
        certifier_(evaluator),
        slopes_(evaluator.rows()) {
    if constexpr (with_jacobian) jacobian_ = evaluator.make_jacobian();
  }

  Scalar operator()(const Vector<Scalar>& x, Vector<Scalar>& gradient) {
    constexpr Scalar failed = std::numeric_limits<Scalar>::quiet_NaN();
    if (!visit(x)) return failed;
    const Scalar value = update_estimate();
    if (!std::isfinite(value) || !all_finite(last_.estimate)) return failed;
    multiply(!violation_only, last_.estimate, gradient);
    return violation_only ? value : value + last_.objective;
  }

  /// Makes x the last point, unless it is already. False if it is not finite or the budget is
  /// spent.
  template <Dense Where>
  [[nodiscard]] bool visit(const Where& x) {
    if (fresh_ && last_.x == x) return true;
    fresh_ = false;
    last_.x = x;
    if (!evaluator.evaluate(last_.x, last_.objective, last_.constraints)) return false;
    if constexpr (with_jacobian) {
      if (!evaluator.derivatives(last_.x, gradient_, jacobian_)) return false;
    }
    return fresh_ = true;
  }

  /// The same, with the estimate there.
  [[nodiscard]] bool revisit(const Vector<Scalar>& x) {
    return visit(x) && std::isfinite(update_estimate());
  }

  /// The problem's data may have changed.
  void forget() { fresh_ = false; }

  [[nodiscard]] bool halted() { return evaluator.budget().exhausted(); }
  [[nodiscard]] bool holds(const Vector<Scalar>& x) const { return fresh_ && last_.x == x; }
  [[nodiscard]] const Values& last() const { return last_; }

  /// Jᵀ·weights at the last point, with or without ∇f.
  void multiply(bool with_objective, const Rows& weights, Vector<Scalar>& out) {
    if constexpr (with_jacobian) {
      out = gradient_ * Scalar(with_objective);
      for (Index i = 0; i < weights.size(); ++i) {
        const Scalar weight = weights[i];
        if (weight == 0) continue;
        for_each_in_row(jacobian_, i, [&](Index j, Scalar entry) { out[j] += weight * entry; });
      }
    } else {
      evaluator.lagrangian_gradient(last_.x, weights, scratch_);
      out = scratch_;
      if (!with_objective && std::isfinite(objective_norm())) out -= gradient_;
    }
  }

  /// ‖∇f‖∞ at the last point, or infinity.
  Scalar objective_norm() {
    if constexpr (!with_jacobian) {
      weights_.setZero();
      evaluator.lagrangian_gradient(last_.x, weights_, gradient_);
    }
    return all_finite(gradient_) ? max_norm(gradient_) : infinite<Scalar>;
  }

  /// ‖Jᵢ‖₂ at the last point. False if that would take too many products.
  bool measure_rows(Rows& norms) {
    if (!with_jacobian && norms.size() > probes / 2) return false;
    for (Index i = 0; i < norms.size(); ++i) {
      Scalar square = 0;
      if constexpr (with_jacobian) {
        for_each_in_row(jacobian_, i, [&](Index, Scalar entry) { square += entry * entry; });
      } else {
        if (i == 0) objective_norm();
        // A row far smaller than the objective would be lost in the difference, so it is magnified.
        weights_.setZero();
        weights_[i] = std::max(Scalar(1), max_norm(gradient_)) / epsilon<Scalar>;
        evaluator.lagrangian_gradient(last_.x, weights_, scratch_);
        square = ((scratch_ - gradient_) / weights_[i]).squaredNorm();
      }
      norms[i] = std::isfinite(square) ? std::sqrt(square) : 0;
    }
    return true;
  }

  /// ‖Jᵢ‖₂ from the rows' changes over short random steps within the set.
  void estimate_rows(const Values& at, Rows& norms) {
    fresh_ = false;
    norms.setZero();
    const Scalar reach =
        std::pow(epsilon<Scalar>, Scalar(0.25)) * std::max(Scalar(1), max_norm(at.x));
    Scalar lengths = std::numeric_limits<Scalar>::min();
    for (Index probe = 0; probe < probes && !halted(); ++probe) {
      for (Index j = 0; j < at.x.size(); ++j) {
        scratch_[j] =
            at.x[j] + reach * static_cast<Scalar>(2 * detail::scrambled(j * probes + probe) - 1);
      }
      evaluator.set().project(scratch_);
      Scalar objective = 0;
      if (!evaluator.evaluate(scratch_, objective, weights_)) continue;
      norms += (weights_ - at.constraints).cwiseAbs2();
      lengths += (scratch_ - at.x).squaredNorm() / static_cast<Scalar>(at.x.size());
    }
    norms = (norms / lengths).cwiseSqrt();
    // Rows that differ by no more than chance explains get one value, as unequal ones slow descent.
    Scalar logarithms = 0;
    for (const Scalar norm : norms) logarithms += norm > 0 ? std::log(norm) : 0;
    const Scalar typical =
        std::exp(logarithms / static_cast<Scalar>(std::max<Index>(1, (norms.array() > 0).count())));
    for (Scalar& norm : norms) norm = norm > typical / 4 && norm < 2 * typical ? typical : norm;
  }

  /// How much each function changes over a step of about one from `at`.
  const Slopes<User>& measure_slopes(const Values& at) {
    fresh_ = slopes_.measure(evaluator, iterate(at), scratch_) && fresh_ && last_.x == at.x;
    return slopes_;
  }

  Residuals<Scalar> certify(const Values& at, Scalar tolerance) {
    if (!visit(at.x)) return Certifier<User>::check_rows(evaluator, iterate(at));
    Residuals<Scalar> residuals;
    if constexpr (with_jacobian) {
      residuals =
          certifier_.check(evaluator, iterate(at), gradient_, jacobian_, scratch_, tolerance);
    } else {
      residuals =
          certifier_.check_products(evaluator, iterate(at), at.x, at.estimate, scratch_, tolerance);
    }
    fresh_ = !evaluator.budget().exhausted();
    return residuals;
  }

  static Iterate<Scalar> iterate(const Values& at) {
    return {at.x, at.objective, at.estimate, at.constraints};
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(evaluator, multipliers, penalties);
    forget();
  }

  User evaluator;
  Rows multipliers;             ///< y
  Rows penalties;               ///< ρ
  bool violation_only = false;  ///< drops f and y

 private:
  static constexpr Index probes = 12;
  /// One product is cheaper than a Jacobian, so it is preferred where a problem has both.
  static constexpr bool with_jacobian = !HasLagrangianGradient<Held>;

  /// Returns the rows' part of L.
  Scalar update_estimate() {
    Scalar value = 0;
    for (Index i = 0; i < multipliers.size(); ++i) {
      const Scalar y = violation_only ? 0 : multipliers[i];
      const Scalar lower = evaluator.lower()[i];
      const Scalar upper = evaluator.upper()[i];
      last_.estimate[i] = multiplier_estimate(y, last_.constraints[i], lower, upper, penalties[i]);
      value += augmented_term(y, last_.constraints[i], lower, upper, penalties[i]);
    }
    return value;
  }

  struct NoJacobian {};

  Values last_;
  Point gradient_;  ///< ∇f
  Point scratch_;
  Rows weights_;
  std::conditional_t<with_jacobian, typename User::Jacobian, NoJacobian> jacobian_;
  Certifier<User> certifier_;
  Slopes<User> slopes_;
  bool fresh_ = false;  ///< the problem last evaluated last_.x, and all was finite
};

}  // namespace hestenes::classical
