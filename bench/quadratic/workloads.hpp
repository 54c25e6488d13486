#pragma once

#include <limits>

#include "contender.hpp"
#include "harness/measure.hpp"
#include "support/masses.hpp"
#include "support/random.hpp"

// The four random families follow the benchmark of Stellato et al., "OSQP: an operator splitting
// solver for quadratic programs" (2020).

namespace bench {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// max(‖Px + q + Aᵀy‖∞, ‖Ax − clip(Ax + y)‖∞), which uses no solver's code.
inline double kkt_error(const Program& program, const Answer& answer) {
  if (!answer.x.allFinite() || !answer.multipliers.allFinite()) return unbounded;
  const VectorXd rows = program.matrix * answer.x;
  const VectorXd dual = program.quadratic * answer.x + program.linear +
                        program.matrix.transpose() * answer.multipliers;
  const VectorXd clipped =
      (rows + answer.multipliers).cwiseMax(program.lower).cwiseMin(program.upper);
  return std::max(dual.lpNorm<Eigen::Infinity>(), (rows - clipped).lpNorm<Eigen::Infinity>());
}

/// Assembles a sparse matrix from blocks.
class Blocks {
 public:
  Blocks& add(Index row, Index column, const MatrixXd& block) {
    for (Index j = 0; j < block.cols(); ++j) {
      for (Index i = 0; i < block.rows(); ++i) {
        if (block(i, j) != 0) entries_.emplace_back(row + i, column + j, block(i, j));
      }
    }
    return *this;
  }

  Blocks& identity(Index row, Index column, Index size, double scale = 1) {
    for (Index k = 0; k < size; ++k) entries_.emplace_back(row + k, column + k, scale);
    return *this;
  }

  [[nodiscard]] Sparse matrix(Index rows, Index columns) const {
    Sparse result(rows, columns);
    result.setFromTriplets(entries_.begin(), entries_.end());
    return result;
  }

