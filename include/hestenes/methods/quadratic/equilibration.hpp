#pragma once

#include "hestenes/methods/quadratic/program.hpp"

namespace hestenes::detail {

/// Ruiz's scales D and E, with which every row of [DPD/κ, DAᵀE; EAD, 0] has a largest entry near 1.
/// They weight penalties and tests. The data stay as given, since LDLᵀ ignores scaling.
template <Real Scalar>
class Equilibration {
 public:
  Equilibration(Index variables, Index row_count)
      : columns(Vector<Scalar>::Ones(variables)),
        rows(Vector<Scalar>::Ones(row_count)),
        curvatures(variables),
        largest_(variables) {}

  Vector<Scalar> columns;     ///< D
  Vector<Scalar> rows;        ///< E
  Vector<Scalar> curvatures;  ///< the largest entry in each column of DPD

  void compute(const QuadraticProgram<Scalar>& program) {
    columns.setOnes();
    measure_curvatures(program);
    for (int pass = 0; pass < most_passes; ++pass) {
      const Scalar mean = curvatures.mean();
      largest_ = curvatures * (mean > 0 ? 1 / mean : 0);
      for (Index i = 0; i < rows.size(); ++i) {
        // A row is scaled in full first, so that its own units leave no trace.
        Scalar norm = 0;
        int count = 0;
        for_each_in_row(program.matrix(), i, [&](Index j, Scalar value) {
          norm = std::max(norm, std::abs(value) * columns[j]);
          ++count;
        });
        rows[i] = std::isnormal(norm) ? 1 / norm : 1;
        if (count < 2 || pass + 1 == most_passes) continue;
        for_each_in_row(program.matrix(), i, [&](Index j, Scalar value) {
          largest_[j] = std::max(largest_[j], rows[i] * std::abs(value) * columns[j]);
        });
      }
      if (pass + 1 == most_passes) break;
      for (Index j = 0; j < columns.size(); ++j) {
        if (std::isnormal(largest_[j])) columns[j] /= std::sqrt(largest_[j]);
      }
      measure_curvatures(program);
    }
  }

  /// κ, the size of the objective's gradient in the scaled variables. A power of two, so that small
  /// changes of q keep a factorisation.
  [[nodiscard]] Scalar objective(const QuadraticProgram<Scalar>& program) const {
    const Scalar size =
        std::max(curvatures.mean(), max_norm(columns.cwiseProduct(program.linear())));
    return std::isnormal(size) ? std::ldexp(Scalar(1), std::ilogb(size)) : 1;
  }

 private:
  static constexpr int most_passes = 4;

  void measure_curvatures(const QuadraticProgram<Scalar>& program) {
    curvatures.setZero();
    for_each_entry(program.quadratic(), [&](Index i, Index j, Scalar value) {
      const Scalar size = std::abs(value) * columns[i] * columns[j];
      curvatures[i] = std::max(curvatures[i], size);
      curvatures[j] = std::max(curvatures[j], size);
    });
  }

  Vector<Scalar> largest_;
};

}  // namespace hestenes::detail
