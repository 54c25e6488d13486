#pragma once

#include "hestenes/methods/newton/barrier_search.hpp"

namespace hestenes::newton {

/// How one run of `BarrierSteps` begins.
struct BarrierSettings {
  double barrier = 0.1;    ///< μ
  double softness = 1e-8;  ///< σ
  double margin = 1e-2;    ///< how far the start moves inside its bounds
  double lead = 1000;      ///< μ falls only while the violation is at most this many times μ
  bool estimate_multipliers = true;
};

/// One Newton step at a time on a `Subproblem`, which moves on whenever it is nearly solved.
template <Real Scalar>
class BarrierSteps {
 public:
  explicit BarrierSteps(Index rows) : subproblem_{Vector<Scalar>::Zero(rows)}, search_(rows) {}

  /// Begins at the current point, which must be inside the box.
  void start(Workspace<Scalar>& work, Interior<Scalar>& interior, const BarrierSettings& settings) {
    interior.start(work, settings.margin);
    work.multipliers.setZero();
    work.update_lagrangian_gradient();
    if (settings.estimate_multipliers && work.rows > 0) fit_multipliers(work, interior);
    subproblem_.estimate = work.multipliers;
    subproblem_.barrier = settings.barrier;
    subproblem_.softness = settings.softness;
    search_.start(work, interior);
    run_ = {.lead = settings.lead, .last_mismatch = interior.largest_mismatch(work)};
  }

  Status step(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    if (const Status status = move_on(work, interior); status != Status::running) return status;
    if (!work.load_kkt()) return Status::evaluation_error;
    for (Wall<Scalar>& wall : interior.walls) wall.target = barrier();
    interior.update_barrier_gradient(subproblem_.pull * barrier());
    interior.update_stiffness();
    if (!find_direction(work, interior)) return Status::stalled;
    const Stride<Scalar> stride = search_.search(work, interior, subproblem_);
    work.restore_derivatives();
    work.update_lagrangian_gradient();

    run_.idle = stride.idle ? run_.idle + 1 : 0;
    run_.blocked = stride.longest < Scalar(0.1) ? run_.blocked + 1 : 0;
    if (stride.share == 1) work.ease_regularisation(interior.step, run_.dual_error);
    if (stride.fell_back && stride.share * stride.longest < Scalar(1e-3) &&
        interior.largest_mismatch(work) > work.tolerance) {
      subproblem_.softness = std::min(Scalar(1), 10 * softness());
    }
    if (stride.share < Scalar(0.005)) {
      run_.least_shift = std::max(Scalar(1e-8), 10 * run_.least_shift);
    } else if (stride.share > Scalar(0.5)) {
      run_.least_shift = run_.least_shift > Scalar(1e-8) ? run_.least_shift / 10 : 0;
    }
    return run_.least_shift > Scalar(1e12) ? Status::stalled : Status::running;
  }

  [[nodiscard]] bool settled(Workspace<Scalar>& work, const Interior<Scalar>& interior) const {
    return run_.floored > 1 || interior.objective_settled(work);
  }

  /// Some step met negative curvature, so the problem may have several local minima.
  [[nodiscard]] bool met_concavity() const { return run_.last_shift > 0; }
  [[nodiscard]] Scalar barrier() const { return subproblem_.barrier; }
  [[nodiscard]] Scalar softness() const { return subproblem_.softness; }

 private:
  static constexpr Scalar least_softness = 1e-12;

  struct Run {
    Scalar lead = 0;
    Scalar last_mismatch = 0;  ///< ‖c − s‖∞ at the last update of λ
    Scalar dual_error = 0;
    Scalar least_shift = 0;  ///< grows after short steps, as a trust region would shrink
    Scalar last_shift = 0;   ///< the last δ that the inertia called for
    int idle = 0;            ///< steps in a row that did not move
    int blocked = 0;         ///< steps in a row that a wall cut short
    int raises = 0;          ///< of μ
    int stuck = 0;           ///< updates in a row at the largest penalty without less violation
    int floored = 0;         ///< subproblems solved at the smallest μ
    bool stiffened = false;  ///< σ was lowered to reduce the violation
  };

  /// y = argmin ‖∇ᵥL‖, unless it is implausibly large.
  static void fit_multipliers(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    work.load_jacobian();
    interior.dual_error(work, 0);
    for (Index entry = 0; entry < work.diagonal.size(); ++entry) {
      if (entry < work.variables) {
        work.diagonal[entry] = work.fixed(entry) ? work.immovable : 1;
      } else {
        work.diagonal[entry] = work.fixed(entry) ? Scalar(-1e-8) : -1;
      }
    }
    if (!work.kkt.factor(work.diagonal)) return;
    work.solution = -work.right_side;
    work.kkt.solve(work.solution);
    const auto fitted = work.solution.tail(work.rows);
    // Along a chain of rows, such as a fine mesh, multipliers add up.
    if (!all_finite(fitted) ||
        max_norm(fitted) > std::max(Scalar(1000), 10 * static_cast<Scalar>(work.rows)))
      return;
    work.multipliers = fitted;
    work.update_lagrangian_gradient();
  }

