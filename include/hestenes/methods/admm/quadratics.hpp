#pragma once

#include "hestenes/methods/admm/linear_map.hpp"

// The functions whose ADMM step is a linear solve, with a factorisation that is kept between steps
// and between solves.

namespace hestenes {

/// ½xᵀPx + qᵀx, with P positive semidefinite: dense or sparse, whole or one triangle.
template <Real S = double>
class Quadratic {
 public:
  using Scalar = S;

  template <AnyMatrix Hessian>
  Quadratic(const Hessian& quadratic, const ConstView<Scalar>& linear)
      : lower_(
            std::make_shared<const SparseMatrix<Scalar>>(lower_triangle<Scalar>("P", quadratic))),
        linear_(quadratic.rows()) {
    update_linear(linear);
  }

  void update_linear(const ConstView<Scalar>& linear) {
    require_size("q", linear.size(), dimension());
    require_finite("q", linear);
    linear_ = linear;
  }

  [[nodiscard]] Index dimension() const { return linear_.size(); }
  [[nodiscard]] const std::shared_ptr<const SparseMatrix<Scalar>>& lower() const { return lower_; }
  [[nodiscard]] const Vector<Scalar>& linear() const { return linear_; }

 private:
  std::shared_ptr<const SparseMatrix<Scalar>> lower_;
  Vector<Scalar> linear_;
};

template <AnyMatrix Hessian, class Linear>
Quadratic(const Hessian&, const Linear&) -> Quadratic<typename Hessian::Scalar>;

/// ½‖Dx − b‖², with D dense, sparse or an `Identity`.
template <Real S = double>
class LeastSquares {
 public:
  using Scalar = S;

  template <LinearOperator Design>
  LeastSquares(const Design& design, const ConstView<Scalar>& target)
      : design_("D", design), target_(design_.rows()) {
    update_target(target);
  }

  void update_target(const ConstView<Scalar>& target) {
    require_size("b", target.size(), target_.size());
    require_finite("b", target);
    target_ = target;
  }

  [[nodiscard]] Index dimension() const { return design_.cols(); }
  [[nodiscard]] const LinearMap<Scalar>& design() const { return design_; }
  [[nodiscard]] const Vector<Scalar>& target() const { return target_; }

 private:
  LinearMap<Scalar> design_;
  Vector<Scalar> target_;
};

template <LinearOperator Design, Dense Target>
LeastSquares(const Design&, const Target&) -> LeastSquares<typename Target::Scalar>;

}  // namespace hestenes
