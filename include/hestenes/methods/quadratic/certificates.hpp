#pragma once

#include "hestenes/core/result.hpp"
#include "hestenes/methods/quadratic/equilibration.hpp"

namespace hestenes {

/// Each certificate has a largest entry of 1 under its status, and is zero otherwise.
template <Real Scalar>
struct QuadraticResult : Result<Scalar> {
  /// `infeasible`: y with Aᵀy = 0 and uᵀmax(y, 0) + lᵀmin(y, 0) < 0.
  Vector<Scalar> infeasibility_certificate;
  /// `unbounded`: d with Pd = 0 and qᵀd < 0, along which a feasible point stays feasible.
  Vector<Scalar> unbounded_direction;
};

namespace detail {

/// Tests candidates for the two certificates, in equilibrated units, and keeps those that hold.
template <Real Scalar>
class Certificates {
 public:
  Certificates(Index variables, Index rows)
      : farkas(Vector<Scalar>::Zero(rows)),
        ray(Vector<Scalar>::Zero(variables)),
        work_(variables),
        spare_farkas_(rows),
        spare_ray_(variables) {}

  Vector<Scalar> farkas;  ///< the candidate y
  Vector<Scalar> ray;     ///< the candidate d

  void forget() { infeasible_ = endless_ = false; }
  [[nodiscard]] bool has_ray() const { return endless_; }

  /// Any feasible point p has (Aᵀy)ᵀp ≤ support < 0, so it would be 10⁴ times as large as x.
  bool proves_infeasible(const QuadraticProgram<Scalar>& program,
                         const Equilibration<Scalar>& scales, const Vector<Scalar>& x) {
    Scalar support = 0;
    Scalar terms = 0;
    for (Index i = 0; i < farkas.size(); ++i) {
      const Scalar bound = farkas[i] > 0 ? program.upper()[i] : program.lower()[i];
      if (std::isinf(bound)) {
        farkas[i] = 0;
      } else {
        support += farkas[i] * bound;
        terms += std::abs(farkas[i] * bound);
      }
    }
    if (!(support < -100 * epsilon<Scalar> * terms)) return false;
    work_.noalias() = program.matrix().transpose() * farkas;
    const Scalar leak = max_norm(work_.cwiseProduct(scales.columns));
    const Scalar size = std::max(Scalar(1), x.cwiseQuotient(scales.columns).cwiseAbs().sum());
    return infeasible_ = leak <= 100 * accuracy * max_norm(farkas.cwiseQuotient(scales.rows)) &&
                         leak * size <= (single ? Scalar(1e-2) : Scalar(1e-4)) * -support;
  }

  bool proves_descent_without_end(const QuadraticProgram<Scalar>& program,
                                  const Equilibration<Scalar>& scales) {
    const Scalar slack = accuracy * max_norm(ray.cwiseQuotient(scales.columns));
    const Scalar slope = program.linear().dot(ray);
    if (!(slope < -100 * slack * max_norm(program.linear().cwiseProduct(scales.columns)))) {
      return false;
    }
    for (Index i = 0; i < program.rows(); ++i) {
      const Scalar change = scales.rows[i] * program.matrix().row(i).dot(ray);
      const Scalar bound = change > 0 ? program.upper()[i] : program.lower()[i];
      if (std::abs(change) > slack && std::isfinite(bound)) return false;
    }
    work_.noalias() = program.quadratic().template selfadjointView<Eigen::Lower>() * ray;
    return endless_ = (work_.cwiseProduct(scales.columns).array().abs() <=
                       slack * scales.curvatures.array())
                          .all();
  }

  void report(QuadraticResult<Scalar>& result) {
    if (result.unbounded_direction.size() == 0) {
      result.infeasibility_certificate.swap(spare_farkas_);
      result.unbounded_direction.swap(spare_ray_);
    }
    result.infeasibility_certificate.setZero(farkas.size());
    result.unbounded_direction.setZero(ray.size());
    if (result.status == Status::infeasible && infeasible_) {
      result.infeasibility_certificate = farkas / max_norm(farkas);
    }
    if (result.status == Status::unbounded && endless_)
      result.unbounded_direction = ray / max_norm(ray);
  }

 private:
  static constexpr bool single = sizeof(Scalar) < sizeof(double);
  static constexpr Scalar accuracy = single ? Scalar(1e-6) : Scalar(1e-9);

  Vector<Scalar> work_;
  Vector<Scalar> spare_farkas_;  ///< the storage that the first result receives
  Vector<Scalar> spare_ray_;
  bool infeasible_ = false;
  bool endless_ = false;
};

}  // namespace detail

}  // namespace hestenes
