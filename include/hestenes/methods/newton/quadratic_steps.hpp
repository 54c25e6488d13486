#pragma once

#include <array>

#include "hestenes/core/residuals.hpp"
#include "hestenes/methods/newton/interior.hpp"

namespace hestenes::newton {

/// Mehrotra's predictor-corrector, for linear rows and a convex quadratic objective. The model is
/// exact, so there is no line search, and λ ← y after every step. It stalls on negative curvature
/// and on an infeasible or unbounded problem, and leaves those to the barrier.
template <Real Scalar>
class QuadraticSteps {
 public:
  /// Moves to a start that is central and of the solution's size. False if H is not convex.
  bool start(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    work.multipliers.setZero();
    work.update_lagrangian_gradient();
    if (!work.load_kkt()) return false;
    // Minimise f over c(x) = s, with a unit spring to the present point in place of each bound.
    interior.start(work, 0);
    for (Wall<Scalar>& wall : interior.walls) wall.distance = 1;
    interior.update_stiffness();
    interior.barrier_gradient.setZero();
    for (Index i = 0; i < work.rows; ++i) interior.defect[i] = interior.mismatch(work, i);
    if (!interior.factor(work, Scalar(1e-6), Scalar(1e-6)) ||
        !(interior.solve(work, Scalar(1e-6)) < 1))
      return false;

    // Then go as far inside the bounds as that point lies outside.
    Vector<Scalar>& value = interior.step;
    value.head(work.variables) += work.current.x;
    value.tail(work.rows) += interior.slacks;
    Scalar margin = 1;
    for (Index entry = 0; entry < value.size(); ++entry) {
      margin = std::max(margin, violation(value[entry], work.lower[entry], work.upper[entry]));
    }
    for (Index entry = 0; entry < value.size(); ++entry) {
      const Scalar room = std::min(margin, (work.upper[entry] - work.lower[entry]) / 4);
      value[entry] =
          std::min(std::max(value[entry], work.lower[entry] + room), work.upper[entry] - room);
    }
    work.trial.x = value.head(work.variables);
    interior.slacks = value.tail(work.rows);
    if (!work.jump_to(work.trial.x)) return false;
    work.update_lagrangian_gradient();
    interior.build_walls(work);
    const Scalar force = std::max(Scalar(1), max_norm(work.lagrangian_gradient) / 10);
    for (Wall<Scalar>& wall : interior.walls)
      wall.force = force * std::min(Scalar(1), 10 * margin / wall.distance);
    run_ = {};
    return true;
  }

  Status step(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    for (Index i = 0; i < work.rows; ++i) interior.defect[i] = interior.mismatch(work, i);
    run_.barrier = interior.gap() / count(interior);
    const Scalar mismatch = max_norm(interior.defect);
    const Scalar dual_error = interior.dual_error(work, 0);
    if (!progresses({mismatch, dual_error, run_.barrier}, Scalar(1e-8) * work.tolerance) ||
        !predict(work, interior))
      return Status::stalled;

    StepLengths<Scalar> lengths = interior.limits(1);
    if (!interior.walls.empty()) {
      const Scalar reach = aim(work, interior, lengths);
      if (!std::isfinite(interior.solve(work, Scalar(1e-8)))) return Status::stalled;
      lengths = interior.limits(reach);
    }
    if (!work.try_step(interior.step, lengths.primal) || !work.accept_trial())
      return Status::stalled;
    interior.advance(lengths);
    const auto multiplier_step = work.solution.tail(work.rows);
    work.multipliers += lengths.dual * multiplier_step;
    work.update_lagrangian_gradient();

    // What either regularisation leaves of a residual must not hold the next step back.
    if (20 * run_.softness * max_norm(multiplier_step) > mismatch) {
      run_.softness = std::max(Scalar(1e-13), run_.softness / 10);
    }
    work.ease_regularisation(interior.step, dual_error);
    return Status::running;
  }

  [[nodiscard]] Scalar barrier() const { return run_.barrier; }
  [[nodiscard]] Scalar softness() const { return run_.softness; }

 private:
  using Errors = std::array<Scalar, 3>;

  struct Run {
    Scalar barrier = 0;
    Scalar softness = 1e-8;
    Scalar caution = 1;  ///< multiplies both regularisations after a factorisation has failed
    Errors best{infinite<Scalar>, infinite<Scalar>, infinite<Scalar>};
    int since_best = 0;
  };

  static Scalar count(const Interior<Scalar>& interior) {
    return std::max(Scalar(1), static_cast<Scalar>(interior.walls.size()));
  }

  /// One of the errors has halved within the last 20 steps.
  bool progresses(const Errors& errors, Scalar negligible) {
    ++run_.since_best;
    for (std::size_t k = 0; k < errors.size(); ++k) {
      if (!(errors[k] < run_.best[k] / 2)) continue;
      run_.best[k] = errors[k];
      if (errors[k] > negligible) run_.since_best = 0;
    }
    return run_.since_best <= 20;
  }

  /// The step towards t·z = 0.
  bool predict(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    interior.update_stiffness();
    for (Wall<Scalar>& wall : interior.walls) wall.target = 0;
    interior.barrier_gradient.setZero();
    run_.caution = std::max(Scalar(1), run_.caution / 4);
    while (!interior.factor(work, 0, run_.caution * run_.softness, run_.caution) ||
           !(interior.solve(work, Scalar(1e-4)) < Scalar(1e-2))) {
      run_.caution *= 100;
      if (run_.caution > Scalar(1e8) || work.model->budget().out_of_time()) return false;
    }
    return true;
  }

  /// Sets the corrector's targets, (predicted μ / μ)³·μ − dt·dz, and returns how far it may reach.
  Scalar aim(const Workspace<Scalar>& work, Interior<Scalar>& interior,
             StepLengths<Scalar> lengths) const {
    Scalar predicted = 0;
    for (const Wall<Scalar>& wall : interior.walls) {
      predicted += (wall.distance + lengths.primal * interior.distance_step(wall)) *
                   (wall.force + lengths.dual * wall.force_step);
    }
    const Scalar ratio = std::min(Scalar(1), predicted / count(interior) / run_.barrier);
    const Scalar least_gap =
        Scalar(1e-3) * work.tolerance * std::min(Scalar(1), work.objective_scale);
    // A gap far below the price of the violation would jam the steps against the walls.
    const Scalar price = std::abs(dot(interior.defect, work.multipliers) +
                                  dot(interior.defect, work.solution, work.variables));
    const Scalar target =
        std::max({ratio * ratio * ratio * run_.barrier, least_gap / count(interior),
                  std::min(10 * run_.barrier, price / 100 / count(interior))});
    // The second-order term means little where the predictor could hardly move.
    const Scalar weight =
        std::min(lengths.primal, lengths.dual) < Scalar(0.1) ? lengths.primal * lengths.dual : 1;
    for (Wall<Scalar>& wall : interior.walls)
      wall.target = target - weight * interior.distance_step(wall) * wall.force_step;
    interior.update_barrier_gradient(0);
    return std::clamp(1 - ratio, Scalar(0.995), Scalar(0.9999));
  }

  Run run_;
};

}  // namespace hestenes::newton
