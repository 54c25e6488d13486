#pragma once

#include "hestenes/core/budget.hpp"
#include "hestenes/linalg/penalized_system.hpp"
#include "hestenes/methods/quadratic/equilibration.hpp"

namespace hestenes::detail {

/// Solves the program with a guessed set of rows held at their bounds, by the proximal method of
/// multipliers. Rows that then pull are freed and rows that are violated are held (Hintermüller,
/// Ito and Kunisch's active-set strategy), for as long as fewer and fewer of them change.
template <Real Scalar>
class Polish {
 public:
  Polish(Index variables, Index rows)
      : sides(rows),
        x(variables),
        multipliers(rows),
        values_(rows),
        weights_(rows),
        forces_(rows),
        shifts_(variables),
        move_(variables) {}

  Vector<signed char> sides;  ///< +1 held at the upper bound, −1 at the lower, 0 free
  Vector<Scalar> x;
  Vector<Scalar> multipliers;

  /// Starts from the public members, and leaves the solution in them if it returns true.
  bool run(const QuadraticProgram<Scalar>& program, const Equilibration<Scalar>& scales,
           PenalizedSystem<Scalar>& system, Scalar tolerance, Budget& budget) {
    const Scalar unit = scales.objective(program);
    shifts_ = (softness * unit) / scales.columns.array().square();
    values_.noalias() = program.matrix() * x;
    Index fewest = sides.size() + 1;
    int setbacks = 0;
    for (rounds_ = 1; rounds_ <= most_rounds && !budget.out_of_time(); ++rounds_) {
      for (Index i = 0; i < sides.size(); ++i) {
        weights_[i] = sides[i] == 0 ? 0 : unit / softness * scales.rows[i] * scales.rows[i];
        if (sides[i] == 0) multipliers[i] = 0;
      }
      if (!system.factor(program.quadratic(), shifts_, weights_)) return false;
      Index changes = 0;
      Scalar error = infinite<Scalar>;
      for (int k = 0; changes == 0; ++k) {
        const Scalar before = std::exchange(error, form_right_sides(program));
        if (k > 0 && error <= tolerance / 100) return true;
        if (k == most_refinements || !(error < before / 2)) return error <= tolerance;
        if (!apply(program, system)) return false;
        changes = revise(program, scales, tolerance, unit);
      }
      if (changes >= fewest && ++setbacks > 1) return false;
      if (changes > 3 * fewest + 3) return false;
      fewest = std::min(fewest, changes);
    }
    return false;
  }

  /// The factorisations of the last run.
  [[nodiscard]] int rounds() const { return rounds_; }

 private:
  static constexpr Scalar softness = sizeof(Scalar) < sizeof(double) ? Scalar(1e-3) : Scalar(1e-7);
  static constexpr int most_rounds = 12;
  static constexpr int most_refinements = 8;

  [[nodiscard]] Scalar bound(const QuadraticProgram<Scalar>& program, Index row) const {
    return sides[row] > 0 ? program.upper()[row] : program.lower()[row];
  }

  /// Returns their relative size.
  Scalar form_right_sides(const QuadraticProgram<Scalar>& program) {
    program.gradient(x, move_);
    const Scalar force = max_norm(move_);
    Scalar error = 0;
    for (Index i = 0; i < sides.size(); ++i) {
      forces_[i] = 0;
      if (sides[i] == 0) continue;
      forces_[i] = bound(program, i) - values_[i];
      error = std::max(error, std::abs(forces_[i]) / std::max(Scalar(1), std::abs(values_[i])));
      for_each_in_row(program.matrix(), i,
                      [&](Index j, Scalar value) { move_[j] += multipliers[i] * value; });
    }
    move_ = -move_;
    return std::max(error, max_norm(move_) / std::max(Scalar(1), force));
  }

  bool apply(const QuadraticProgram<Scalar>& program, PenalizedSystem<Scalar>& system) {
    system.solve(move_, forces_);
    x += move_;
    multipliers += forces_.cwiseProduct(sides.cwiseAbs().template cast<Scalar>());
    values_.noalias() = program.matrix() * x;
    return all_finite(x) && all_finite(multipliers);
  }

  Index revise(const QuadraticProgram<Scalar>& program, const Equilibration<Scalar>& scales,
               Scalar tolerance, Scalar unit) {
    const Scalar slack = tolerance / 10;
    Index changes = 0;
    for (Index i = 0; i < sides.size(); ++i) {
      const Scalar lower = program.lower()[i];
      const Scalar upper = program.upper()[i];
      if (lower == upper) continue;
      if (sides[i] == 0) {
        const Scalar past = values_[i] - std::clamp(values_[i], lower, upper);
        if (std::abs(past) * std::max(Scalar(1), scales.rows[i]) <= slack) continue;
        sides[i] = past > 0 ? 1 : -1;
      } else {
        if (sides[i] * multipliers[i] >= -slack * std::min(Scalar(1), unit) * scales.rows[i]) {
          if (sides[i] * multipliers[i] < 0) multipliers[i] = 0;
          continue;
        }
        sides[i] = 0;
      }
      ++changes;
    }
    return changes;
  }

  Vector<Scalar> values_;  ///< Ax
  Vector<Scalar> weights_;
  Vector<Scalar> forces_;
  Vector<Scalar> shifts_;
  Vector<Scalar> move_;
  int rounds_ = 0;
};

}  // namespace hestenes::detail
