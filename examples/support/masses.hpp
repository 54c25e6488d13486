#pragma once

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <array>
#include <vector>

namespace support {

/// Model predictive control of six unit masses in a line, joined to each other and to two walls by
/// unit springs, with forces on four of them. The state holds positions, then velocities.
///
///   minimise ½ Σ (‖state‖² + 0.1‖input‖²)  subject to  |state| ≤ 4,  |input| ≤ 0.5
struct Masses {
  static constexpr Eigen::Index states = 12;
  static constexpr Eigen::Index inputs = 4;
  static constexpr double most_state = 4;
  static constexpr double most_input = 0.5;
  static constexpr double input_weight = 0.1;

  Eigen::Index horizon;
  Eigen::MatrixXd drift;  ///< next state = drift·state + control·input, half a second later
  Eigen::MatrixXd control;
  Eigen::VectorXd first_state = Eigen::VectorXd::Zero(states);

  explicit Masses(Eigen::Index steps = 20) : horizon(steps) {
    constexpr Eigen::Index size = states + inputs;
    Eigen::MatrixXd rate = Eigen::MatrixXd::Zero(size, size);
    for (int i = 0; i < 6; ++i) {
      rate(i, 6 + i) = 1;
      rate(6 + i, i) = -2;
      if (i > 0) rate(6 + i, i - 1) = rate(5 + i, i) = 1;
    }
    constexpr std::array<int, inputs> pushed{0, 2, 3, 5};
    for (int k = 0; k < inputs; ++k) rate(6 + pushed[k], states + k) = 1;
    Eigen::MatrixXd term = Eigen::MatrixXd::Identity(size, size);
    Eigen::MatrixXd exponential = term;
    for (int k = 1; k < 30; ++k) {
      term = term.lazyProduct(rate).eval() * (0.5 / k);
      exponential += term;
    }
    drift = exponential.topLeftCorner(states, states);
    control = exponential.topRightCorner(states, inputs);
    first_state.head(6) << 2, -1, 1.5, -2, 1, 2;
  }

  /// The variables are each stage's input and the state that it leads to.
  [[nodiscard]] Eigen::Index variables() const { return horizon * (inputs + states); }

  [[nodiscard]] Eigen::SparseMatrix<double> hessian() const {
    Eigen::SparseMatrix<double> matrix(variables(), variables());
    matrix.setIdentity();
    Eigen::Map<Eigen::MatrixXd>(matrix.valuePtr(), inputs + states, horizon)
        .topRows(inputs)
        .setConstant(input_weight);
    return matrix;
  }

  /// The dynamics of every stage, then one row for each variable.
  [[nodiscard]] Eigen::SparseMatrix<double> rows() const {
    std::vector<Eigen::Triplet<double, Eigen::Index>> entries;
    for (Eigen::Index stage = 0; stage < horizon; ++stage) {
      const Eigen::Index input = stage * (inputs + states);
      for (Eigen::Index i = 0; i < states; ++i) {
        const Eigen::Index row = stage * states + i;
        entries.emplace_back(row, input + inputs + i, 1);
        for (Eigen::Index j = 0; j < inputs; ++j)
          entries.emplace_back(row, input + j, -control(i, j));
        for (Eigen::Index j = 0; stage > 0 && j < states; ++j) {
          entries.emplace_back(row, input - states + j, -drift(i, j));
        }
      }
    }
    for (Eigen::Index j = 0; j < variables(); ++j) entries.emplace_back(horizon * states + j, j, 1);
    Eigen::SparseMatrix<double> matrix(horizon * states + variables(), variables());
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
  }

  /// The rows' upper bounds for side = 1, and the lower ones for side = −1.
  [[nodiscard]] Eigen::VectorXd bounds(const Eigen::VectorXd& state, double side) const {
    Eigen::VectorXd all = Eigen::VectorXd::Zero(horizon * states + variables());
    all.head(states) = drift * state;
    Eigen::Map<Eigen::MatrixXd> stages(all.data() + horizon * states, inputs + states, horizon);
    stages.topRows(inputs).setConstant(side * most_input);
    stages.bottomRows(states).setConstant(side * most_state);
    return all;
  }
};

}  // namespace support
