#pragma once

#include <array>

#include "hestenes/driver/concepts.hpp"
#include "hestenes/methods/primal_dual/cadence.hpp"
#include "hestenes/methods/primal_dual/derivatives.hpp"
#include "hestenes/methods/primal_dual/watch.hpp"
#include "hestenes/problem/certifier.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::detail {

/// What the single-loop steppers share: the point, its values and the stopping test. One spare
/// vector holds the gradient, then the next point, and after the swap the point before.
template <Problem Held, bool KeepsJacobian = !HasLagrangianGradient<Held>>
class FirstOrder {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 100'000;

  [[nodiscard]] Budget& budget() { return evaluator_.budget(); }
  [[nodiscard]] Evaluator<Held>& evaluator() { return evaluator_; }

  bool check_due(Count iteration) {
    if (cadence_.wants_feasible(iteration) && feasible()) cadence_.hasten();
    return cadence_.due(iteration);
  }

  [[nodiscard]] std::string_view remark() const {
    if (noisy_)
      return "The functions gave different values at one point: for noise, use MiniBatch.";
    if (overstepped_) return "The last step may have been too long.";
    return {};
  }

 protected:
  using Point = PointOf<Held>;
  using Rows = RowsOf<Held>;

  FirstOrder(Held&& problem, Count check_every)
      : evaluator_(std::forward<Held>(problem)),
        derivatives_(evaluator_),
        x_(Point::Zero(evaluator_.variables())),
        spare_(x_),
        constraints_(Rows::Zero(evaluator_.rows())),
        spare_rows_(constraints_),
        certifier_(evaluator_),
        cadence_(check_every),
        watch_(evaluator_.rows()) {}

  /// Evaluates the start, and writes its multipliers.
  Status begin(const Start<Scalar>& start, Scalar tolerance, Rows& multipliers) {
    evaluator_.begin(start, x_, multipliers);
    tolerance_ = tolerance;
    iteration_ = 0;
    ended_ = Status::running;
    noisy_ = overstepped_ = derived_ = false;
    cadence_.reset();
    watch_.reset(max_norm(x_));
    forward_ = Forward::here;
    if (evaluator_.evaluate(x_, objective_, constraints_)) return Status::running;
    return Status::evaluation_error;
  }

  /// Counts a step. False if the last stopping test, or the budget, forbids it.
  bool open_step() {
    ++iteration_;
    return ended_ == Status::running && (forward_ == Forward::here || return_to_x());
  }

  /// Repeats the forward pass at x.
  bool return_to_x() {
    Scalar objective = 0;
    if (forward_ == Forward::unknown) {
      // After a checkpoint. Uncounted, so that saving changes no number in the result.
      static_cast<void>(evaluator_.problem().evaluate(x_, spare_rows_));
    } else if (!evaluator_.evaluate(x_, objective, spare_rows_)) {
      return false;
    }
    forward_ = Forward::here;
    return true;
  }

  /// Why `open_step` failed.
  [[nodiscard]] Status ended() const {
    return ended_ == Status::running ? Status::evaluation_error : ended_;
  }

  /// Fills `derivatives_` at x.
  bool derive()
    requires KeepsJacobian
  {
    if (!derived_)
      derived_ = evaluator_.derivatives(x_, derivatives_.gradient, derivatives_.jacobian);
    return derived_;
  }

  /// Writes ∇f and fills the Jacobian. Dense ones are not searched for NaN, which would take two
  /// more passes: it shows in the move.
  bool derive_into(Point& gradient)
    requires KeepsJacobian
  {
    auto& jacobian = derivatives_.jacobian;
    if (derived_) {
      gradient = derivatives_.gradient;
    } else if constexpr (HasSparseJacobian<Held>) {
      return evaluator_.derivatives(x_, gradient, jacobian);
    } else {
      evaluator_.problem().derivatives(x_, gradient, jacobian);
      require_size("the gradient", gradient.size(), x_.size());
      require(jacobian.rows() == constraints_.size() && jacobian.cols() == x_.size(),
              "the Jacobian changed its shape");
    }
    return true;
  }

  /// Writes ∇f + Jᵀw to `spare_`, where the caller looks for NaN.
  bool weighted_gradient(const Rows& weights) {
    if constexpr (KeepsJacobian) {
      if (!derive_into(spare_)) return false;
      add_weighted_rows(derivatives_.jacobian, weights, spare_);
    } else {
      evaluator_.lagrangian_gradient(x_, weights, spare_);
    }
    return true;
  }

