#pragma once

#include <Eigen/SparseCore>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

using Sparse = Eigen::SparseMatrix<double>;

struct Lasso;

/// minimise ½xᵀPx + qᵀx  subject to  l ≤ Ax ≤ u,  with all of P stored.
struct Program {
  Sparse quadratic;
  Eigen::VectorXd linear;
  Sparse matrix;
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
  std::shared_ptr<const Lasso> lasso = nullptr;  ///< of which this is the dual
};

struct Answer {
  Eigen::VectorXd x;
  Eigen::VectorXd multipliers;
};

/// One solver with one program, already copied to the solver's own input format.
class Session {
 public:
  virtual ~Session() = default;
  /// Sets up and solves.
  virtual Answer cold(double tolerance) = 0;
  /// Solves again with other vectors.
  virtual Answer again(const Program& program) = 0;
};

struct Contender {
  std::string solver;
  std::string setting;
  /// The first tolerance to try, over the accuracy. It is tightened until the answer passes.
  double looseness;
  /// May return null for a program that the setting does not suit.
  std::function<std::unique_ptr<Session>(const Program&)> open;
};

std::vector<Contender> double_contenders();
std::vector<Contender> float_contenders();
std::vector<Contender> osqp_contenders();
std::vector<Contender> proxqp_contenders();

}  // namespace bench
