#pragma once

#include <Eigen/Core>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/measure.hpp"

namespace semi {

/// min f(x) subject to c(x) ≤ 0, with one row for each point of a grid on W. Derivatives are exact.
class Gridded {
 public:
  virtual ~Gridded() = default;

  [[nodiscard]] virtual int rows() const = 0;
  /// A derivative is written unless its pointer is null. The Jacobian is dense, row by row.
  virtual double objective(const double* x, double* gradient) const = 0;
  virtual void constraints(const double* x, double* values, double* jacobian) const = 0;
  /// The lower triangle, row by row.
  virtual void hessian(const double* x, double weight, const double* multipliers,
                       double* out) const = 0;
};

/// By Hestenes, set-up included.
using Solve = std::function<Eigen::VectorXd(double tolerance)>;

struct Workload {
  std::string name;
  Eigen::VectorXd start;
  int usual_side;  ///< 2,001 points on a line and 101 on each side of a square
  /// max(|f − f*|/max(1, |f*|), max ψ), with ψ maximised over all of W by the test's own code.
  std::function<double(const Eigen::VectorXd&)> error;
  std::function<std::unique_ptr<Gridded>(int side)> grid;
  std::vector<std::pair<std::string, Solve>> methods;
  double accuracy;
};

const std::vector<Workload>& workloads();

/// Sets a solver up for one grid, and returns the call that solves from the start.
using Prepare = std::function<std::function<Eigen::VectorXd()>(
    const Gridded&, const Eigen::VectorXd&, double accuracy)>;

struct Peer {
  std::string name;
  int most_rows;
  bool slow;  ///< runs only on the coarsest grid
  Prepare prepare;
};

inline std::vector<Peer>& peers() {
  static std::vector<Peer> linked;
  return linked;
}

}  // namespace semi
