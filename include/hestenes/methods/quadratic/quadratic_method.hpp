#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/methods/quadratic/admm_stepper.hpp"
#include "hestenes/methods/quadratic/bounded_form.hpp"

namespace hestenes {

namespace detail {

/// ADMM with its polish goes first, since it is the quicker on most programs and on warm starts.
/// Once it has taken as long as a typical Newton solve, the Newton method takes over, so the better
/// of the two is never far away. If that fails too, ADMM goes on and seeks a certificate.
template <class Held>
class QuadraticRelay : public QuadraticAdmmStepper<Held> {
  using Base = QuadraticAdmmStepper<Held>;

 public:
  using Scalar = typename Base::Scalar;

  QuadraticRelay(Held&& problem, bool set_up_ahead) : Base(std::forward<Held>(problem), {}) {
    if (set_up_ahead) set_up_newton();
  }

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    leg_ = Leg::admm;
    const Status status = Base::start(from, tolerance);
    origin_ = this->x_;
    return status;
  }

  Status step() {
    if (leg_ == Leg::newton) return step_newton();
    if (leg_ == Leg::admm && this->admm_.effort() > typical_newton_steps &&
        !this->admm_.certificates().has_ray()) {
      return start_newton();
    }
    const Status status = Base::step();
    this->remark_ = {};
    const bool failed = status == Status::stalled || status == Status::diverged;
    if (leg_ == Leg::admm) return failed ? start_newton() : status;
    return failed || (status == Status::running && --steps_left_ <= 0) ? verdict_ : status;
  }

  bool check_due(Count iteration) { return leg_ == Leg::newton || Base::check_due(iteration); }

  Residuals<Scalar> check() {
    if (leg_ != Leg::newton) return Base::check();
    const Residuals<Scalar> residuals = in_newton([&] { return newton_->check(); });
    feasible_ = feasible_ || residuals.feasibility <= this->tolerance_;
    return Base::check();
  }

  bool settled() { return leg_ != Leg::newton || newton_->settled(); }

  std::span<const Metric> metrics() {
    const Metric penalty =
        (leg_ == Leg::newton ? newton_->metrics() : this->splitting().metrics())[0];
    metrics_ = {{penalty, {"newton", leg_ == Leg::newton ? 1.0 : 0.0}}};
    return metrics_;
  }

 private:
  enum class Leg { admm, newton, last };
  static constexpr double typical_newton_steps = 18;
  static constexpr Count last_steps = 5000;

  void set_up_newton() {
    BoundedForm<Scalar> bounded(this->evaluator_.problem());
    bounded.similar_system = &this->admm_.system().kkt();
    newton_.emplace(NewtonMultipliers().stepper(std::move(bounded)));
  }

  BoundedForm<Scalar>& form() { return newton_->evaluator().problem(); }

  /// Lends the budget to the Newton method for one call.
  template <class Call>
  auto in_newton(Call call) {
    form().bind(this->evaluator_.problem());
    newton_->budget() = this->budget();
    const auto outcome = call();
    this->budget() = newton_->budget();
    return outcome;
  }

  Status start_newton() {
    if (!newton_) set_up_newton();
    form().load(this->evaluator_.problem());
    leg_ = Leg::newton;
    feasible_ = false;
    const Status status = in_newton([&] { return newton_->start(origin_, this->tolerance_); });
    return status == Status::running ? step_newton() : status;
  }

  Status step_newton() {
    const Status status = in_newton([&] { return newton_->step(); });
    const auto& program = this->evaluator_.problem();
    auto& certificates = this->admm_.certificates();
    const Iterate<Scalar> reached = newton_->iterate();
    certificates.ray = reached.x - this->x_;
    certificates.farkas = this->multipliers_;
    this->x_ = reached.x;
    this->evaluated_ = false;
    program.gradient(this->x_, this->gradient_);
    form().extend(reached.multipliers, this->gradient_, this->multipliers_);
    certificates.farkas = this->multipliers_ - certificates.farkas;
    if (!feasible_ && certificates.proves_infeasible(program, this->admm_.scales(), this->x_)) {
      return Status::infeasible;
    }
    if (feasible_ && certificates.proves_descent_without_end(program, this->admm_.scales())) {
      return Status::unbounded;
    }
    if (status == Status::running || this->budget().exhausted()) return status;
    if (Base::check().within(this->tolerance_)) return Status::stalled;  // the driver says solved
    verdict_ = status;
    leg_ = Leg::last;
    steps_left_ = last_steps;
    return Status::running;
  }

  std::optional<typename Solver<BoundedForm<Scalar>, NewtonMultipliers>::Steps> newton_;
  Vector<Scalar> origin_ = this->x_;
  std::array<Metric, 2> metrics_{};
  Leg leg_ = Leg::admm;
  Status verdict_ = Status::stalled;  ///< the Newton method's
  Count steps_left_ = 0;
  bool feasible_ = false;
};

}  // namespace detail

/// The default for a `QuadraticProgram`: ADMM with an active-set polish, relieved by the Newton
/// method of multipliers where it is slow or P is not positive semidefinite.
struct QuadraticMethod {
  /// False sets the Newton method up only when it is first needed, which then allocates.
  bool set_up_ahead = true;

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    static_assert(std::same_as<std::remove_cvref_t<Held>, QuadraticProgram<ScalarOf<Held>>>,
                  "QuadraticMethod needs a QuadraticProgram");
    return detail::QuadraticRelay<Held>(std::forward<Held>(problem), set_up_ahead);
  }
};

template <Real Scalar>
struct DefaultMethod<QuadraticProgram<Scalar>> {
  using type = QuadraticMethod;
};

/// Solves a quadratic program once, from the origin.
template <Real Scalar, class... Observers>
QuadraticResult<Scalar> solve(const QuadraticProgram<Scalar>& program, const Options& options = {},
                              Observers&&... observers) {
  return solve(program, Vector<Scalar>::Zero(program.variables()),
               QuadraticMethod{.set_up_ahead = false}, options, observers...);
}

}  // namespace hestenes
