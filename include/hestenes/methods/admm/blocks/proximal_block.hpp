#pragma once

#include "hestenes/core/budget.hpp"
#include "hestenes/methods/admm/linear_map.hpp"
#include "hestenes/sets/proximal.hpp"

namespace hestenes::detail {

/// An iterative block is solved until its residual has fallen by this factor. Each solve begins at
/// the last one's answer, so the errors fall as fast as ADMM's steps do.
inline constexpr double inner_reduction = 1e-2;
inline constexpr int most_inner_steps = 200;

/// A proximal map or a set. Behind an identity its step is one call. Behind a matrix it is a run of
/// accelerated proximal gradient steps, restarted when they turn uphill.
template <class F, Real Scalar>
class ProximalBlock {
 public:
  ProximalBlock(F& function, const LinearMap<Scalar>& map) : function_(&function), map_(map) {
    start(map);
  }

  void start(const LinearMap<Scalar>& map) {
    map_ = map;
    steepness_ = static_cast<Scalar>(map.squared_norm() / static_cast<double>(map.cols()));
    if (steepness_ == 0) steepness_ = 1;
    work_.resize(map.cols());
    if (map.scale() != 0) return;
    ahead_.resize(map.cols());
    move_.resize(map.cols());
    rows_.resize(map.rows());
  }

  static double curvature() { return 0; }

  /// A step this short only moves x into the function's domain.
  void confine(View<Scalar> x) {
    apply_prox<Scalar>(*function_, x, std::sqrt(std::numeric_limits<Scalar>::min()));
  }

  bool minimize(const ConstView<Scalar>& target, Scalar penalty, Vector<Scalar>& x,
                Budget& budget) {
    if (const Scalar scale = map_.scale(); scale != 0) {
      x = target * (1 / scale);
      apply_prox<Scalar>(*function_, x, 1 / (penalty * scale * scale));
      return all_finite(x);
    }
    ahead_ = x;
    Scalar first_move = 0;
    Scalar age = 0;
    for (int k = 0; k < most_inner_steps && !budget.out_of_time(); ++k) {
      if (!descend(target, penalty)) return false;
      const Scalar move = move_.norm();
      if (k == 0) first_move = move;
      age = move_.dot(work_ - x) < 0 ? 0 : age + 1;
      ahead_ = work_ + age / (age + 3) * (work_ - x);
      x = work_;
      if (move <= inner_reduction / 10 * first_move + 4 * epsilon<Scalar> * x.norm()) break;
    }
    return true;
  }

  Scalar value(const Vector<Scalar>& x, Budget& /*budget*/) {
    work_ = x;
    return proximal_value<Scalar>(*function_, work_);
  }

  void forward_backward(const Vector<Scalar>& /*x*/, Scalar step, Vector<Scalar>& moved,
                        Budget& /*budget*/) {
    apply_prox<Scalar>(*function_, moved, step);
  }

 private:
  /// One step from `ahead_` into `work_`, shortened until the quadratic bound holds.
  bool descend(const ConstView<Scalar>& target, Scalar penalty) {
    for (;; steepness_ *= Scalar(1.5)) {
      rows_ = target;
      map_.add(-1, ahead_, rows_);
      work_ = ahead_;
      map_.add_transposed(1 / steepness_, rows_, work_);
      apply_prox<Scalar>(*function_, work_, 1 / (penalty * steepness_));
      if (!all_finite(work_) || !std::isfinite(steepness_)) return false;
      move_ = work_ - ahead_;
      rows_.setZero();
      map_.add(1, move_, rows_);
      if (rows_.squaredNorm() <= Scalar(1.01) * steepness_ * move_.squaredNorm()) return true;
    }
  }

  F* function_;
  LinearMap<Scalar> map_;
  Scalar steepness_ = 1;  ///< an estimate of ‖M‖²
  Vector<Scalar> work_;
  Vector<Scalar> ahead_;
  Vector<Scalar> move_;
  Vector<Scalar> rows_;
};

}  // namespace hestenes::detail
