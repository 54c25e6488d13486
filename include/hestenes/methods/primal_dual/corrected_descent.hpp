#pragma once

#include "hestenes/dual/concepts.hpp"
#include "hestenes/methods/primal_dual/first_order.hpp"
#include "hestenes/primal/projected.hpp"
#include "hestenes/primal/sweep.hpp"

namespace hestenes::detail {

/// The stepper of an optimizer with a `MoveCorrector`: the optimizer proposes a move from ∇f alone,
/// and x ← Π(x + move − S·Jᵀy), with the correction and the projection both in its metric S.
///
/// Multipliers that ignored the projection would leave the wrong points fixed. So the corrector is
/// shown the projected move under the last y, and asked again until the projection keeps its
/// answer. That is coordinate ascent on the dual. On a box, entries held at a bound get a small
/// metric, which turns it into Newton's method; their `give` returns to 1 while the held entries
/// change.
template <class Held, class Optimizer, class Corrector>
class CorrectedDescent : public FirstOrder<Held, true> {
  using Base = FirstOrder<Held, true>;
  using typename Base::Point;
  using typename Base::Rows;

 public:
  using Scalar = ScalarOf<Held>;

  CorrectedDescent(Held&& problem, const Optimizer& optimizer, const Corrector& corrector,
                   Count check_every)
      : Base(std::forward<Held>(problem), check_every),
        optimizer_(optimizer.template prepare<Scalar>(this->x_.size())),
        corrector_(corrector.template prepare<Scalar>(this->derivatives_.jacobian)),
        multipliers_(this->constraints_),
        move_(decltype(move_)::Zero(whole_space ? 0 : this->x_.size())),
        metric_(this->x_),
        correction_(this->x_),
        shown_move_(decltype(move_)::Zero(whole_space ? 0 : this->x_.size())),
        shown_metric_(shown_move_.size()) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    optimizer_.reset();
    corrector_.reset();
    give_ = 1;
    return this->begin(from, tolerance, multipliers_);
  }

  Status step() {
    if (!this->open_step()) return this->ended();
    if (!this->derive_into(move())) return this->failure(max_norm(this->x_));
    if (!propose() || !settle()) [[unlikely]] {
      optimizer_.reset();
      return this->failed_move();
    }
    if constexpr (fused && !HasSparseJacobian<Held> && fixed_rows<Held> != 0) {
      if (single_row()) {
        absorb(optimizer_, multipliers_[0] * this->derivatives_.jacobian.row(0).transpose());
        return this->move_to_spare();
      }
    }
    absorb(optimizer_, correction_);
    return this->move_to_spare();
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return this->at(multipliers_); }
  Residuals<Scalar> check() { return this->certify(multipliers_); }

  std::span<const Metric> metrics() {
    metrics_ = {{{"step", rate_of(optimizer_)}}};
    return metrics_;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    this->serialize_point(archive);
    archive(optimizer_, corrector_, multipliers_, give_);
  }

 private:
  using S = SetOf<Held>;
  using Running = RunningOf<Optimizer, Scalar>;
  using Projection = Projector<Scalar, Running, S>;
  static constexpr bool whole_space = std::same_as<S, Everywhere>;
  static constexpr int most_passes = 8;

  static constexpr bool fused =
      requires(Running& optimizer, Point& x) { optimizer.move_over(x, x, x); };

  /// Without a set there is one pass, and the next point can overwrite the move.
  auto& move() {
    if constexpr (whole_space) {
      return this->spare_;
    } else {
      return move_;
    }
  }

  /// One dense row is its own Jᵀy, up to a factor, which spares two passes.
  [[nodiscard]] bool single_row() const {
    return fused && whole_space && !HasSparseJacobian<Held> && multipliers_.size() == 1;
  }

  /// Turns the gradient in `move()` into the optimizer's move.
  bool propose() {
    if constexpr (fused) {
      if (!optimizer_.move_over(this->x_, move(), metric_)) return false;
    } else {
      if (!all_finite(move())) return false;
      correction_ = this->x_;
      optimizer_.step(correction_, move());
      move() = correction_ - this->x_;
      if (!all_finite(move())) return false;
    }
    if constexpr (HasUniformMetric<Running>) {
      if (metric_[0] != static_cast<Scalar>(optimizer_.metric())) fill_metric(optimizer_, metric_);
    } else if constexpr (!fused) {
      fill_metric(optimizer_, metric_);
    }
    if constexpr (Projection::mapped) {
      // The set knows only the Euclidean metric, so the direction is followed in that.
      const Scalar least = metric_.minCoeff();
      move().array() *= least / metric_.array();
      metric_.setConstant(least);
    }
    return true;
  }

