#pragma once

#include <optional>

#include "hestenes/inner/lbfgs_memory.hpp"
#include "hestenes/linalg/dual_qp.hpp"
#include "hestenes/methods/semi_infinite/working_set/diagonal.hpp"

namespace hestenes::semi_infinite {

/// The damped BFGS estimate H of the inverse Hessian, and the change of variables in which the
/// step's QP asks for a nearest point. The full form keeps a factor H = FFᵀ, and a gradient a
/// becomes Fᵀa. The limited form gives the QP the inner products aᵀHb.
template <Real Scalar>
class InverseHessian {
 public:
  using Columns = Eigen::Ref<const Matrix<Scalar>>;

  /// `pairs` is 0 for the full form.
  InverseHessian(Index variables, Index rows, Index pairs)
      : scratch_(variables), diagonal_(pairs > 0 ? variables : 0) {
    if (pairs == 0) {
      factor_.resize(variables, variables);
      step_.resize(variables);
    } else {
      memory_.emplace(variables, pairs);
      products_.resize(variables, rows);
      gram_.resize(rows, rows);
    }
  }

  [[nodiscard]] bool limited() const { return memory_.has_value(); }
  /// True if the last step showed much less curvature than H had.
  [[nodiscard]] bool growing() const { return growing_; }

  /// Until it is called with 0, H = scale·I, and what was learnt is kept aside.
  void bypass(Scalar scale) { bypass_ = scale; }

  /// The full form's normal for the gradient eⱼ.
  template <Dense Normal>
  void whiten_axis(Index j, Normal&& normal) const {
    normal = factor_.row(j);
    if (bypass_ > 0) normal = std::sqrt(bypass_) * Vector<Scalar>::Unit(normal.size(), j);
  }

  /// H = scale·I
  void reset(Scalar scale) {
    scale_ = scale;
    untaught_ = true;
    growing_ = false;
    bypass_ = 0;
    if (limited()) memory_->reset();
    diagonal_.reset();
    factor_.setZero();
    factor_.diagonal().setConstant(std::sqrt(scale));
  }

  /// Sets the QP's normals for these gradients, and returns their dimension. The limited form
  /// leaves out the variables whose entry of `free` is 0, and needs them zero in the gradients.
  Index whiten(const Columns& gradients, const Vector<Scalar>& free, DualQp<Scalar>& qp) {
    const Index rows = gradients.cols();
    if (!limited()) {
      for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < factor_.cols(); ++j) {
          qp.normals(j, i) = bypass_ > 0 ? std::sqrt(bypass_) * gradients(j, i)
                                         : factor_.col(j).dot(gradients.col(i));
        }
      }
      return factor_.cols();
    }
    for (Index i = 0; i < rows; ++i) {
      auto product = products_.col(i);
      product = gradients.col(i);
      if ((untaught_ && diagonal_.uniform()) || bypass_ > 0) {
        product *= bypass_ > 0 ? bypass_ : scale_;
      } else {
        memory_->apply(product, [&](View<Scalar>& v) { v.array() *= diagonal_.entries().array(); });
      }
      if (free.size() > 0) product.array() *= free.array();
      for (Index k = i; k < rows; ++k) gram_(k, i) = gradients.col(k).dot(product);
    }
    return qp.set_inner_products(gram_.topLeftCorner(rows, rows));
  }

  /// The move in x for the QP's solution, whose target was the negative of its first normal.
  void direction(const DualQp<Scalar>& qp, Index rows, Vector<Scalar>& move) {
    if (!limited()) {
      step_ = qp.point.head(step_.size());
      move.noalias() = factor_ * step_;
      if (bypass_ > 0) move = std::sqrt(bypass_) * step_;
      return;
    }
    move = -products_.col(0);
    for (Index i = 1; i < rows; ++i) {
      if (qp.multipliers[i] != 0) move -= qp.multipliers[i] * products_.col(i);
    }
  }

  /// To be called before `update`, with the entries of held variables still in s and u.
  void learn_units(const Vector<Scalar>& s, const Vector<Scalar>& u, const Vector<Scalar>& pull) {
    if (limited()) diagonal_.learn(s, u, pull);
  }

  /// Learns from the step s = share·direction, along which the Lagrangian's gradient changed from
  /// `pull` by u. Powell's damping keeps H positive definite. `fall` is what the step was predicted
  /// to gain: if the curvature had no part in that, H is not enlarged.
  void update(Scalar share, const Vector<Scalar>& s, Vector<Scalar>& u, const Vector<Scalar>& pull,
              Scalar fall) {
    Scalar modelled = limited() ? -share * s.dot(pull) : share * share * step_.squaredNorm();
    const Scalar seen = s.dot(u);
    growing_ = false;
    if (!(modelled > 0) || !std::isfinite(seen)) return;
    if (seen < damping * modelled && modelled < Scalar(1e-4) * fall) return;
    growing_ = seen < damping * modelled;
    Scalar stretch = 1;
    if (untaught_) {
      // The first curvature sets the scale, and a flat step raises it.
      const bool curved = seen > Scalar(1e-3) * std::max(modelled, s.norm() * u.norm());
      stretch = curved ? s.norm() / u.norm() / scale_ : 1 / damping;
      scale_ *= stretch;
      modelled /= stretch;
      factor_ *= std::sqrt(stretch);
      if (!curved) return;
      untaught_ = false;
    } else if (!limited() && share == 1 && seen < modelled / 2) {
      // The update enlarges H along s alone, which is slow where most directions are flat.
      stretch = std::clamp(modelled / std::abs(seen), Scalar(1), Scalar(4));
      modelled /= stretch;
      factor_ *= std::sqrt(stretch);
    }
    const Scalar mix = seen < damping * modelled ? (1 - damping) * modelled / (modelled - seen) : 1;
    if (limited()) {
      u = mix * u - ((1 - mix) * share / stretch) * pull;
      if (memory_->push(s, u)) diagonal_.rescale(s, u);
      return;
    }
    // With ŝ = F⁻¹s and û = Fᵀu:  F ← F + (Fŝ)(ŝ/√(ŝᵀŝ·ŝᵀû) − û/ŝᵀû)ᵀ
    step_ *= share / std::sqrt(stretch);
    scratch_.noalias() = factor_.transpose() * u;
    scratch_ = mix * scratch_ + (1 - mix) * step_;
    const Scalar bend = step_.dot(scratch_);
    if (!(bend > 0)) return;
    scratch_ = step_ / std::sqrt(modelled) / std::sqrt(bend) - scratch_ / bend;
    u.noalias() = factor_ * step_;
    if (!all_finite(scratch_)) return;
    for (Index j = 0; j < factor_.cols(); ++j) factor_.col(j) += scratch_[j] * u;
  }

 private:
  static constexpr Scalar damping = Scalar(0.2);

  Matrix<Scalar> factor_;
  Vector<Scalar> step_;  ///< the latest direction, as F⁻¹d
  Vector<Scalar> scratch_;
  std::optional<LbfgsMemory<Scalar>> memory_;
  Diagonal<Scalar> diagonal_;
  Matrix<Scalar> products_;
  Matrix<Scalar> gram_;
  Scalar scale_ = 1;
  Scalar bypass_ = 0;
  bool untaught_ = true;  ///< no step has shown curvature
  bool growing_ = false;
};

}  // namespace hestenes::semi_infinite
