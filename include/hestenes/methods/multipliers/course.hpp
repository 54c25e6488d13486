#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/residuals.hpp"

namespace hestenes::classical {

/// The numbers that steer one attempt: how exactly a round must minimise, and when to give up.
/// `pull` is the largest force |ŷᵢ|·‖Jᵢ‖ of a row, and `force` is ‖∇f‖∞.
template <Real Scalar>
struct Course {
  Course() = default;

  /// `slope` is the objective's over a step of about one.
  Course(Scalar wanted, Scalar objective, Scalar norm, Scalar slope)
      : tolerance(wanted),
        first_objective(objective),
        unit(slope > 0 ? std::min(Scalar(1), slope) : 1),
        force(norm),
        first_force(std::max(norm, unit)),
        loose(first_force / 10) {}

  /// The gradient need only be small beside the `change` that the next multipliers make to it.
  [[nodiscard]] Scalar goal(Scalar pull, Scalar change) const {
    const Scalar scale = std::max({unit, force, Scalar(1e-3) * pull});
    return std::max(strictness * tolerance * scale, std::min(loose, change / 30));
  }

  /// Takes note of a round that left `residual` of the gradient and did not solve the problem.
  void record(const Residuals<Scalar>& residuals, Scalar objective, Scalar norm, Scalar residual) {
    if (residual <= goal(0, 0) && norm >= force / 2 && residuals.stationarity > tolerance) {
      strictness /= 4;
    }
    force = norm;
    loose = std::min(loose, std::max(unit, force)) / 5;
    const bool stuck =
        residuals.feasibility > tolerance && residuals.violation > Scalar(0.99) * best_violation;
    const bool better = residuals.worst() < Scalar(0.9) * best_error ||
                        best_objective - objective > 100 * tolerance * std::abs(objective);
    stuck_rounds = stuck ? stuck_rounds + 1 : 0;
    idle_rounds = better ? 0 : idle_rounds + 1;
    best_violation = std::min(best_violation, residuals.violation);
    best_error = std::min(best_error, residuals.worst());
    best_objective = std::min(best_objective, objective);
  }

  /// The violation no longer falls, and the rows cancel each other's pull, which dwarfs the
  /// objective: the point is stationary for the violation.
  [[nodiscard]] bool deadlocked(Scalar pull, Scalar residual) const {
    return stuck_rounds >= 3 && pull * std::sqrt(epsilon<Scalar>) > std::max(first_force, force) &&
           residual <= 2 * std::pow(epsilon<Scalar>, Scalar(0.3)) * pull;
  }

  [[nodiscard]] bool idle() const { return idle_rounds > 30; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(tolerance, first_objective, unit, force, first_force, loose, strictness);
    archive(best_violation, best_error, best_objective, stuck_rounds, idle_rounds);
  }

  Scalar tolerance = 0;
  Scalar first_objective = 0;
  Scalar unit = 1;  ///< the least scale of the stopping test
  Scalar force = 0;
  Scalar first_force = 1;
  Scalar loose = 0;  ///< the most that a round may leave of the gradient
  Scalar strictness = Scalar(0.5);
  Scalar best_violation = infinite<Scalar>;
  Scalar best_error = infinite<Scalar>;
  Scalar best_objective = infinite<Scalar>;
  int stuck_rounds = 0;
  int idle_rounds = 0;
};

}  // namespace hestenes::classical
