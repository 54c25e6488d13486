#pragma once

#include "hestenes/methods/quadratic/certificates.hpp"
#include "hestenes/methods/quadratic/polish.hpp"
#include "hestenes/methods/splitting/splitting.hpp"

namespace hestenes::detail {

/// ADMM on  f(x) + [l ≤ z ≤ u]  subject to  e∘(Ax − z) = 0,  the splitting of OSQP (Stellato et
/// al., 2020). The weights e equilibrate the rows and stiffen the equalities.
template <Real Scalar>
class QuadraticAdmm {
 public:
  using Program = QuadraticProgram<Scalar>;

  QuadraticAdmm(const Program& program, const AdmmOptions& options)
      : splitting_(program.rows(), options),
        system_(program.quadratic(), program.matrix()),
        scales_(program.variables(), program.rows()),
        certificates_(program.variables(), program.rows()),
        polish_(program.variables(), program.rows()),
        loaded_(Vector<Scalar>::Constant(
            program.quadratic().nonZeros() + program.matrix().nonZeros() + 1, infinite<Scalar>)),
        x_(Vector<Scalar>::Zero(program.variables())),
        last_x_(x_),
        shifts_(x_),
        multipliers_(Vector<Scalar>::Zero(program.rows())),
        weights_(multipliers_),
        origins_(multipliers_),
        work_(multipliers_),
        sides_(program.rows()) {}

  void start(const Program& program, const Vector<Scalar>& x, const Vector<Scalar>& multipliers,
             bool warm, Scalar tolerance) {
    x_ = x;
    multipliers_ = multipliers;
    polished_ = false;
    load(program);
    const Scalar unit = scales_.objective(program);
    if (std::exchange(unit_, unit) != unit) factored_ = 0;
    shifts_ = (proximity * unit) / scales_.columns.array().square();
    for (Index i = 0; i < program.rows(); ++i) {
      const bool equality = program.lower()[i] == program.upper()[i];
      const bool free = std::isinf(program.lower()[i]) && std::isinf(program.upper()[i]);
      const Scalar weight = scales_.rows[i] * (equality ? Scalar(32)
                                               : free   ? Scalar(1e-3)
                                                        : Scalar(1));
      if (std::exchange(weights_[i], weight) != weight) factored_ = 0;
      origins_[i] = equality ? program.lower()[i] : 0;
    }
    tolerance_ = tolerance;
    certificates_.forget();
    restart(program);
    polish_after_ = warm ? 0 : std::max(10.0, system_.factor_cost());
    work_done_ = 0;
  }

  Status step(const Program& program, Budget& budget) {
    polished_ = false;
    if (splitting_.options().polish && !certificates_.has_ray() && polish_due(program) &&
        polish(program, budget)) {
      return Status::running;
    }
    if (steps_++ > 0) splitting_.advance_alone();
    const Scalar penalty = splitting_.penalty();
    if (std::exchange(factored_, penalty) != penalty) {
      work_done_ += system_.factor_cost();
      work_ = penalty * weights_.cwiseAbs2();
      if (!system_.factor(program.quadratic(), shifts_, work_)) {
        factored_ = 0;
        return Status::stalled;
      }
    }
    const auto& point = splitting_.point;
    auto& offered = splitting_.offered;
    offer(program);
    ++work_done_;
    work_ = origins_ + (2 * offered - point).cwiseQuotient(weights_);
    last_x_ = shifts_.cwiseProduct(x_);
    if (!certificates_.has_ray()) last_x_ -= program.linear();
    system_.solve(last_x_, work_);
    if (!all_finite(last_x_) || !all_finite(work_)) return Status::diverged;
    x_.swap(last_x_);
    splitting_.residual = work_.cwiseQuotient(penalty * weights_) - (point - offered);
    multipliers_ = penalty * weights_.cwiseProduct(point - offered);
    // Only σ holds so long a step back. It may follow a ray, which acceleration would blur.
    if (proximity * max_norm((x_ - last_x_).cwiseQuotient(scales_.columns)) > Scalar(0.01)) {
      splitting_.forget();
    }
    return steps_ % 10 == 0 ? look_for_certificates(program) : Status::running;
  }

  /// False where the residuals of the splitting already show that the stopping test fails.
  [[nodiscard]] bool promising() const {
    if (polished_ || steps_ == 0) return true;
    const auto bounds = (splitting_.offered.cwiseQuotient(weights_) + origins_).array().abs();
    return (splitting_.residual.array().abs() <= tolerance_ * weights_.array() * bounds.max(1))
        .all();
  }

