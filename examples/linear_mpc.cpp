// Linear model predictive control in closed loop. The solver is set up once; each step then changes
// the bounds and starts from the last solution, without allocating.

#include <hestenes/methods/quadratic/quadratic_method.hpp>
#include <iostream>

#include "support/masses.hpp"
#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using support::Masses;

/// The independent answer: projected gradient steps with momentum on the inputs alone. It holds
/// while no state reaches its bound.
VectorXd first_input(const Masses& masses, const VectorXd& state) {
  MatrixXd inputs = MatrixXd::Zero(Masses::inputs, masses.horizon);
  MatrixXd ahead = inputs;
  MatrixXd states(Masses::states, masses.horizon);
  for (int k = 0; k < 3000; ++k) {
    VectorXd reached = state;
    for (Eigen::Index t = 0; t < masses.horizon; ++t) {
      states.col(t) = reached = masses.drift * reached + masses.control * ahead.col(t);
    }
    MatrixXd next = (1 - 0.005 * Masses::input_weight) * ahead;
    VectorXd adjoint = VectorXd::Zero(Masses::states);
    for (Eigen::Index t = masses.horizon - 1; t >= 0; --t) {
      adjoint = masses.drift.transpose() * adjoint + states.col(t);
      next.col(t) -= 0.005 * masses.control.transpose() * adjoint;
    }
    next = next.cwiseMax(-Masses::most_input).cwiseMin(Masses::most_input);
    ahead = next + 0.95 * (next - inputs);
    inputs = next;
  }
  return inputs.col(0);
}

int main() {
  const Masses masses;
  const VectorXd zero = VectorXd::Zero(masses.variables());
  VectorXd state = masses.first_state;
  VectorXd lower = masses.bounds(state, -1);
  VectorXd upper = masses.bounds(state, 1);
  hs::Solver solver(hs::QuadraticProgram(masses.hessian(), zero, masses.rows(), lower, upper));

  support::Random random(1);
  bool right = solver.solve(zero).solved();
  for (int step = 0; step < 60 && right; ++step) {
    const auto input = solver.result().x.head(Masses::inputs);
    if (step % 10 == 0) {
      const double error = (input - first_input(masses, state)).cwiseAbs().maxCoeff();
      std::cout << "step " << step << ": |state| " << state.norm() << ", "
                << solver.result().iterations << " iterations, " << error
                << " from projected gradient\n";
      right = error < 1e-4;
    }
    state = masses.drift * state + masses.control * input;
    state.tail(6) += random.uniform_vector(6, -0.05, 0.05);

    // The state enters through the first stage's dynamics.
    lower.head(Masses::states).noalias() = masses.drift * state;
    upper.head(Masses::states) = lower.head(Masses::states);
    solver.problem().update_bounds(lower, upper);
    right = solver.solve(solver.result()).solved() && right;
  }
  return right && state.norm() < 0.5 ? 0 : 1;
}