  /// Evaluates the point in `spare_`, with its rows in `spare_rows_`.
  bool try_spare(Scalar& objective) {
    if (evaluator_.evaluate(spare_, objective, spare_rows_)) [[likely]] {
      forward_ = Forward::elsewhere;
      return true;
    }
    if (!budget().exhausted()) forward_ = Forward::elsewhere;
    return false;
  }

  /// Moves to the point of the last `try_spare`.
  void accept_spare(Scalar objective) {
    x_.swap(spare_);
    constraints_.swap(spare_rows_);
    objective_ = objective;
    forward_ = Forward::here;
    derived_ = false;
  }

  Status move_to_spare() {
    Scalar objective = 0;
    if (!try_spare(objective)) [[unlikely]] {
      if (budget().exhausted()) return budget().status();
      overstepped_ = true;
      return failure(max_norm(spare_));
    }
    accept_spare(objective);
    return Status::running;
  }

  /// The status when the gradient, or the move made of it, is not finite.
  Status failed_move() {
    evaluator_.fail("the Lagrangian's gradient, or the step along it");
    if constexpr (KeepsJacobian) {
      if (forward_ == Forward::here) derive();  // names the function at fault, if there is one
    }
    return failure(max_norm(x_));
  }

  Status failure(Scalar size) const {
    return watch_.blames_method(size) ? Status::diverged : Status::evaluation_error;
  }

  [[nodiscard]] Iterate<Scalar> at(const Rows& multipliers) const {
    return {x_, objective_, multipliers, constraints_};
  }

  /// The stopping test at x. `may_rest` says that standing still is no stall yet.
  Residuals<Scalar> certify(const Rows& multipliers, bool may_rest = false) {
    Residuals<Scalar> residuals = measure(multipliers);
    if (residuals.within(tolerance_) && !repeats()) residuals.stationarity = infinite<Scalar>;
    if (budget().exhausted()) forward_ = Forward::elsewhere;
    if (cadence_.due(iteration_) && ended_ == Status::running) {
      ended_ = watch_.verdict(iteration_, at(multipliers), residuals, tolerance_);
      if (ended_ == Status::stalled && may_rest) ended_ = Status::running;
    }
    cadence_.record(iteration_, residuals.worst() / tolerance_,
                    residuals.feasibility <= tolerance_);
    return residuals;
  }

  template <class Archive>
  void serialize_point(Archive& archive) {
    archive(evaluator_, x_, objective_, constraints_, tolerance_, iteration_, ended_, noisy_,
            overstepped_, cadence_, watch_);
    forward_ = Forward::unknown;
    derived_ = false;
  }

  /// Where the problem's last forward pass was made, since derivatives may rely on it.
  enum class Forward { here, elsewhere, unknown };

  Evaluator<Held> evaluator_;
  Derivatives<Evaluator<Held>, KeepsJacobian> derivatives_;
  Point x_;
  Point spare_;
  Rows constraints_;
  Rows spare_rows_;
  Scalar objective_ = infinite<Scalar>;
  Scalar tolerance_ = 0;
  Count iteration_ = 0;
  Forward forward_ = Forward::unknown;
  Status ended_ = Status::running;
  bool derived_ = false;

 private:
  [[nodiscard]] bool feasible() const {
    for (Index i = 0; i < constraints_.size(); ++i) {
      if (violation(constraints_[i], evaluator_.lower()[i], evaluator_.upper()[i]) > tolerance_)
        return false;
    }
    return true;
  }

  Residuals<Scalar> measure(const Rows& multipliers) {
    const Iterate<Scalar> point = at(multipliers);
    if (forward_ == Forward::here || return_to_x()) {
      if constexpr (!KeepsJacobian) {
        return certifier_.check_products(evaluator_, point, x_, multipliers, spare_, tolerance_);
      } else if (derive()) {
        return certifier_.check(evaluator_, point, derivatives_.gradient, derivatives_.jacobian,
                                spare_, tolerance_);
      }
    }
    return certifier_.check_rows(evaluator_, point);
  }

  /// A problem that draws a new batch on each call can pass the test by luck.
  bool repeats() {
    Scalar objective = 0;
    if (!evaluator_.evaluate(x_, objective, spare_rows_)) return false;
    const auto close = [&](Scalar first, Scalar second) {
      return std::abs(first - second) <= tolerance_ * std::max(Scalar(1), std::abs(first));
    };
    noisy_ |= !close(objective_, objective);
    for (Index i = 0; i < constraints_.size(); ++i)
      noisy_ |= !close(constraints_[i], spare_rows_[i]);
    return !noisy_;
  }

  Certifier<Evaluator<Held>> certifier_;
  Cadence cadence_;
  Watch<Scalar> watch_;
  bool noisy_ = false;
  bool overstepped_ = false;
};

}  // namespace hestenes::detail
