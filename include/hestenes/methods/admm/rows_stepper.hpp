#pragma once

#include "hestenes/methods/admm/blocks/smooth_block.hpp"
#include "hestenes/methods/splitting/splitting.hpp"

namespace hestenes::detail {

/// ADMM on any `Problem`, as  f(x) + [lower ≤ z ≤ upper]  subject to  e∘(c(x) − z) = 0,  where e
/// gives each row's first gradient a length of 1. It converges for a convex f and linear rows.
template <Problem Held>
class RowsStepper {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 20'000;

  RowsStepper(Held&& problem, const AdmmOptions& options)
      : function_(std::forward<Held>(problem)),
        at_(function_.last()),
        minimizer_(at_.x.size()),
        splitting_(at_.constraints.size(), options),
        x_(at_.x),
        first_gradient_(at_.x),
        weights_(at_.constraints),
        forces_(weights_) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    evaluator().begin(from, at_.x, at_.estimate);
    function_.forget();
    tolerance_ = tolerance;
    steps_ = unsettled_ = 0;
    penalty_ = 0;
    at_.objective = infinite<Scalar>;
    if (!function_.visit(at_.x)) return Status::evaluation_error;
    at_.objective = function_.last().objective;
    at_.constraints = function_.last().constraints;
    function_.measure_rows(weights_);
    weights_ = (weights_.array() > 0).select(weights_.cwiseInverse(), Scalar(1));
    size_ = std::max(Scalar(1), max_norm(at_.x));
    forces_.setZero();
    function_.multiply(true, forces_, first_gradient_);
    splitting_.restart(function_.objective_norm() / size_);
    splitting_.point = weights_.cwiseProduct(at_.constraints) +
                       at_.estimate.cwiseQuotient(splitting_.penalty() * weights_);
    return Status::running;
  }

  Status step() {
    if (steps_++ > 0) splitting_.advance_alone();
    const Scalar penalty = splitting_.penalty();
    if (std::exchange(penalty_, penalty) != penalty) minimizer_.reset();
    const auto& point = splitting_.point;
    auto& offered = splitting_.offered;
    offered = point.cwiseMax(weights_.cwiseProduct(evaluator().lower()))
                  .cwiseMin(weights_.cwiseProduct(evaluator().upper()));
    const auto penalized = [&](const Vector<Scalar>& x, Vector<Scalar>& gradient) {
      if (!function_.visit(x)) return std::numeric_limits<Scalar>::quiet_NaN();
      forces_ = weights_.cwiseProduct(function_.last().constraints) - 2 * offered + point;
      const Scalar value = function_.last().objective + penalty * forces_.squaredNorm() / 2;
      forces_ = penalty * weights_.cwiseProduct(forces_);
      function_.multiply(true, forces_, gradient);
      return value;
    };
    x_ = at_.x;
    if (!minimize_roughly(minimizer_, penalized, evaluator().set(), x_, budget()) ||
        !function_.visit(x_)) {
      return Status::evaluation_error;
    }
    at_.x = x_;
    at_.objective = function_.last().objective;
    at_.constraints = function_.last().constraints;
    at_.estimate = penalty * weights_.cwiseProduct(point - offered);
    splitting_.residual = weights_.cwiseProduct(at_.constraints) - offered;
    return max_norm(x_) > Scalar(1e18) * size_ ? Status::diverged : Status::running;
  }

  /// A variable in tiny units passes the stopping test before it is in place: its entry of the
  /// Lagrangian's gradient is small beside the others, but not beside its first value.
  bool settled() {
    if (steps_ == 0 || ++unsettled_ > 100 || !function_.visit(at_.x)) return true;
    function_.multiply(true, at_.estimate, x_);
    const auto first = first_gradient_.array().abs();
    const auto reduced = minimizer_.at().reduced.array();
    return (first == 0 || reduced == 0 || x_.array().abs() <= 10 * tolerance_ * first).all();
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return Function::iterate(at_); }
  Residuals<Scalar> check() { return function_.certify(at_, tolerance_); }
  [[nodiscard]] Splitting<Scalar>& splitting() { return splitting_; }
  [[nodiscard]] Budget& budget() { return evaluator().budget(); }
  [[nodiscard]] Evaluator<Held>& evaluator() { return function_.evaluator; }

 private:
  using Function = classical::Subproblem<Held>;

  Function function_;
  typename Function::Values at_;
  Minimizer<Scalar> minimizer_;
  Splitting<Scalar> splitting_;
  Vector<Scalar> x_;
  Vector<Scalar> first_gradient_;  ///< of f
  RowsOf<Held> weights_;           ///< e
  RowsOf<Held> forces_;
  Scalar tolerance_ = 0;
  Scalar penalty_ = 0;
  Scalar size_ = 1;
  Count steps_ = 0;
  int unsettled_ = 0;
};

}  // namespace hestenes::detail
