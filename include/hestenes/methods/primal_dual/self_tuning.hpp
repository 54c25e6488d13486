#pragma once

#include "hestenes/dual/concepts.hpp"
#include "hestenes/methods/primal_dual/first_order.hpp"
#include "hestenes/methods/primal_dual/penalty_tuner.hpp"
#include "hestenes/methods/primal_dual/row_norms.hpp"
#include "hestenes/methods/primal_dual/spectral_step.hpp"

namespace hestenes::detail {

/// Row norms come from the Jacobian, unless products can spare a dense one of any number of rows.
template <class P>
inline constexpr bool tunes_by_jacobian =
    HasJacobian<P> &&
    (HasSparseJacobian<P> || fixed_rows<P> != dynamic || !HasLagrangianGradient<P>);

/// Descent-ascent on the augmented Lagrangian with nothing to tune. Each iteration is one projected
/// gradient step of spectral length, shortened if it does not beat the worst of the last ten
/// values. Row i has the penalty cᵢ = ρ/rᵢ, with rᵢ about ‖Jᵢ‖², and the weight wᵢ = Π(yᵢ + cᵢeᵢ).
/// `PenaltyTuner` sets ρ, and says when y ← w.
template <class Held>
class SelfTuningStepper : public FirstOrder<Held, tunes_by_jacobian<Held>> {
  using Base = FirstOrder<Held, tunes_by_jacobian<Held>>;
  using Base::x_, Base::spare_, Base::constraints_, Base::spare_rows_, Base::evaluator_;
  using typename Base::Point;
  using typename Base::Rows;

 public:
  using Scalar = ScalarOf<Held>;

  /// With a Jacobian the stopping test needs no call of the problem, so it runs at every step.
  SelfTuningStepper(Held&& problem, Count check_every)
      : Base(std::forward<Held>(problem),
             check_every == 0 && tunes_by_jacobian<Held> ? 1 : check_every),
        gradient_(x_),
        move_(x_),
        multipliers_(constraints_),
        weights_(constraints_),
        penalties_(constraints_),
        scales_(constraints_),
        norms_(constraints_) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    const Status status = this->begin(from, tolerance, multipliers_);
    weights_ = multipliers_;
    scales_.setZero();
    tuner_ = {};
    step_.reset(0);
    idle_ = 0;
    return status;
  }

  Status step() {
    if (!this->open_step()) return this->ended();
    if constexpr (tunes_by_jacobian<Held>) {
      if (!this->derive()) return this->failure(max_norm(x_));
    }
    size_ = 1 + x_.norm();
    if (!(this->iteration_ == 1 ? open() : adapt())) return this->failed_move();
    return tuner_.exhausted() ? Status::stalled : descend();
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return this->at(weights_); }
  Residuals<Scalar> check() { return this->certify(weights_); }

  [[nodiscard]] std::string_view remark() const {
    return tuner_.exhausted() ? "No penalty lowers the violation: the rows may be infeasible."
                              : Base::remark();
  }

  std::span<const Metric> metrics() {
    metrics_ = {{{"gain", tuner_.penalty()}, {"step", step_.value()}}};
    return metrics_;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    this->serialize_point(archive);
    archive(gradient_, move_, multipliers_, weights_, penalties_, scales_, merits_, tuner_, step_,
            penalty_product_, idle_);
  }

 private:
  using Change = typename PenaltyTuner<Scalar>::Change;

  bool open() {
    spare_rows_.setZero();
    if (!this->weighted_gradient(spare_rows_) || !all_finite(spare_)) return false;
    tuner_.reset(spare_.norm() / size_);
    if (!retarget()) return false;
    tuner_.begin(force(), size_);
    step_.reset(Scalar(0.1) / tuner_.penalty());
    return true;
  }

  bool adapt() {
    if (!this->weighted_gradient(weights_) || !all_finite(spare_)) return false;
    const Scalar moved = move_.squaredNorm();
    Scalar curvature = 0;
    if (moved > 0) {
      const auto change = (spare_ - gradient_).array();
      const Scalar product = (move_.array() * change).sum();
      // Entries that a bound holds have no say in the step.
      step_.learn(moved, product, (move_.array() != 0).select(change, Scalar(0)).square().sum());
      if (std::sqrt(moved) > 1000 * epsilon<Scalar> * size_) {
        curvature = (product - penalty_product_) / moved;
      }
    }
    gradient_ = spare_;
    const Scalar probe = std::min(step_.value(), 1000 * size_ / gradient_.norm());
    const Scalar before = tuner_.penalty();
    const Change change = tuner_.decide(
        {idle_ > 0 || !(probe > 0) ? 0 : propose(probe) / probe, force(), curvature, size_});
    if (change == Change::multipliers) multipliers_ = weights_;
    step_.scale(std::min(Scalar(1), before / tuner_.penalty()));
    return change == Change::none || retarget();
  }

