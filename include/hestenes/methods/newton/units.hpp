#pragma once

#include "hestenes/methods/newton/workspace.hpp"

namespace hestenes::newton {

/// Variables whose natural sizes lie further apart than this get units of their own.
inline constexpr double widest_spread = 1e8;

/// The ratio of the largest entry to the smallest that is not 0.
template <Dense Sizes>
double spread(const Sizes& sizes) {
  double least = infinity;
  double most = 0;
  for (Index j = 0; j < sizes.size(); ++j) {
    if (sizes[j] > 0) least = std::min<double>(least, sizes[j]);
    most = std::max<double>(most, sizes[j]);
  }
  return most / least;
}

/// Finds a unit for each variable by Ruiz's equilibration of the KKT matrix at the current point,
/// and says whether they are needed. Units are powers of two, so that converting loses nothing.
template <Real Scalar>
bool find_units(Workspace<Scalar>& work, Vector<Scalar>& units) {
  units = work.gradient.cwiseAbs();
  for (Index i = 0; i < work.rows; ++i) {
    for_each_in_row(work.jacobian, i,
                    [&](Index j, Scalar entry) { units[j] = std::max(units[j], std::abs(entry)); });
  }
  if (spread(units) < widest_spread) return false;

  work.choose_scales(100);
  work.multipliers.setOnes();  // shows the rows' curvature too
  if (!work.load_kkt()) return false;
  Vector<Scalar>& scales = work.solution;
  Vector<Scalar>& norms = work.right_side;
  scales.setOnes();
  for (int round = 0; round < 20; ++round) {
    norms.setZero();
    for (Index j = 0; j < work.variables; ++j) {
      for (typename SparseMatrix<Scalar>::InnerIterator entry(work.kkt.matrix(), j); entry;
           ++entry) {
        const Index i = entry.row();
        const Scalar size = std::abs(i == j ? work.kkt.hessian_diagonal()[j] : entry.value()) *
                            scales[i] * scales[j];
        norms[i] = std::max(norms[i], size);
        norms[j] = std::max(norms[j], size);
      }
    }
    for (Index i = 0; i < scales.size(); ++i) scales[i] /= norms[i] > 0 ? std::sqrt(norms[i]) : 1;
  }

  // Equilibration fixes only ratios, so the geometric mean stays 1.
  Scalar exponents = 0;
  Scalar count = 0;
  for (Index j = 0; j < work.variables; ++j) {
    if (norms[j] > 0) exponents += std::logb(scales[j]), ++count;
  }
  for (Index j = 0; j < work.variables; ++j) {
    const Scalar exponent = norms[j] > 0 ? std::logb(scales[j]) - std::round(exponents / count) : 0;
    units[j] = std::exp2(std::clamp(exponent, Scalar(-60), Scalar(60)));
  }
  return spread(units) >= widest_spread;
}

}  // namespace hestenes::newton
