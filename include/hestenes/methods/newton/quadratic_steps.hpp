#pragma once

#include "hestenes/methods/newton/interior.hpp"

namespace hestenes::newton {

/// Mehrotra's predictor-corrector with Gondzio's centring, for linear rows and a convex quadratic
/// objective. The model is exact, so there is no line search, and λ ← y after every step.
template <Real Scalar>
class QuadraticSteps {
 public:
  /// Moves to a start that is central and of the solution's size. False if H is not convex.
  bool start(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    const Index variables = work.variables;
    work.multipliers.setZero();
    if (!work.load_kkt()) return false;
    // Minimise f + ‖v − v₀‖²/2 over c(x) = s, ignoring the bounds.
    for (Index i = 0; i < work.rows; ++i) {
      interior.slacks[i] = std::clamp(work.scaled_row(work.current, i), work.lower[variables + i],
                                      work.upper[variables + i]);
    }
    interior.start(work);
    const Scalar spring = TUNE(spring, 1);
    for (Wall<Scalar>& wall : interior.walls) {
      wall.distance = 1;
      wall.force = spring;
    }
    interior.update_stiffness();
    interior.barrier_gradient.setZero();
    interior.defect = interior.mismatch(work);
    work.update_lagrangian_gradient();
    if (!interior.factor(work, Scalar(TUNE(qshift0, 1e-6)), Scalar(TUNE(qsig0, 1e-6))) ||
        !(interior.solve(work, Scalar(1e-6)) < 1))
      return false;

    Vector<Scalar>& value = interior.barrier_gradient;
    value << work.current.x, interior.slacks;
    value += interior.step;
    Scalar outside = 0;
    for (Index entry = 0; entry < value.size(); ++entry) {
      outside =
          std::max({outside, work.lower[entry] - value[entry], value[entry] - work.upper[entry]});
    }
    const Scalar margin = std::max(Scalar(TUNE(qmargin, 1)), Scalar(TUNE(qout, 1)) * outside);
    for (Index entry = 0; entry < value.size(); ++entry) {
      const Scalar room =
          std::min(margin, Scalar(TUNE(qshare, 0.25)) * (work.upper[entry] - work.lower[entry]));
      value[entry] =
          std::min(std::max(value[entry], work.lower[entry] + room), work.upper[entry] - room);
    }
    work.trial.x = value.head(variables);
    interior.slacks = value.tail(work.rows);
    if (!work.evaluate_trial() || !work.accept_trial()) return false;

    work.update_lagrangian_gradient();
    interior.start(work);
    const Scalar force =
        std::max(Scalar(1), Scalar(TUNE(qforce, 0.1)) * max_norm(work.lagrangian_gradient));
    for (Wall<Scalar>& wall : interior.walls)
      wall.force = force * std::min(Scalar(1), Scalar(TUNE(qfar, 10)) * margin / wall.distance);
    softness_ = TUNE(qsig, 1e-8);
    caution_ = 1;
    best_.setConstant(infinite<Scalar>);
    proximity_ = TUNE(qdelta, 1);
    since_best_ = 0;
    return true;
  }

