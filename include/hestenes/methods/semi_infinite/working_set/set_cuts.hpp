#pragma once

#include "hestenes/methods/semi_infinite/run/model.hpp"

namespace hestenes::semi_infinite {

/// A simple set that is no box, as supporting half-spaces νᵀx ≤ offset found by its projection.
template <Real Scalar>
class SetCuts {
 public:
  SetCuts(Model<Scalar>& model, Index capacity)
      : normals(model.variables(), capacity),
        offsets(capacity),
        multipliers(capacity),
        model_(&model),
        outside_(capacity > 0 ? model.variables() : 0),
        nearest_(outside_.size()),
        tangent_(outside_.size()) {}

  Matrix<Scalar> normals;
  Vector<Scalar> offsets;
  Vector<Scalar> multipliers;

  [[nodiscard]] Index size() const { return size_; }

  void clear() {
    size_ = 0;
    touching_ = false;
  }

  /// Cuts `target` off if it lies farther than `margin` outside the set.
  template <Dense Target>
  bool cut_off(const Target& target, Scalar margin, Scalar length) {
    if (offsets.size() == 0) return false;
    outside_ = target;
    if (!separate(margin, length)) return false;
    if (size_ == offsets.size()) keep_active();
    if (size_ == offsets.size()) return false;
    add();
    return true;
  }

  /// At a new x, where the Lagrangian's gradient without the set is `pull`: keeps the cuts with a
  /// multiplier and adds the tangent against the pull. The turn of that tangent is the set's
  /// curvature, and is added to the gradient's `change`.
  void advance(const Vector<Scalar>& x, const Vector<Scalar>& pull, Scalar length,
               Vector<Scalar>& change) {
    if (offsets.size() == 0) return;
    const Scalar force = multipliers.head(size_).sum();
    keep_active();
    const bool touched = std::exchange(touching_, false);
    if (size_ == offsets.size() || pull.norm() == 0) return;
    outside_ = x - Scalar(1e-4) * length * pull.normalized();
    touching_ = separate(0, length);
    if (!touching_) return;
    if (touched && outside_.dot(tangent_) > Scalar(0.5)) change += force * (outside_ - tangent_);
    tangent_ = outside_;
    add();
  }

 private:
  /// Turns `outside_` into the unit normal at `nearest_`. The normal of a near point is mostly
  /// rounding error, so it is taken again from farther out.
  bool separate(Scalar margin, Scalar length) {
    if (!find_normal(std::max(margin, 16 * epsilon<Scalar> * length))) return false;
    outside_ = nearest_ + length * outside_;
    return find_normal(length / 1024);
  }

  bool find_normal(Scalar least_distance) {
    nearest_ = outside_;
    model_->project(nearest_);
    outside_ -= nearest_;
    if (!(outside_.norm() > least_distance)) return false;
    outside_.normalize();
    return true;
  }

  void add() {
    normals.col(size_) = outside_;
    offsets[size_] = outside_.dot(nearest_);
    multipliers[size_++] = 0;
  }

  void keep_active() {
    Index kept = 0;
    for (Index i = 0; i < size_; ++i) {
      if (multipliers[i] == 0) continue;
      normals.col(kept) = normals.col(i);
      offsets[kept] = offsets[i];
      multipliers[kept++] = multipliers[i];
    }
    size_ = kept;
  }

  Model<Scalar>* model_;
  Vector<Scalar> outside_;
  Vector<Scalar> nearest_;
  Vector<Scalar> tangent_;
  Index size_ = 0;
  bool touching_ = false;  ///< `tangent_` belongs to the last x
};

}  // namespace hestenes::semi_infinite
