#pragma once

#include "hestenes/driver/best.hpp"
#include "hestenes/methods/admm/side.hpp"
#include "hestenes/methods/admm/split.hpp"
#include "hestenes/methods/splitting/splitting.hpp"

namespace hestenes::detail {

/// Two-block ADMM. Its stopping test asks the terms themselves, and no residual of the iteration:
///
///   feasibility   max |Ax + Bz − c|ᵢ / max(min(1, max(rᵢ, |Bz|ᵢ)), |cᵢ|)
///   stationarity  ‖x − prox_{f/s}(x − Aᵀy/s)‖∞,  s = max(min(1, slope), ‖Aᵀy‖∞),  and so for z
///
/// rᵢ is the largest entry in row i of A or that of B, whichever is smaller and not 0.
template <class Held>
class SplitStepper {
 public:
  using Scalar = ScalarOf<Held>;
  using Outcome = SplitResult<Scalar>;
  static constexpr Count default_iterations = 20'000;

  SplitStepper(Held&& problem, const AdmmOptions& options)
      : problem_(std::forward<Held>(problem)),
        first_(problem_->first(), problem_->left()),
        second_(problem_->second(), problem_->right()),
        splitting_(problem_->offset().size(), options),
        multipliers_(Vector<Scalar>::Zero(problem_->offset().size())),
        constraints_(multipliers_),
        units_(multipliers_),
        work_(multipliers_),
        kept_z_(second_.point),
        spare_z_(kept_z_) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    require_start(from, first_.point.size(), multipliers_.size());
    problem_->require_sizes();
    first_.start(problem_->left());
    second_.start(problem_->right());
    measure_rows();
    tolerance_ = tolerance;
    steps_ = last_check_ = 0;
    verdict_ = Status::running;
    best_.residuals = {};
    remark_ = {};
    splitting_.restart(std::max(first_.block.curvature(), second_.block.curvature()));
    first_.point = from.x;
    first_.block.confine(first_.point);
    second_.point.setZero();
    second_.block.confine(second_.point);
    size_ = std::max({Scalar(1), max_norm(from.x), max_norm(problem_->offset())});
    multipliers_.setZero();
    if (from.warm) multipliers_ = from.multipliers;
    splitting_.point = multipliers_ / splitting_.penalty() - problem_->offset();
    first_.map.add(1, first_.point, splitting_.point);
    first_.next = first_.point;
    objective_ = infinite<Scalar>;
    evaluated_ = true;
    if (!all_finite(first_.point)) return fail(first_failed);
    if (!step_second()) return fail(second_failed);
    accept();
    kept_z_ = second_.point;
    return std::isfinite(iterate().objective) ? Status::running : fail("A term is not finite.");
  }

  Status step() {
    if (verdict_ != Status::running) return verdict_;
    if (!budget_.spend()) return budget_.status();
    if (steps_++ > 0) {
      splitting_.advance_alone();
      if (!step_second()) return fail(second_failed);
    } else {
      second_.next = second_.point;
    }
    work_ = problem_->offset() + 2 * splitting_.offered - splitting_.point;
    if (!first_.minimize(work_, splitting_.penalty(), budget_)) return fail(first_failed);
    accept();
    return max_norm(first_.point) > Scalar(1e18) * size_ ? runaway() : Status::running;
  }

  bool check_due(Count iteration) {
    const Count waited = iteration - last_check_;
    if (iteration > 0 && waited < 50 && (waited < 2 || feasibility() > tolerance_)) return false;
    last_check_ = iteration;
    return true;
  }

  Iterate<Scalar> iterate() {
    if (!std::exchange(evaluated_, true)) {
      Budget free;  // a point that was reached is described, whatever the limits
      objective_ =
          first_.block.value(first_.point, free) + second_.block.value(second_.point, free);
      if (std::isnan(objective_)) objective_ = infinite<Scalar>;
    }
    return {first_.point, objective_, multipliers_, constraints_};
  }

  /// Also keeps z wherever the driver will keep x.
  Residuals<Scalar> check() {
    const Residuals<Scalar> residuals = certify();
    if (residuals.within(tolerance_) || improves(objective_, residuals, best_, tolerance_)) {
      best_.objective = objective_;
      best_.residuals = residuals;
      kept_z_ = second_.point;
    }
    return residuals;
  }

  void finish(Outcome& result) {
    if (result.z.size() == 0) result.z.swap(spare_z_);
    result.z = kept_z_;
  }