  /// The residuals of the subproblem, with those in the multipliers' units relative to their mean.
  struct Error {
    Scalar residual;
    Scalar least_product;
    Scalar largest_product;
    Scalar unit;

    [[nodiscard]] Scalar at(Scalar barrier) const {
      return std::max(
          {residual, (largest_product - barrier) / unit, (barrier - least_product) / unit});
    }
  };

  Error measure(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    subproblem_.update_defect(work, interior);
    Error error{0, infinite<Scalar>, 0, 1};
    Scalar total = work.multipliers.template lpNorm<1>();
    for (const Wall<Scalar>& wall : interior.walls) {
      total += wall.force;
      error.least_product = std::min(error.least_product, wall.distance * wall.force);
      error.largest_product = std::max(error.largest_product, wall.distance * wall.force);
    }
    const auto count = static_cast<Scalar>(work.rows + std::ssize(interior.walls) + 1);
    error.unit = std::max(Scalar(1), total / count / 100);
    run_.dual_error = interior.dual_error(work, subproblem_.pull * barrier());
    error.residual = std::max(max_norm(interior.defect), run_.dual_error / error.unit);
    return error;
  }

  /// Once the subproblem is solved well enough: λ ← y, and σ and μ shrink as needed.
  Status move_on(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    const Error error = measure(work, interior);
    const Scalar mismatch = interior.largest_mismatch(work);
    Scalar& weight = subproblem_.barrier;
    if (run_.blocked >= 3 && run_.raises < 10 && error.at(weight) > 100 * weight) {
      // Steps that meet one wall after another show a barrier too weak for the distance left.
      run_.blocked = 0;
      ++run_.raises;
      weight *= 10;
      search_.forget();
      return Status::running;
    }
    const bool solved = run_.idle >= 3 || error.at(weight) <= 10 * weight;
    if (!solved && error.at(weight) > mismatch / 10) return Status::running;

    run_.idle = 0;
    subproblem_.estimate = work.multipliers;
    search_.forget();
    const Scalar before = std::exchange(run_.last_mismatch, mismatch);
    if (mismatch > 10 * weight && mismatch > before / 10) {
      run_.stuck =
          softness() <= least_softness && mismatch > Scalar(0.9) * before ? run_.stuck + 1 : 0;
      if (run_.stuck >= 3) return Status::infeasible;
      run_.stiffened = true;
      subproblem_.softness = std::max(std::min(softness(), least_softness),
                                      softness() / (mismatch > before / 2 ? 100 : 10));
    }
    if (!solved || mismatch > run_.lead * weight) return Status::running;

    // The gap is about μ for each wall.
    const Scalar walls = 3 * static_cast<Scalar>(interior.walls.size()) /
                         std::max(Scalar(1), std::abs(work.current.objective));
    const Scalar floor =
        work.tolerance * std::min(Scalar(1), work.objective_scale) / std::max(Scalar(30), walls);
    if (weight <= floor) {
      // The stopping test still fails at the barrier that should have met it.
      if (++run_.floored > 12) return Status::stalled;
      weight /= 3;
    } else {
      do {
        weight = std::max(floor, weight * std::min(Scalar(0.2), std::sqrt(weight)));
      } while (weight > floor && std::max(error.at(weight), mismatch) <= 10 * weight);
    }
    subproblem_.softness = std::min(softness(), std::max(weight, Scalar(1e-8)));
    return Status::running;
  }

  /// Raises the shift δ until the inertia is right and the system is solved accurately.
  bool find_direction(Workspace<Scalar>& work, Interior<Scalar>& interior) {
    constexpr Scalar safe_softness = 1e-9;
    Scalar shift = run_.least_shift;
    while (shift < Scalar(1e30) && !work.model->budget().out_of_time()) {
      const bool raised = shift > run_.least_shift;
      const bool factored = interior.factor(work, shift, softness());
      if (factored) {
        subproblem_.update_defect(work, interior);
        const Scalar error = interior.solve(work, subproblem_.accuracy);
        if (error < Scalar(1e-3) || (shift > 1000 && std::isfinite(error))) {
          if (raised) run_.last_shift = shift;
          return true;
        }
      }
      if ((factored || shift > 1000) && softness() < safe_softness && !run_.stiffened) {
        subproblem_.softness = safe_softness;  // dependent rows need some
        shift = run_.least_shift;
      } else if (raised) {
        shift *= met_concavity() ? 4 : 100;
      } else {
        shift = std::max(met_concavity() ? run_.last_shift / 3 : Scalar(1e-4), 8 * shift);
      }
    }
    return false;
  }

  Subproblem<Scalar> subproblem_;
  BarrierSearch<Scalar> search_;
  Run run_;
};

}  // namespace hestenes::newton