  Status step(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    interior.defect = interior.mismatch(work);
    const Scalar count = std::max(Scalar(1), static_cast<Scalar>(interior.walls.size()));
    barrier_ = interior.gap() / count;
    const Scalar dual = interior.dual_error(work, 0);
    TRACE("  f %.8e e %.1e dual %.1e mu %.1e sig %.1e y %.1e x %.1e c %.0e", work.current.objective,
          max_norm(interior.defect), dual, barrier_, softness_, max_norm(work.multipliers),
          max_norm(work.current.x), caution_);
    const Eigen::Array<Scalar, 3, 1> errors(max_norm(interior.defect), dual, barrier_);
    const Scalar negligible = Scalar(1e-8) * work.tolerance;
    since_best_ = (errors < best_ / 2 && errors > negligible).any() ? 0 : since_best_ + 1;
    best_ = (errors < best_ / 2).select(errors, best_);
    if (since_best_ > int(TUNE(qpatience, 20))) return Status::stalled;

    interior.update_stiffness();
    for (Wall<Scalar>& wall : interior.walls) wall.target = 0;
    interior.barrier_gradient.setZero();
    caution_ = std::max(Scalar(1), caution_ / Scalar(TUNE(qrelief, 4)));
    const Scalar accuracy = TUNE(qacc, 1e-8);
    while (!interior.factor(work, 0, caution_ * softness_, caution_ * proximity_) ||
           !(interior.solve(work, Scalar(TUNE(qacc0, 1e-4))) < Scalar(TUNE(qbad, 1e-2)))) {
      caution_ *= 100;
      if (caution_ > Scalar(1e8) || work.model->budget().out_of_time()) return Status::stalled;
    }
    StepLengths<Scalar> lengths = interior.limits(1);
    if (!interior.walls.empty()) {
      Scalar predicted = 0;
      for (const Wall<Scalar>& wall : interior.walls) predicted += product(interior, wall, lengths);
      const Scalar ratio = std::min(Scalar(1), predicted / count / barrier_);
      const Scalar floor = Scalar(TUNE(qfloor, 1e-3)) * work.tolerance *
                           std::min(Scalar(1), work.objective_scale) / count;
      const Scalar price =
          Scalar(TUNE(qcouple, 0.01)) *
          std::abs((work.multipliers + work.solution.tail(work.rows)).dot(interior.defect));
      const Scalar target = std::max({ratio * ratio * ratio * barrier_, floor,
                                      std::min(Scalar(TUNE(qcap, 10)) * barrier_, price / count)});
      const Scalar weight = std::min(lengths.primal, lengths.dual) < TUNE(qdamp, 0.1)
                                ? lengths.primal * lengths.dual
                                : 1;
      for (Wall<Scalar>& wall : interior.walls) {
        wall.target = target - weight * interior.distance_step(wall) * wall.force_step;
      }
      const Scalar reach =
          std::clamp(1 - ratio, Scalar(TUNE(qreach, 0.995)), Scalar(TUNE(qreachmax, 0.9999)));
      interior.update_barrier_gradient(0);
      if (!std::isfinite(interior.solve(work, accuracy))) return Status::stalled;
      lengths = interior.limits(reach);
    }
    TRACE(" a %.1e %.1e\n", lengths.primal, lengths.dual);
    work.trial.x = work.current.x + lengths.primal * interior.step.head(work.variables);
    if (!work.evaluate_trial() || !work.accept_trial()) return Status::stalled;
    interior.advance(lengths);
    work.multipliers += lengths.dual * work.solution.tail(work.rows);
    work.update_lagrangian_gradient();
    // What the softness leaves of the violation must not hold the step back.
    const Scalar left = softness_ * max_norm(work.solution.tail(work.rows));
    if (left > Scalar(TUNE(qleft, 0.05)) * max_norm(interior.defect))
      softness_ = std::max(Scalar(TUNE(qsigmin, 1e-13)), softness_ / 10);
    if (work.held_back(interior.step) * proximity_ > Scalar(TUNE(qleft, 0.05)) * dual)
      proximity_ = std::max(Scalar(TUNE(proxmin, 1e-6)), proximity_ / 100);
    return Status::running;
  }

  [[nodiscard]] Scalar barrier() const { return barrier_; }
  [[nodiscard]] Scalar softness() const { return softness_; }

 private:
  /// t·z after a step.
  static Scalar product(const Interior<Scalar>& interior, const Wall<Scalar>& wall,
                        StepLengths<Scalar> lengths) {
    return (wall.distance + lengths.primal * interior.distance_step(wall)) *
           (wall.force + lengths.dual * wall.force_step);
  }

  Scalar barrier_ = 0;
  Scalar softness_ = 0;
  Scalar caution_ = 1;  ///< multiplies both regularisations once a factorisation has failed
  Eigen::Array<Scalar, 3, 1> best_ = Eigen::Array<Scalar, 3, 1>::Zero();
  Scalar proximity_ = 1;
  int since_best_ = 0;
};

}  // namespace hestenes::newton
