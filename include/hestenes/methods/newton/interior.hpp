#pragma once

#include <vector>

#include "hestenes/methods/newton/workspace.hpp"

namespace hestenes::newton {

/// One finite bound on a variable or on a row's slack.
template <Real Scalar>
struct Wall {
  int entry;
  bool alone;       ///< the entry has no second bound
  Scalar sign;      ///< +1 for a lower bound, −1 for an upper
  Scalar distance;  ///< t > 0, kept apart from x so that rounding cannot make it 0
  Scalar force;     ///< the multiplier z > 0
  Scalar target;    ///< the step aims at t·z = target
  Scalar force_step;
};

template <Real Scalar>
struct StepLengths {
  Scalar primal = 1;
  Scalar dual = 1;
};

/// The nearest value that keeps from each bound the share `margin` of that bound's size, or of the
/// interval if that is smaller.
template <Real Scalar>
Scalar inside(Scalar value, Scalar lower, Scalar upper, Scalar margin) {
  if (margin == 0) return std::clamp(value, lower, upper);
  const auto gap = [&](Scalar bound) {
    return margin * std::min(std::max(Scalar(1), std::abs(bound)), upper - lower);
  };
  if (lower > -infinite<Scalar>) value = std::max(value, lower + gap(lower));
  if (upper < infinite<Scalar>) value = std::min(value, upper - gap(upper));
  return value;
}

/// The primal-dual Newton step for v = (x, s) strictly inside its bounds, with c(x) − s = 0
/// regularised by the softness σ = 1/penalty. With Σ = z/t and b the barrier's gradient:
///
///   [ H + Σₓ + δ         Jᵀ        ] [dx]     [ ∇f + Jᵀy + bₓ                ]
///   [     J       −σ − (Σₛ + δ)⁻¹  ] [dy] = − [ defect + (Σₛ + δ)⁻¹(bₛ − y) ]
template <Real Scalar>
class Interior {
 public:
  Interior(Index variables, Index rows)
      : slacks(rows),
        defect(rows),
        step(variables + rows),
        barrier_gradient(variables + rows),
        stiffness_(variables + rows) {
    walls.reserve(static_cast<std::size_t>(2 * (variables + rows)));
  }

  /// Puts the slacks at the rows' values, moved inside by `margin`, and builds the walls.
  void start(const Workspace<Scalar>& work, Scalar margin) {
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = work.variables + i;
      slacks[i] =
          inside(work.scaled_row(work.current, i), work.lower[entry], work.upper[entry], margin);
    }
    step.setZero();
    build_walls(work);
  }

  /// Around the current x and slacks, which must be inside. Every force is 1.
  void build_walls(const Workspace<Scalar>& work) {
    walls.clear();
    for (Index entry = 0; entry < work.lower.size(); ++entry) {
      if (work.fixed(entry)) continue;
      const Index row = entry - work.variables;
      const Scalar value = row < 0 ? work.current.x[entry] : slacks[row];
      const bool alone = !std::isfinite(work.upper[entry] - work.lower[entry]);
      // Slack bounds give way a little, so that rows without an interior still have one.
      const Scalar give =
          row < 0 ? 0 : Scalar(1e-3) * work.tolerance * std::min(Scalar(1), work.row_scales[row]);
      for (const auto& [sign, bound] :
           {std::pair{Scalar(1), work.lower[entry]}, {Scalar(-1), work.upper[entry]}}) {
        if (!std::isfinite(bound)) continue;
        const Scalar distance = std::max(sign * (value - bound) + give, Scalar(1e-100));
        walls.push_back({static_cast<int>(entry), alone, sign, distance, 1, 0, 0});
      }
    }
  }

  void update_stiffness() {
    stiffness_.setZero();
    for (const Wall<Scalar>& wall : walls) stiffness_[wall.entry] += wall.force / wall.distance;
  }

  [[nodiscard]] bool factor(Workspace<Scalar>& work, Scalar shift, Scalar softness,
                            Scalar caution = 1) {
    for (Index j = 0; j < work.variables; ++j) {
      work.diagonal[j] =
          work.fixed(j) ? work.immovable : stiffness_[j] + shift + caution * work.regularisation(j);
    }
    shift_ = shift + Scalar(1e-30);
    for (Index entry = work.variables; entry < stiffness_.size(); ++entry) {
      work.diagonal[entry] = -softness - compliance(work, entry);
    }
    return work.kkt.factor(work.diagonal);
  }

  /// b = Σ ±(pull − target/t). The pull keeps an entry with a single bound from running away.
  void update_barrier_gradient(Scalar pull) {
    barrier_gradient.setZero();
    for (const Wall<Scalar>& wall : walls) {
      barrier_gradient[wall.entry] +=
          wall.sign * ((wall.alone ? pull : 0) - wall.target / wall.distance);
    }
  }

