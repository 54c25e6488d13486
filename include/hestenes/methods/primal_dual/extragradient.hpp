#pragma once

#include "hestenes/dual/concepts.hpp"
#include "hestenes/methods/primal_dual/first_order.hpp"
#include "hestenes/methods/primal_dual/primal_move.hpp"

namespace hestenes {

struct ExtragradientOptions {
  double dual_step = 0.01;
  Count check_every = 0;  ///< as in `PrimalDualOptions`
};

namespace detail {

template <class Held, class Optimizer>
class ExtragradientStepper : public FirstOrder<Held> {
 public:
  using Scalar = ScalarOf<Held>;

  ExtragradientStepper(Held&& problem, const Optimizer& optimizer, ExtragradientOptions options)
      : FirstOrder<Held>(std::forward<Held>(problem), options.check_every),
        move_(optimizer, this->x_.size()),
        dual_step_(static_cast<Scalar>(options.dual_step)),
        anchor_(this->x_),
        multipliers_(this->constraints_),
        ahead_(this->constraints_) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    move_.optimizer().reset();
    return this->begin(from, tolerance, multipliers_);
  }

  Status step() {
    if (!this->open_step()) return this->ended();
    anchor_ = this->x_;
    if (!ascend(ahead_)) return Status::diverged;
    if (const Status status = descend(multipliers_); status != Status::running) return status;
    if (!ascend(this->spare_rows_)) return Status::diverged;
    multipliers_ = this->spare_rows_;
    return descend(ahead_);
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return this->at(multipliers_); }
  Residuals<Scalar> check() { return this->certify(multipliers_); }

  std::span<const Metric> metrics() {
    metrics_ = {{{"step", rate_of(move_.optimizer())}, {"dual step", dual_step_}}};
    return metrics_;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    this->serialize_point(archive);
    archive(move_.optimizer(), multipliers_);
  }

 private:
  bool ascend(RowsOf<Held>& out) {
    for (Index row = 0; row < out.size(); ++row) {
      const Reading<Scalar> reading{row, this->constraints_[row], this->evaluator_.lower()[row],
                                    this->evaluator_.upper()[row]};
      out[row] = reading.ascend(multipliers_[row], dual_step_);
    }
    return all_finite(out);
  }

  /// From the anchor, along the gradient at the current point.
  Status descend(const RowsOf<Held>& weights) {
    if (!this->weighted_gradient(weights)) return this->failure(max_norm(this->x_));
    if (!move_(this->evaluator_.set(), anchor_, this->spare_)) return this->failed_move();
    return this->move_to_spare();
  }

  PrimalMove<Held, Optimizer> move_;
  Scalar dual_step_;
  PointOf<Held> anchor_;
  RowsOf<Held> multipliers_;
  RowsOf<Held> ahead_;
  std::array<Metric, 2> metrics_{};
};

}  // namespace detail

/// Korpelevich's method, a baseline with two evaluations an iteration. With D = ∇f + Jᵀy:
///   x̃ = P(x, D(x, y)),  ỹ = Π(y + ηe(x)),  then  x ← P(x, D(x̃, ỹ)),  y ← Π(y + ηe(x̃)).
/// The optimizer's memory and schedule advance in both halves.
template <class Optimizer>
class Extragradient {
 public:
  explicit Extragradient(Optimizer optimizer, ExtragradientOptions options = {})
      : optimizer_(std::move(optimizer)), options_(options) {
    require_positive("Extragradient dual_step", options.dual_step);
    require(options.check_every >= 0, "check_every must be at least 0");
  }

  template <Problem Held>
    requires PrimalOptimizer<Optimizer, ScalarOf<Held>>
  [[nodiscard]] auto stepper(Held&& problem) const {
    return detail::ExtragradientStepper<Held, Optimizer>(std::forward<Held>(problem), optimizer_,
                                                         options_);
  }

 private:
  Optimizer optimizer_;
  ExtragradientOptions options_;
};

}  // namespace hestenes