  [[nodiscard]] const Vector<Scalar>& x() const { return polished_ ? polish_.x : x_; }
  [[nodiscard]] const Vector<Scalar>& multipliers() const {
    return polished_ ? polish_.multipliers : multipliers_;
  }
  [[nodiscard]] bool polished() const { return polished_; }
  [[nodiscard]] Splitting<Scalar>& splitting() { return splitting_; }
  [[nodiscard]] Certificates<Scalar>& certificates() { return certificates_; }
  [[nodiscard]] const Equilibration<Scalar>& scales() const { return scales_; }
  /// The time since the start, in steps of an interior-point method.
  [[nodiscard]] double effort() const { return work_done_ / (system_.factor_cost() + 5); }
  [[nodiscard]] const PenalizedSystem<Scalar>& system() const { return system_; }

 private:
  static constexpr Scalar proximity = sizeof(Scalar) < sizeof(double) ? Scalar(1e-4) : Scalar(1e-6);

  /// Equilibrates anew only if a matrix has changed.
  void load(const Program& program) {
    const auto hessian = stored_values(program.quadratic());
    const auto matrix = stored_values(program.matrix());
    auto known_hessian = loaded_.segment(1, hessian.size());
    auto known_matrix = loaded_.tail(matrix.size());
    if (std::exchange(loaded_[0], 0) == 0 && known_hessian == hessian && known_matrix == matrix) {
      return;
    }
    known_hessian = hessian;
    known_matrix = matrix;
    system_.load(program.quadratic(), program.matrix());
    scales_.compute(program);
    factored_ = 0;
  }

  void restart(const Program& program) {
    splitting_.restart(0.1 * unit_, 1e5);
    work_.noalias() = program.matrix() * x_;
    work_ = work_.cwiseMax(program.lower()).cwiseMin(program.upper());
    splitting_.point = weights_.cwiseProduct(work_ - origins_) +
                       multipliers_.cwiseQuotient(splitting_.penalty() * weights_);
    sides_.setZero();
    steps_ = 0;
  }

  void offer(const Program& program) {
    splitting_.offered =
        splitting_.point.cwiseMax(weights_.cwiseProduct(program.lower() - origins_))
            .cwiseMin(weights_.cwiseProduct(program.upper() - origins_));
  }

  /// A polish waits until the iterations since the last one have cost half as much as it did, and
  /// few rows still change sides.
  bool polish_due(const Program& program) {
    if (steps_ % 5 != 0 || static_cast<double>(steps_ + 5) < polish_after_) return false;
    Index changes = 0;
    Index held = 0;
    for (Index i = 0; i < sides_.size(); ++i) {
      const bool equality = program.lower()[i] == program.upper()[i];
      const signed char side = equality || multipliers_[i] > 0 ? 1 : multipliers_[i] < 0 ? -1 : 0;
      changes += std::exchange(sides_[i], side) != side ? 1 : 0;
      held += side != 0 && !equality ? 1 : 0;
    }
    return static_cast<double>(steps_) >= polish_after_ &&
           (steps_ == 0 || changes <= held / 20 + 1);
  }

  bool polish(const Program& program, Budget& budget) {
    polish_.sides = sides_;
    polish_.x = x_;
    polish_.multipliers = multipliers_;
    polished_ = polish_.run(program, scales_, system_, tolerance_, budget);
    factored_ = 0;
    work_done_ += polish_.rounds() * (system_.factor_cost() + 2);
    polish_after_ = 1.5 * static_cast<double>(steps_) +
                    (polish_.rounds() + 1) * (system_.factor_cost() + 2) / 2;
    return polished_;
  }

  /// Without a solution, the changes of y and x tend to certificates (Banjac et al., 2019). A ray
  /// shows unboundedness only from a feasible point, so the run then looks for one, without q.
  Status look_for_certificates(const Program& program) {
    certificates_.farkas = splitting_.residual.cwiseProduct(weights_);
    if (certificates_.proves_infeasible(program, scales_, x_)) return Status::infeasible;
    if (certificates_.has_ray()) return promising() ? Status::unbounded : Status::running;
    certificates_.ray = x_ - last_x_;
    if (certificates_.proves_descent_without_end(program, scales_)) {
      x_.setZero();
      multipliers_.setZero();
      restart(program);
    }
    return Status::running;
  }

  Splitting<Scalar> splitting_;
  PenalizedSystem<Scalar> system_;
  Equilibration<Scalar> scales_;
  Certificates<Scalar> certificates_;
  Polish<Scalar> polish_;
  Vector<Scalar> loaded_;  ///< 0 once loaded, then the values of P and A
  Vector<Scalar> x_;
  Vector<Scalar> last_x_;
  Vector<Scalar> shifts_;  ///< σ/D², the weight of staying near the last x
  Vector<Scalar> multipliers_;
  Vector<Scalar> weights_;  ///< e
  Vector<Scalar> origins_;  ///< an equality's right side, which is kept out of v
  Vector<Scalar> work_;
  Vector<signed char> sides_;
  Scalar unit_ = 0;      ///< κ
  Scalar factored_ = 0;  ///< the ρ of the factorisation, or 0
  Scalar tolerance_ = 0;
  Count steps_ = 0;
  double polish_after_ = 0;
  double work_done_ = 0;
  bool polished_ = false;
};

}  // namespace hestenes::detail