  /// Renews the penalties and what follows from them, and forgets the old function's values.
  bool retarget() {
    if constexpr (tunes_by_jacobian<Held>) {
      squared_row_norms(this->derivatives_.jacobian, norms_);
    } else if (norms_.size() > 0) {
      probe_row_norms(evaluator_, x_, constraints_, this->iteration_ == 1 ? 8 : 3,
                      static_cast<std::uint64_t>(this->iteration_), spare_, spare_rows_, norms_);
      this->forward_ = Base::Forward::elsewhere;
      if (!this->return_to_x()) return false;
    }
    for (Index row = 0; row < norms_.size(); ++row) {
      // Where a gradient vanishes, the distance from the bound still gives the row a scale.
      const Scalar value = constraints_[row];
      const Scalar slope = (value - reading(row).nearest_bound(value)) / size_;
      const Scalar scale = std::max(norms_[row], slope * slope);
      if (scale > 0) scales_[row] = std::max(scale, scales_[row] / 4);
      penalties_[row] =
          std::clamp(tuner_.penalty() / (scales_[row] > 0 ? scales_[row] : 1),
                     std::numeric_limits<Scalar>::min(), std::numeric_limits<Scalar>::max());
    }
    if (!weigh() || !this->weighted_gradient(weights_) || !all_finite(spare_)) return false;
    gradient_ = spare_;
    merits_.setConstant(merit(this->objective_, constraints_));
    return true;
  }

  Status descend() {
    const Scalar here = merit(this->objective_, constraints_);
    const Scalar ceiling = merits_.maxCoeff() + rounding();
    bool outside = false;
    for (int tries = 0; tries < 60; ++tries) {
      const Scalar length = propose(step_.value());
      if (length == 0) break;
      if (!(length <= size_ / 2)) {
        step_.scale(std::isfinite(length) ? Scalar(0.45) * size_ / length : Scalar(1e-8));
        continue;
      }
      Scalar objective = 0;
      outside = !this->try_spare(objective);
      if (this->budget().exhausted()) return this->budget().status();
      const Scalar value = outside ? infinite<Scalar> : merit(objective, spare_rows_);
      const Scalar slope = gradient_.dot(spare_ - x_);
      if (value <= ceiling + Scalar(1e-4) * slope) return accept(objective, value);
      const Scalar parabola = -slope / (2 * (value - here - slope));
      step_.scale(parabola > 0 ? std::clamp(parabola, Scalar(0.1), Scalar(0.5)) : Scalar(0.25));
    }
    // x cannot move, but the multipliers may yet free it.
    move_.setZero();
    step_.reset(1 / tuner_.penalty());
    if (++idle_ < 100 && force() > 0) return Status::running;
    return outside ? Status::evaluation_error : Status::stalled;
  }

  Status accept(Scalar objective, Scalar value) {
    move_ = spare_ - x_;
    this->accept_spare(objective);
    merits_[this->iteration_ % merits_.size()] = value;
    idle_ = 0;
    norms_ = weights_;
    if (!weigh()) return Status::diverged;
    penalty_product_ = (weights_ - norms_).dot(constraints_ - spare_rows_);
    return Status::running;
  }

  /// Writes the projected gradient step to `spare_`, and returns its length.
  Scalar propose(Scalar step) {
    spare_ = x_ - step * gradient_;
    if (!all_finite(spare_)) return infinite<Scalar>;
    evaluator_.set().project(spare_);
    return (spare_ - x_).norm();
  }

  bool weigh() {
    for (Index row = 0; row < weights_.size(); ++row) {
      const Scalar weight = reading(row).ascend(multipliers_[row], penalties_[row]);
      if (!std::isfinite(weight)) return false;
      weights_[row] = weight;
    }
    return true;
  }

  [[nodiscard]] Reading<Scalar> reading(Index row) const {
    return {row, constraints_[row], evaluator_.lower()[row], evaluator_.upper()[row]};
  }

  [[nodiscard]] Scalar merit(Scalar objective, const Rows& values) const {
    for (Index row = 0; row < values.size(); ++row) {
      objective += augmented_term(multipliers_[row], values[row], evaluator_.lower()[row],
                                  evaluator_.upper()[row], penalties_[row]);
    }
    return objective;
  }

  /// Differences in the merit below this mean nothing, and the gradient alone decides.
  [[nodiscard]] Scalar rounding() const {
    const Scalar rows =
        weights_.cwiseAbs().dot(constraints_.cwiseAbs() + size_ * scales_.cwiseSqrt());
    return 10 * epsilon<Scalar> * (std::abs(this->objective_) + rows);
  }

  [[nodiscard]] Scalar force() const {
    return (weights_ - multipliers_).cwiseProduct(scales_.cwiseSqrt()).norm();
  }

  Point gradient_;
  Point move_;
  Rows multipliers_;
  Rows weights_;
  Rows penalties_;
  Rows scales_;
  Rows norms_;  ///< scratch
  Vector<Scalar, 10> merits_ = Vector<Scalar, 10>::Zero();
  PenaltyTuner<Scalar> tuner_;
  SpectralStep<Scalar> step_;
  Scalar penalty_product_ = 0;  ///< Δwᵀ Δc, the penalty's part of sᵀg
  Scalar size_ = 1;
  int idle_ = 0;
  std::array<Metric, 2> metrics_{};
};

}  // namespace hestenes::detail
