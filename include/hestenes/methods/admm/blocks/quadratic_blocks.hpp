#pragma once

#include "hestenes/core/budget.hpp"
#include "hestenes/methods/admm/blocks/linear_step.hpp"
#include "hestenes/methods/admm/quadratics.hpp"

namespace hestenes::detail {

/// A `Quadratic`. Only a new P or a new map sets its factorisation up again.
template <Real Scalar>
class QuadraticBlock {
 public:
  QuadraticBlock(const Quadratic<Scalar>& function, const LinearMap<Scalar>& map)
      : function_(&function), map_(map) {
    start(map);
  }

  void start(const LinearMap<Scalar>& map) {
    pull_ = -function_->linear();
    if (lower_ == function_->lower() && map_ == map) return;
    step_.emplace(*function_->lower(), SparseJacobian<Scalar>(0, map.cols()), map);
    lower_ = function_->lower();
    map_ = map;
    curvature_ = lower_->diagonal().cwiseAbs().sum() / map.squared_norm();
  }

  [[nodiscard]] double curvature() const { return curvature_; }
  static void confine(View<Scalar> /*x*/) {}

  bool minimize(const ConstView<Scalar>& target, Scalar penalty, Vector<Scalar>& x,
                Budget& /*budget*/) {
    return step_->solve(pull_, pull_.head(0), target, penalty, x);
  }

  Scalar value(const Vector<Scalar>& x, Budget& /*budget*/) const {
    return half_quadratic_form(*lower_, x) - pull_.dot(x);
  }

  void forward_backward(const Vector<Scalar>& x, Scalar step, Vector<Scalar>& moved,
                        Budget& /*budget*/) const {
    moved += step * pull_;
    for_each_entry(*lower_, [&](Index i, Index j, Scalar value) {
      moved[i] -= step * value * x[j];
      if (i != j) moved[j] -= step * value * x[i];
    });
  }

 private:
  const Quadratic<Scalar>* function_;
  std::shared_ptr<const SparseMatrix<Scalar>> lower_;
  LinearMap<Scalar> map_;
  std::optional<LinearStep<Scalar>> step_;
  Vector<Scalar> pull_;
  double curvature_ = 0;
};

/// A `LeastSquares`. A dense D enters through the smaller of DDᵀ and DᵀD, where it can.
template <Real Scalar>
class LeastSquaresBlock {
 public:
  LeastSquaresBlock(const LeastSquares<Scalar>& function, const LinearMap<Scalar>& map)
      : function_(&function), design_(function.design()), map_(map) {
    set_up();
  }

  void start(const LinearMap<Scalar>& map) {
    if (design_ != function_->design() || map_ != map) {
      design_ = function_->design();
      map_ = map;
      set_up();
    }
    pull_.setZero();
    measured_ = false;
    if (normal_) design_.add_transposed(1, function_->target(), pull_);
  }

  [[nodiscard]] double curvature() const { return curvature_; }
  static void confine(View<Scalar> /*x*/) {}

  bool minimize(const ConstView<Scalar>& target, Scalar penalty, Vector<Scalar>& x,
                Budget& /*budget*/) {
    const Vector<Scalar>& observed = function_->target();
    if (step_)
      return step_->solve(pull_, observed.head(normal_ ? 0 : observed.size()), target, penalty, x);
    x = target * (1 / map_.scale());
    return wide_->solve(design_, observed, penalty * map_.scale() * map_.scale(), x);
  }

  Scalar value(const Vector<Scalar>& x, Budget& /*budget*/) {
    if (!measured_ || x != measured_at_) {
      misfit_ = function_->target();
      design_.add(-1, x, misfit_);
      measured_at_ = x;
      measured_ = true;
    }
    return misfit_.squaredNorm() / 2;
  }

  void forward_backward(const Vector<Scalar>& x, Scalar step, Vector<Scalar>& moved,
                        Budget& budget) {
    value(x, budget);
    design_.add_transposed(step, misfit_, moved);
  }

 private:
  void set_up() {
    const Index size = design_.cols();
    const Matrix<Scalar>* dense = design_.dense();
    step_.reset();
    normal_ = dense != nullptr && design_.rows() >= size;
    if (normal_) {
      Matrix<Scalar> gram = Matrix<Scalar>::Zero(size, size);
      add_gram(gram, dense->transpose());
      step_.emplace(gather<SparseMatrix<Scalar>>(gram, false, std::greater_equal<>()),
                    SparseJacobian<Scalar>(0, size), map_);
    } else if (dense != nullptr && map_.scale() != 0) {
      wide_.emplace(*dense);
    } else {
      step_.emplace(SparseMatrix<Scalar>(size, size), design_.to_sparse(), map_);
    }
    pull_.setZero(size);
    measured_at_.resize(size);
    misfit_.resize(design_.rows());
    curvature_ = design_.squared_norm() / map_.squared_norm();
  }

  const LeastSquares<Scalar>* function_;
  LinearMap<Scalar> design_;
  LinearMap<Scalar> map_;
  std::optional<LinearStep<Scalar>> step_;
  std::optional<WideStep<Scalar>> wide_;
  Vector<Scalar> pull_;    ///< Dᵀb, for the normal equations
  Vector<Scalar> misfit_;  ///< b − Dx at `measured_at_`
  Vector<Scalar> measured_at_;
  double curvature_ = 0;
  bool normal_ = false;
  bool measured_ = false;
};

}  // namespace hestenes::detail
