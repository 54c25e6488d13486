#pragma once

#include <cstdint>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/sparse.hpp"

namespace hestenes::detail {

/// Writes ‖Jᵢ‖².
template <class Jacobian, Dense Rows>
void squared_row_norms(const Jacobian& jacobian, Rows& norms) {
  norms.setZero();
  for (Index row = 0; row < norms.size(); ++row) {
    for_each_in_row(jacobian, row, [&](Index, auto entry) { norms[row] += entry * entry; });
  }
}

/// Estimates ‖Jᵢ‖² without a Jacobian, as the mean of (Jᵢz)² over directions z with independent
/// entries of variance 1. Each costs one evaluation, however many rows there are. `point` and
/// `values` are scratch.
template <class Evaluator, Dense Point, Dense Rows>
void probe_row_norms(Evaluator& evaluator, const Point& x, const Rows& constraints, int probes,
                     std::uint64_t seed, Point& point, Rows& values, Rows& norms) {
  using Scalar = typename Point::Scalar;
  const Scalar length = std::cbrt(epsilon<Scalar>) * std::max(Scalar(1), max_norm(x));
  norms.setZero();
  for (int probe = 0; probe < probes && norms.size() > 0; ++probe) {
    for (Index j = 0; j < x.size(); ++j) {
      seed = seed * 6364136223846793005U + 1442695040888963407U;  // Knuth's generator for MMIX
      const double uniform = static_cast<double>(seed >> 11U) * 0x1p-52 - 1;
      point[j] = x[j] + length * static_cast<Scalar>(std::sqrt(3.0) * uniform);
    }
    evaluator.set().project(point);
    Scalar objective = 0;
    if (!evaluator.evaluate(point, objective, values)) continue;
    norms += ((values - constraints) / length).cwiseAbs2() / static_cast<Scalar>(probes);
  }
}

}  // namespace hestenes::detail