 private:
  std::vector<Eigen::Triplet<double, Index>> entries_;
};

inline MatrixXd thinned(MatrixXd matrix, double density, support::Random& random) {
  for (double& entry : matrix.reshaped()) entry *= random.uniform() < density ? 1 : 0;
  return matrix;
}

/// Starts a program whose rows are all `≥ 0`, without a linear term.
inline Program assemble(const Blocks& quadratic, const Blocks& matrix, Index variables,
                        Index rows) {
  return {quadratic.matrix(variables, variables), VectorXd::Zero(variables),
          matrix.matrix(rows, variables), VectorXd::Zero(rows),
          VectorXd::Constant(rows, unbounded)};
}

inline Program random_program(Index size, support::Random random) {
  const MatrixXd root = thinned(random.normal_matrix(size, size), 0.15, random);
  const Index rows = 10 * size;
  Program program = assemble(
      Blocks().add(0, 0, root * root.transpose()).identity(0, 0, size, 1e-2),
      Blocks().add(0, 0, thinned(random.normal_matrix(rows, size), 0.15, random)), size, rows);
  program.linear = random.normal_vector(size);
  program.lower = random.uniform_vector(rows, -1, 0);
  program.upper = random.uniform_vector(rows, 0, 1);
  return program;
}

/// minimise xᵀDx + yᵀy − μᵀx  subject to  y = Fᵀx,  Σx = 1,  x ≥ 0
inline Program portfolio(Index factors, support::Random random) {
  const Index assets = 100 * factors;
  Blocks quadratic;
  for (Index j = 0; j < assets; ++j) {
    quadratic.identity(j, j, 1, 2 * random.uniform(0, std::sqrt(static_cast<double>(factors))));
  }
  Program program =
      assemble(quadratic.identity(assets, assets, factors, 2),
               Blocks()
                   .add(0, 0, thinned(random.normal_matrix(factors, assets), 0.5, random))
                   .identity(0, assets, factors, -1)
                   .add(factors, 0, MatrixXd::Ones(1, assets))
                   .identity(factors + 1, 0, assets),
               assets + factors, assets + factors + 1);
  program.linear.head(assets) = -random.normal_vector(assets);
  program.lower[factors] = 1;
  program.upper.head(factors + 1) = program.lower.head(factors + 1);
  return program;
}

/// minimise xᵀx + Σt  subject to  t ≥ 1 − label·(sampleᵀx),  t ≥ 0
inline Program svm(Index features, support::Random random) {
  const Index samples = 100 * features;
  const auto size = static_cast<double>(features);
  const MatrixXd margins = thinned(
      random.normal_matrix(samples, features).array() / std::sqrt(size) + 1 / size, 0.15, random);
  Program program = assemble(Blocks().identity(0, 0, features, 2),
                             Blocks()
                                 .add(0, 0, margins)
                                 .identity(0, features, samples)
                                 .identity(samples, features, samples),
                             features + samples, 2 * samples);
  program.linear.tail(samples).setOnes();
  program.lower.head(samples).setOnes();
  return program;
}

/// minimise uᵀu + 2Σ(r + s)  subject to  Dx − b = u + r − s,  r ≥ 0,  s ≥ 0
inline Program huber(Index features, support::Random random) {
  const Index samples = 100 * features;
  const MatrixXd design = thinned(random.normal_matrix(samples, features), 0.15, random);
  VectorXd target =
      design * random.normal_vector(features) / std::sqrt(static_cast<double>(features));
  for (double& entry : target) {
    entry += random.uniform() < 0.95 ? random.normal() / 2 : random.uniform(0, 10);
  }
  Program program = assemble(Blocks().identity(features, features, samples, 2),
                             Blocks()
                                 .add(0, 0, design)
                                 .identity(0, features, samples, -1)
                                 .identity(0, features + samples, samples, -1)
                                 .identity(0, features + 2 * samples, samples)
                                 .identity(samples, features + samples, 2 * samples),
                             features + 3 * samples, 3 * samples);
  program.linear.tail(2 * samples).setConstant(2);
  program.lower.head(samples) = program.upper.head(samples) = target;
  return program;
}

/// The control problem at one state. The condensed form has the inputs as its only variables.
inline Program control(const support::Masses& masses, const VectorXd& state, bool condensed) {
  Program sparse{masses.hessian(), VectorXd::Zero(masses.variables()), masses.rows(),
                 masses.bounds(state, -1), masses.bounds(state, 1)};
  if (!condensed) return sparse;
  // All variables = response·(inputs, 1).
  constexpr Index inputs = support::Masses::inputs;
  constexpr Index states = support::Masses::states;
  const Index size = masses.horizon * inputs;
  MatrixXd response = MatrixXd::Zero(masses.variables(), size + 1);
  MatrixXd reached = MatrixXd::Zero(states, size + 1);
  reached.col(size) = state;
  for (Index stage = 0; stage < masses.horizon; ++stage) {
    reached = masses.drift * reached;
    reached.middleCols(stage * inputs, inputs) = masses.control;
    response.block(stage * (inputs + states), stage * inputs, inputs, inputs).setIdentity();
    response.middleRows(stage * (inputs + states) + inputs, states) = reached;
  }
  const MatrixXd cost = response.transpose() * (sparse.quadratic * response);
  const MatrixXd symmetric = cost.topLeftCorner(size, size).selfadjointView<Eigen::Lower>();
  return {symmetric.sparseView(), cost.col(size).head(size), response.leftCols(size).sparseView(),
          sparse.lower.tail(masses.variables()) - response.col(size),
          sparse.upper.tail(masses.variables()) - response.col(size)};
}

/// minimise ½‖Dw − b‖² + λ‖w‖₁
struct Lasso {
  MatrixXd design;
  VectorXd target;
  double weight;

  Lasso(Index samples, Index features, support::Random random)
      : design(random.uniform_matrix(samples, features) *
               std::sqrt(3 / static_cast<double>(samples))) {
    VectorXd truth = VectorXd::Zero(features);
    for (Index j = 0; j < features; j += 50) truth[j] = j % 100 == 0 ? 1 : -1;
    target = design * truth + random.uniform_vector(samples, -0.01, 0.01);
    weight = 0.1 * (design.transpose() * target).lpNorm<Eigen::Infinity>();
  }

  /// minimise ½‖ν‖² + bᵀν  subject to  |Dᵀν| ≤ λ,  the peers' fastest form. Its multipliers are −w.
  [[nodiscard]] Program dual() const {
    const VectorXd bound = VectorXd::Constant(design.cols(), weight);
    return {Blocks().identity(0, 0, design.rows()).matrix(design.rows(), design.rows()),
            target,
            design.transpose().sparseView(),
            -bound,
            bound,
            std::make_shared<Lasso>(*this)};
  }
};

}  // namespace bench