  /// Finds the multipliers, and leaves the next point in `spare_`.
  bool settle() {
    Rows& trial = this->spare_rows_;
    if constexpr (whole_space) {
      if (!correct(move(), metric_, trial) || !land(trial)) return false;
      multipliers_ = trial;
    } else {
      if (!land(multipliers_)) return false;
      for (int pass = 0; pass < most_passes; ++pass) {
        show();
        if (!correct(shown_move_, shown_metric_, trial) || !land(trial)) return false;
        const bool kept = projection_keeps_answer();
        const bool changed = !kept && held_entries_changed();
        if (changed && give_ < 1) {
          give_ = std::min(Scalar(1), 100 * give_);
          if (!land(multipliers_)) return false;
          continue;
        }
        multipliers_ = trial;
        if (BoxLike<S> && !changed) give_ = std::max(give_ / 10, 1000 * epsilon<Scalar>);
        if (kept) break;
      }
    }
    return true;
  }

  bool correct(const ConstView<Scalar>& proposed, const ConstView<Scalar>& metric, Rows& trial) {
    trial = multipliers_;
    [[maybe_unused]] const Proposal<Scalar, JacobianOf<Held>> proposal{
        this->derivatives_.jacobian, this->constraints_, this->evaluator_.lower(),
        this->evaluator_.upper(),    proposed,           metric};
    if constexpr (fixed_rows<Held> != 0) {
      if (!corrector_.correct(proposal, trial)) return false;
    }
    return all_finite(trial);
  }

  /// Writes Jᵀy to `correction_`, and the point that it leads to to `spare_`.
  bool land(const Rows& multipliers) {
    const Scalar* correction = correction_.data();
    Scalar factor = -1;
    if (!single_row()) {
      correction_.setZero();
      add_weighted_rows(this->derivatives_.jacobian, multipliers, correction_);
    } else if constexpr (!HasSparseJacobian<Held>) {
      correction = this->derivatives_.jacobian.data();
      factor = -multipliers.data()[0];
    }
    if constexpr (HasUniformMetric<Running>) factor *= metric_[0];
    const auto entries = [correction, factor, x = this->x_.data(), moves = move().data(),
                          metric = metric_.data(), out = this->spare_.data()](auto lanes, Index j) {
      auto pull = lanes.load(correction + j);
      if (!HasUniformMetric<Running>) pull = pull * lanes.load(metric + j);
      const auto next = lanes.load(x + j) + pull.times_plus(factor, lanes.load(moves + j));
      next.store(out + j);
      return next;
    };
    if (!sweep<Scalar>(move().size(), entries)) return false;
    if constexpr (Projection::weighted) {
      weights_ = metric_.cwiseInverse();
      this->evaluator_.set().project(this->spare_, weights_);
    } else {
      this->evaluator_.set().project(this->spare_);
    }
    return BoxLike<S> || all_finite(this->spare_);
  }

  [[nodiscard]] bool held(const S& set, Index entry) const {
    if constexpr (BoxLike<S>) {
      return this->spare_[entry] == static_cast<Scalar>(set.lower(entry)) ||
             this->spare_[entry] == static_cast<Scalar>(set.upper(entry));
    } else {
      return false;
    }
  }

  void show() {
    const S& set = this->evaluator_.set();
    for (Index j = 0; j < metric_.size(); ++j) {
      shown_metric_[j] = held(set, j) ? give_ * metric_[j] : metric_[j];
    }
    shown_move_ = this->spare_ - this->x_ + shown_metric_.cwiseProduct(correction_);
  }

  bool held_entries_changed() {
    const S& set = this->evaluator_.set();
    for (Index j = 0; j < metric_.size(); ++j) {
      if (give_ < 1 && held(set, j) != (shown_metric_[j] < metric_[j])) return true;
    }
    return false;
  }

  [[nodiscard]] bool projection_keeps_answer() const {
    const auto made = this->spare_ - this->x_;
    return max_norm(made - shown_move_ + shown_metric_.cwiseProduct(correction_)) <=
           max_norm(made) / 100 + 4 * epsilon<Scalar> * max_norm(this->x_);
  }

  Running optimizer_;
  decltype(std::declval<const Corrector&>().template prepare<Scalar>(
      std::declval<const JacobianOf<Held>&>())) corrector_;
  Rows multipliers_;
  std::conditional_t<whole_space, Vector<Scalar>, Point> move_;
  Point metric_;
  Point correction_;
  Vector<Scalar> shown_move_;
  Vector<Scalar> shown_metric_;
  Vector<Scalar> weights_ = Vector<Scalar>::Zero(Projection::weighted ? this->x_.size() : 0);
  Scalar give_ = 1;
  std::array<Metric, 1> metrics_{};
};

}  // namespace hestenes::detail
