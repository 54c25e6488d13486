#pragma once

#include "hestenes/methods/quadratic/admm_iteration.hpp"
#include "hestenes/problem/certifier.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::detail {

/// Runs `QuadraticAdmm` under the driver, with the stopping test of every other problem.
template <class Held>
class QuadraticAdmmStepper {
 public:
  using Scalar = ScalarOf<Held>;
  using Outcome = QuadraticResult<Scalar>;
  static constexpr Count default_iterations = 100'000;

  QuadraticAdmmStepper(Held&& problem, const AdmmOptions& options)
      : evaluator_(std::forward<Held>(problem)),
        admm_(evaluator_.problem(), options),
        certifier_(evaluator_),
        hessian_pattern_(evaluator_.problem().quadratic()),
        matrix_pattern_(evaluator_.problem().matrix()),
        x_(Vector<Scalar>::Zero(evaluator_.variables())),
        multipliers_(Vector<Scalar>::Zero(evaluator_.rows())),
        constraints_(multipliers_),
        gradient_(x_),
        scratch_(x_) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    const auto& program = evaluator_.problem();
    evaluator_.begin(from, x_, multipliers_);
    require(
        hessian_pattern_.matches(program.quadratic()) && matrix_pattern_.matches(program.matrix()),
        "the pattern of P or A changed after set-up: set up a new solver");
    admm_.start(program, x_, multipliers_, from.warm, tolerance);
    tolerance_ = tolerance;
    evaluated_ = true;
    last_check_ = 0;
    remark_ = {};
    return evaluator_.evaluate(x_, objective_, constraints_) ? Status::running
                                                             : Status::evaluation_error;
  }

  Status step() {
    if (!budget().spend()) return budget().status();
    const Status status = admm_.step(evaluator_.problem(), budget());
    remark_ = status == Status::stalled ? "ADMM needs a positive semidefinite P." : "";
    x_ = admm_.x();
    multipliers_ = admm_.multipliers();
    evaluated_ = false;
    return status;
  }

  bool check_due(Count iteration) {
    const Count waited = iteration - last_check_;
    const bool due =
        iteration == 0 || admm_.polished() || waited >= 100 || (waited >= 4 && admm_.promising());
    if (due) last_check_ = iteration;
    return due;
  }

  Iterate<Scalar> iterate() {
    if (!std::exchange(evaluated_, true))
      objective_ = evaluator_.problem().evaluate(x_, constraints_);
    return {x_, objective_, multipliers_, constraints_};
  }

  Residuals<Scalar> check() {
    evaluator_.problem().gradient(x_, gradient_);
    Residuals<Scalar> residuals = certifier_.check(
        evaluator_, iterate(), gradient_, evaluator_.problem().matrix(), scratch_, tolerance_);
    if (residuals.within(tolerance_)) {
      residuals.stationarity = std::max(residuals.stationarity, equilibrated_stationarity());
    }
    return residuals;
  }

  void finish(Outcome& result) { admm_.certificates().report(result); }
  [[nodiscard]] std::string_view remark() const { return remark_; }
  [[nodiscard]] Splitting<Scalar>& splitting() { return admm_.splitting(); }
  [[nodiscard]] Budget& budget() { return evaluator_.budget(); }
  [[nodiscard]] Evaluator<Held>& evaluator() { return evaluator_; }

 protected:
  /// A variable in tiny units, or huge multipliers that cancel, can hide a slope from the usual
  /// test, which has left Px + q + Aᵀy in `scratch_`. This one allows ten times the tolerance, and
  /// for the multipliers only their rounding.
  Scalar equilibrated_stationarity() {
    const Equilibration<Scalar>& scales = admm_.scales();
    const Scalar force = std::max(scales.objective(evaluator_.problem()),
                                  max_norm(scales.columns.cwiseProduct(gradient_)));
    const Scalar noise = 100 * epsilon<Scalar> * max_norm(multipliers_.cwiseQuotient(scales.rows));
    return (max_norm(scales.columns.cwiseProduct(scratch_)) - noise) / (10 * force);
  }

  Evaluator<Held> evaluator_;
  QuadraticAdmm<Scalar> admm_;
  Certifier<Evaluator<Held>> certifier_;
  Pattern hessian_pattern_;
  Pattern matrix_pattern_;
  Vector<Scalar> x_;
  Vector<Scalar> multipliers_;
  Vector<Scalar> constraints_;
  Vector<Scalar> gradient_;
  Vector<Scalar> scratch_;
  std::string_view remark_;
  Scalar objective_ = 0;
  Scalar tolerance_ = 0;
  Count last_check_ = 0;
  bool evaluated_ = true;  ///< the objective and the rows belong to x
};

}  // namespace hestenes::detail
