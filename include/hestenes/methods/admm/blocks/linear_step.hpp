#pragma once

#include <optional>

#include "hestenes/linalg/penalized_system.hpp"
#include "hestenes/methods/admm/linear_map.hpp"

namespace hestenes::detail {

/// Minimises  ½xᵀPx + qᵀx + ½‖Dx − b‖² + ρ/2‖Mx − t‖²,  and factors anew only when ρ has changed.
/// A slight pull towards the last x keeps the system definite where P, D and M share a null space.
template <Real Scalar>
class LinearStep {
 public:
  /// P is a lower triangle, and D may have no rows.
  LinearStep(SparseMatrix<Scalar> hessian, const SparseJacobian<Scalar>& design,
             const LinearMap<Scalar>& map)
      : hessian_(std::move(hessian)),
        system_(loaded(design, map.to_sparse())),
        weights_(Vector<Scalar>::Ones(design.rows() + map.rows())),
        targets_(weights_),
        own_(hessian_.diagonal().cwiseAbs()),
        coupled_(Vector<Scalar>::Zero(map.cols())),
        shifts_(coupled_),
        definite_(map.scale() != 0) {
    for_each_entry(design, [&](Index, Index j, Scalar value) { own_[j] += value * value; });
    map.visit([&](Index, Index j, Scalar value) { coupled_[j] += value * value; });
  }

  /// `pull` is −q. False unless P is positive semidefinite.
  bool solve(const Vector<Scalar>& pull, const ConstView<Scalar>& observed,
             const ConstView<Scalar>& target, Scalar penalty, Vector<Scalar>& x) {
    if (std::exchange(penalty_, penalty) != penalty) {
      weights_.tail(target.size()).setConstant(penalty);
      if (!definite_) {
        const auto diagonal = (own_ + penalty * coupled_).array();
        shifts_ = (diagonal > 0).select(proximity * diagonal, penalty);
      }
      if (!system_.factor(hessian_, shifts_, weights_)) {
        penalty_ = 0;
        return false;
      }
    }
    targets_.head(observed.size()) = observed;
    targets_.tail(target.size()) = target;
    x = pull + shifts_.cwiseProduct(x);
    system_.solve(x, targets_);
    return all_finite(x);
  }

 private:
  static constexpr Scalar proximity = sizeof(Scalar) < sizeof(double) ? Scalar(1e-4) : Scalar(1e-7);

  PenalizedSystem<Scalar> loaded(const SparseJacobian<Scalar>& top,
                                 const SparseJacobian<Scalar>& bottom) const {
    SparseJacobian<Scalar> rows(top.rows() + bottom.rows(), bottom.cols());
    rows.reserve(top.nonZeros() + bottom.nonZeros());
    for (Index i = 0; i < rows.rows(); ++i) {
      rows.startVec(i);
      for_each_in_row(i < top.rows() ? top : bottom, i < top.rows() ? i : i - top.rows(),
                      [&](Index j, Scalar value) { rows.insertBack(i, j) = value; });
    }
    rows.finalize();
    PenalizedSystem<Scalar> system(hessian_, rows);
    system.load(hessian_, rows);
    return system;
  }

  SparseMatrix<Scalar> hessian_;
  PenalizedSystem<Scalar> system_;
  Vector<Scalar> weights_;
  Vector<Scalar> targets_;
  Vector<Scalar> own_;      ///< the diagonal of P + DᵀD
  Vector<Scalar> coupled_;  ///< the diagonal of MᵀM
  Vector<Scalar> shifts_;
  Scalar penalty_ = 0;
  bool definite_;
};

/// Minimises  ½‖Dx − b‖² + ρ/2‖x − t‖²  for a dense D with few rows, as
/// x = t + Dᵀ(DDᵀ + ρI)⁻¹(b − Dt).
template <Real Scalar>
class WideStep {
 public:
  explicit WideStep(const Matrix<Scalar>& design)
      : gram_(Matrix<Scalar>::Zero(design.rows(), design.rows())), misfit_(design.rows()) {
    add_gram(gram_, design);
    factor_.analyze(design.rows());
  }

  /// x arrives as t.
  bool solve(const LinearMap<Scalar>& design, const Vector<Scalar>& observed, Scalar penalty,
             Vector<Scalar>& x) {
    if (penalty_ != penalty) {
      // Dependent rows leave DDᵀ indefinite by its rounding.
      const Scalar noise = 16 * epsilon<Scalar> * gram_.trace();
      penalty_ = factor_.factor(gram_, std::max(penalty, noise)) ? penalty : 0;
      if (penalty_ == 0) return false;
    }
    misfit_ = observed;
    design.add(-1, x, misfit_);
    factor_.solve(misfit_);
    design.add_transposed(1, misfit_, x);
    return all_finite(x);
  }

 private:
  Matrix<Scalar> gram_;
  DenseFactor<Scalar> factor_;
  Vector<Scalar> misfit_;
  Scalar penalty_ = 0;
};

}  // namespace hestenes::detail
