#include "nonlinear/harness.hpp"

#include <Eigen/SparseCholesky>
#include <vector>

namespace nonlinear {

double kkt_residual(const Snapshot& at, double near) {
  if (!at.x.allFinite() || !at.values.allFinite()) return infinity;
  struct Active {
    double above_lower, below_upper;
  };
  std::vector<Active> active;
  std::vector<Eigen::Triplet<double>> entries;
  double worst = 0;
  const auto consider = [&](double value, double lower, double upper) {
    worst = std::max({worst, lower - value, value - upper});
    if (value - lower > near && upper - value > near) return false;
    active.push_back({value - lower, upper - value});
    return true;
  };
  for (Index i = 0; i < at.values.size(); ++i) {
    if (!consider(at.values[i], at.lower[i], at.upper[i])) continue;
    hs::for_each_in_row(at.jacobian, i, [&](Index j, double value) {
      entries.emplace_back(j, active.size() - 1, value);
    });
  }
  for (Index j = 0; j < at.x.size(); ++j) {
    if (consider(at.x[j], at.lowest[j], at.highest[j]))
      entries.emplace_back(j, active.size() - 1, 1);
  }
  Vector residual = at.gradient, fitted = Vector::Zero(std::ssize(active));
  if (!active.empty()) {
    Eigen::SparseMatrix<double> normals(at.x.size(), fitted.size());
    normals.setFromTriplets(entries.begin(), entries.end());
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
    factors.setShift(1e-12).compute(normals.transpose() * normals);
    for (int round = 0; round < 3; ++round) {
      fitted -= factors.solve(normals.transpose() * residual).eval();
      residual = at.gradient + normals * fitted;
    }
  }
  if (!residual.allFinite()) return infinity;
  for (Index k = 0; k < fitted.size(); ++k) {
    const double gap = fitted[k] > 0 ? active[k].below_upper : active[k].above_lower;
    const bool equality = active[k].below_upper + active[k].above_lower == 0;
    if (!equality) worst = std::max(worst, std::abs(fitted[k]) * std::min(1.0, std::abs(gap)));
  }
  return std::max(worst, hs::max_norm(residual));
}

}  // namespace nonlinear