  [[nodiscard]] std::string_view remark() const { return remark_; }
  [[nodiscard]] Splitting<Scalar>& splitting() { return splitting_; }
  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] auto& problem() { return *problem_; }

 private:
  static constexpr std::string_view first_failed =
      "The first term's step failed: it gave NaN or infinity, or its quadratic is not convex.";
  static constexpr std::string_view second_failed =
      "The second term's step failed: it gave NaN or infinity, or its quadratic is not convex.";

  Residuals<Scalar> certify() {
    Residuals<Scalar> residuals{.feasibility = feasibility(),
                                .complementarity = 0,
                                .violation = max_norm(splitting_.residual)};
    if (!std::isfinite(iterate().objective)) return residuals;
    const Scalar force = std::min(first_.feel(multipliers_), second_.feel(multipliers_));
    const auto measure = [&](Scalar unit) {
      return std::max(first_.stationarity(unit, budget_), second_.stationarity(unit, budget_));
    };
    residuals.stationarity = measure(1);
    if (residuals.within(tolerance_) && force < 1) {
      const Scalar unit = objective_unit(first_.block.slope(first_.point, budget_) +
                                         second_.block.slope(second_.point, budget_));
      if (unit < 1) residuals.stationarity = measure(unit);
      if (budget_.exhausted()) residuals.stationarity = infinite<Scalar>;
    }
    if (residuals.feasibility > tolerance_ && first_.withstands(splitting_.residual) &&
        second_.withstands(splitting_.residual)) {
      verdict_ = Status::infeasible;
    }
    return residuals;
  }

  void measure_rows() {
    units_.setOnes();
    const auto measure = [&](auto& side) {
      work_.setZero();
      side.map.visit([&](Index i, Index /*j*/, Scalar value) {
        work_[i] = std::max(work_[i], std::abs(value));
      });
      side.largest = max_norm(work_);
      units_ = (work_.array() > 0).select(units_.cwiseMin(work_), units_);
    };
    measure(first_);
    measure(second_);
    units_ = units_.cwiseMax(problem_->offset().cwiseAbs());
  }

  bool step_second() {
    work_ = -splitting_.point;
    if (!second_.minimize(work_, splitting_.penalty(), budget_)) return false;
    splitting_.offered.setZero();
    second_.map.add(-1, second_.next, splitting_.offered);
    return true;
  }

  void accept() {
    first_.point.swap(first_.next);
    second_.point.swap(second_.next);
    constraints_ = -splitting_.offered;
    first_.map.add(1, first_.point, constraints_);
    splitting_.residual = constraints_ - problem_->offset();
    multipliers_ = splitting_.penalty() * (splitting_.point - splitting_.offered);
    evaluated_ = false;
  }

  [[nodiscard]] Scalar feasibility() const {
    const auto sizes = splitting_.offered.cwiseAbs().cwiseMin(Scalar(1));
    return max_norm(splitting_.residual.cwiseQuotient(units_.cwiseMax(sizes)));
  }

  /// x runs a step ahead of z, so the evidence is the z that fits x, where B can give that.
  Status runaway() {
    if (second_.map.scale() == 0) return Status::diverged;
    second_.force = second_.point - splitting_.residual / second_.map.scale();
    second_.next = second_.force;
    second_.block.confine(second_.next);
    const Scalar objective =
        first_.block.value(first_.point, budget_) + second_.block.value(second_.next, budget_);
    // So far out, a small gap may be rounding or infeasibility, unless a feasible point is known.
    const auto gaps = (second_.next - second_.force).array().abs();
    const bool feasible = best_.residuals.feasibility <= tolerance_
                              ? max_norm(gaps) <= std::sqrt(tolerance_) * max_norm(second_.next)
                              : (gaps <= 1000 * epsilon<Scalar> * second_.next.array().abs()).all();
    return feasible && objective < -Scalar(1e6) * size_ ? Status::unbounded : Status::diverged;
  }

  Status fail(std::string_view why) {
    if (budget_.exhausted()) return budget_.status();
    remark_ = why;
    return Status::evaluation_error;
  }

  Pinned<Held> problem_;
  Side<std::remove_reference_t<decltype(std::declval<Held&>().first())>, Scalar> first_;
  Side<std::remove_reference_t<decltype(std::declval<Held&>().second())>, Scalar> second_;
  Splitting<Scalar> splitting_;
  Budget budget_;
  Vector<Scalar> multipliers_;
  Vector<Scalar> constraints_;
  Vector<Scalar> units_;
  Vector<Scalar> work_;
  Result<Scalar> best_;  ///< only its objective and residuals
  Vector<Scalar> kept_z_;
  Vector<Scalar> spare_z_;  ///< the storage that the first result receives
  Scalar objective_ = 0;
  Scalar tolerance_ = 0;
  Scalar size_ = 1;
  Count steps_ = 0;
  Count last_check_ = 0;
  Status verdict_ = Status::running;
  std::string_view remark_;
  bool evaluated_ = true;
};

}  // namespace hestenes::detail
