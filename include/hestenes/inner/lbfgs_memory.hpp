#pragma once

#include <algorithm>

#include "hestenes/core/require.hpp"

namespace hestenes {

/// The latest pairs of a step s and the gradient's change y, which define the BFGS estimate H of
/// the inverse Hessian. Only the constructor allocates.
template <Real Scalar>
class LbfgsMemory {
 public:
  LbfgsMemory(Index variables, Index pairs) {
    require(pairs >= 1, "L-BFGS memory must be at least 1, but is ", pairs);
    steps_.setZero(variables, pairs);
    changes_.setZero(variables, pairs);
    inverse_curvatures_.setZero(pairs);
    weights_.setZero(pairs);
  }

  void reset() {
    count_ = 0;
    newest_ = 0;
    scale_ = 1;
  }

  /// False, with nothing changed, unless sᵀy is clearly positive.
  bool push(const ConstView<Scalar>& step, const ConstView<Scalar>& change) {
    require_size("the step", step.size(), steps_.rows());
    require_size("the gradient's change", change.size(), steps_.rows());
    const Scalar curvature = step.dot(change);
    const Scalar scale = curvature / change.squaredNorm();
    if (!(curvature > 16 * epsilon<Scalar> * step.cwiseProduct(change).cwiseAbs().sum()) ||
        !std::isnormal(curvature) || !std::isnormal(scale)) {
      return false;
    }
    newest_ = (newest_ + 1) % steps_.cols();
    count_ = std::min(count_ + 1, steps_.cols());
    steps_.col(newest_) = step;
    changes_.col(newest_) = change;
    inverse_curvatures_[newest_] = 1 / curvature;
    scale_ = scale;
    return true;
  }

  /// v ← Hv, starting from scale()·I.
  void apply(View<Scalar> v) {
    apply(v, [this](View<Scalar>& middle) { middle *= scale_; });
  }

  /// v ← Hv by the two-loop recursion, starting from the matrix that `initial(v)` applies.
  template <class Initial>
  void apply(View<Scalar> v, Initial initial) {
    require_size("the vector", v.size(), steps_.rows());
    for (Index age = 0; age < count_; ++age) {
      const Index k = slot(age);
      weights_[k] = inverse_curvatures_[k] * steps_.col(k).dot(v);
      v -= weights_[k] * changes_.col(k);
    }
    initial(v);
    for (Index age = count_ - 1; age >= 0; --age) {
      const Index k = slot(age);
      v += (weights_[k] - inverse_curvatures_[k] * changes_.col(k).dot(v)) * steps_.col(k);
    }
  }

  [[nodiscard]] Index size() const { return count_; }
  /// sᵀy/yᵀy of the newest pair, or 1 without one.
  [[nodiscard]] Scalar scale() const { return scale_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(steps_, changes_, inverse_curvatures_, scale_, count_, newest_);
  }

 private:
  [[nodiscard]] Index slot(Index age) const {
    return newest_ - age + (age > newest_ ? steps_.cols() : 0);
  }

  Matrix<Scalar> steps_;
  Matrix<Scalar> changes_;
  Vector<Scalar> inverse_curvatures_;
  Vector<Scalar> weights_;
  Scalar scale_ = 1;
  Index count_ = 0;
  Index newest_ = 0;
};

}  // namespace hestenes
