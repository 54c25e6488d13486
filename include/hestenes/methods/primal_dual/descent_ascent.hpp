#pragma once

#include "hestenes/dual/dual_state.hpp"
#include "hestenes/methods/primal_dual/first_order.hpp"
#include "hestenes/methods/primal_dual/primal_move.hpp"

namespace hestenes::detail {

/// The stepper of an optimizer with a dual updater:  w = update(c(x)),  x ← P(x, ∇f + Jᵀw).
/// A point is reported with the weights of the step that led to it.
template <class Held, class Optimizer, class Updater>
class DescentAscent : public FirstOrder<Held> {
 public:
  using Scalar = ScalarOf<Held>;

  DescentAscent(Held&& problem, const Optimizer& optimizer, const Updater& updater,
                Count check_every)
      : FirstOrder<Held>(std::forward<Held>(problem), check_every),
        move_(optimizer, this->evaluator_.variables()),
        dual_(updater, this->evaluator_.rows()) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    const Status status = this->begin(from, tolerance, this->spare_rows_);
    move_.optimizer().reset();
    dual_.reset(this->evaluator_.lower(), this->evaluator_.upper(), this->spare_rows_);
    return status;
  }

  Status step() {
    if (!this->open_step()) return this->ended();
    if (!this->weighted_gradient(dual_.update_unchecked(this->constraints_))) {
      return this->failure(max_norm(this->x_));
    }
    if (!move_(this->evaluator_.set(), this->x_, this->spare_)) return this->failed_move();
    return this->move_to_spare();
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return this->at(dual_.weights()); }

  Residuals<Scalar> check() {
    return this->certify(dual_.weights(), dual_.slack() > this->tolerance_);
  }

  std::span<const Metric> metrics() {
    metrics_ = {{{"gain", dual_.gain()},
                 {"step", rate_of(move_.optimizer())},
                 {"dual step", dual_.rate()}}};
    return metrics_;
  }

  /// Restart a multiplier here, or read the stored ones.
  [[nodiscard]] auto& dual() { return dual_; }
  [[nodiscard]] auto& optimizer() { return move_.optimizer(); }

  template <class Archive>
  void serialize(Archive& archive) {
    this->serialize_point(archive);
    archive(move_.optimizer(), dual_);
  }

 protected:
  PrimalMove<Held, Optimizer> move_;
  DualState<Scalar, Updater, fixed_rows<Held>> dual_;

 private:
  std::array<Metric, 3> metrics_{};
};

}  // namespace hestenes::detail