  /// Solves for the step in v, and leaves dy in the tail of the workspace's solution. Returns the
  /// relative residual.
  Scalar solve(Workspace<Scalar>& work, Scalar accuracy) {
    const Index variables = work.variables;
    for (Index j = 0; j < variables; ++j) {
      work.right_side[j] = work.fixed(j) ? 0 : -work.lagrangian_gradient[j] - barrier_gradient[j];
    }
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = variables + i;
      work.right_side[entry] =
          -defect[i] - compliance(work, entry) * (barrier_gradient[entry] - work.multipliers[i]);
    }
    const Scalar error = work.kkt.solve(work.right_side, work.solution, accuracy);
    for (Index j = 0; j < variables; ++j) step[j] = work.fixed(j) ? 0 : work.solution[j];
    for (Index i = 0; i < work.rows; ++i) {
      const Index entry = variables + i;
      step[entry] = compliance(work, entry) *
                    (work.solution[entry] + work.multipliers[i] - barrier_gradient[entry]);
    }
    return error;
  }

  /// Finds each dz = (target − z·dt)/t − z, and the longest steps up to 1 that use at most `reach`
  /// of any distance or force.
  StepLengths<Scalar> limits(Scalar reach) {
    StepLengths<Scalar> lengths;
    for (Wall<Scalar>& wall : walls) {
      const Scalar move = distance_step(wall);
      wall.force_step = (wall.target - wall.force * move) / wall.distance - wall.force;
      if (-move * lengths.primal > reach * wall.distance)
        lengths.primal = -reach * wall.distance / move;
      if (-wall.force_step * lengths.dual > reach * wall.force) {
        lengths.dual = -reach * wall.force / wall.force_step;
      }
    }
    return lengths;
  }

  [[nodiscard]] Scalar distance_step(const Wall<Scalar>& wall) const {
    return wall.sign * step[wall.entry];
  }

  /// Moves the slacks, distances and forces. The caller moves x and y.
  void advance(StepLengths<Scalar> lengths) {
    slacks += lengths.primal * step.tail(slacks.size());
    for (Wall<Scalar>& wall : walls) {
      wall.distance += lengths.primal * distance_step(wall);
      wall.force += lengths.dual * wall.force_step;
    }
  }

  /// Σ (pull·t − log t) after a step of this length. Products spare most of the logarithms.
  [[nodiscard]] Scalar barrier(Scalar length, Scalar pull) const {
    Scalar sum = 0;
    Scalar product = 1;
    for (const Wall<Scalar>& wall : walls) {
      const Scalar distance = wall.distance + length * distance_step(wall);
      if (wall.alone) sum += pull * distance;
      product *= distance;
      if (!(product > Scalar(1e-150) && product < Scalar(1e150)))
        sum -= std::log(std::exchange(product, 1));
    }
    return sum - std::log(product);
  }

  /// Σ t·z, which bounds the objective's distance from its optimum on a convex problem.
  [[nodiscard]] Scalar gap() const {
    Scalar sum = 0;
    for (const Wall<Scalar>& wall : walls) sum += wall.distance * wall.force;
    return sum;
  }

  /// ‖∇ᵥL‖∞ with the walls' forces. Overwrites the workspace's right side.
  Scalar dual_error(Workspace<Scalar>& work, Scalar pull) const {
    Vector<Scalar>& residual = work.right_side;
    for (Index j = 0; j < work.variables; ++j)
      residual[j] = work.fixed(j) ? 0 : work.lagrangian_gradient[j];
    for (Index i = 0; i < work.rows; ++i) {
      residual[work.variables + i] = work.fixed(work.variables + i) ? 0 : -work.multipliers[i];
    }
    for (const Wall<Scalar>& wall : walls) {
      residual[wall.entry] += wall.sign * ((wall.alone ? pull : 0) - wall.force);
    }
    return max_norm(residual);
  }

  /// c(x) − s, scaled.
  [[nodiscard]] Scalar mismatch(const Workspace<Scalar>& work, Index row) const {
    return work.scaled_row(work.current, row) - slacks[row];
  }

  [[nodiscard]] Scalar largest_mismatch(const Workspace<Scalar>& work) const {
    Scalar largest = 0;
    for (Index i = 0; i < work.rows; ++i) largest = std::max(largest, std::abs(mismatch(work, i)));
    return largest;
  }

  /// True when the objective can fall little more: the gap and the prices of both residuals are
  /// within the tolerance. The stopping test alone bounds each entry, but not their sum.
  [[nodiscard]] bool objective_settled(Workspace<Scalar>& work) const {
    dual_error(work, 0);
    const Scalar size = std::max(std::min(Scalar(1), work.objective_scale),
                                 work.objective_scale * std::abs(work.current.objective));
    Scalar price = 0;
    for (Index i = 0; i < work.rows; ++i) price += work.multipliers[i] * mismatch(work, i);
    return gap() + std::abs(dot(work.right_side, step)) + std::abs(price) <= work.tolerance * size;
  }

  std::vector<Wall<Scalar>> walls;
  Vector<Scalar> slacks;
  Vector<Scalar> defect;  ///< what the step is to remove from the rows
  Vector<Scalar> step;
  Vector<Scalar> barrier_gradient;

 private:
  [[nodiscard]] Scalar compliance(const Workspace<Scalar>& work, Index entry) const {
    return work.fixed(entry) ? 0 : 1 / (stiffness_[entry] + shift_);
  }

  Vector<Scalar> stiffness_;  ///< Σ
  Scalar shift_ = 0;
};

}  // namespace hestenes::newton
