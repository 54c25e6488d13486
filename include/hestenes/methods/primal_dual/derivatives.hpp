#pragma once

#include "hestenes/core/sparse.hpp"

namespace hestenes::detail {

/// sum += Jᵀy
template <class Jacobian, Dense Multipliers, Dense Sum>
void add_weighted_rows(const Jacobian& jacobian, const Multipliers& multipliers, Sum& sum) {
  for (Index row = 0; row < multipliers.size(); ++row) {
    const auto weight = multipliers[row];
    if (weight == 0) continue;
    if constexpr (Sparse<Jacobian>) {
      for_each_in_row(jacobian, row,
                      [&](Index column, auto entry) { sum[column] += weight * entry; });
    } else if constexpr (Jacobian::RowsAtCompileTime != 0) {
      sum += weight * jacobian.row(row).transpose();
    }
  }
}

/// Room for ∇f and J, if a stepper keeps them.
template <class Evaluator, bool Kept>
struct Derivatives {
  explicit Derivatives(Evaluator& /*evaluator*/) {}
};

template <class Evaluator>
struct Derivatives<Evaluator, true> {
  explicit Derivatives(Evaluator& evaluator)
      : gradient(Evaluator::Point::Zero(evaluator.variables())),
        jacobian(evaluator.make_jacobian()) {}

  typename Evaluator::Point gradient;
  typename Evaluator::Jacobian jacobian;
};

}  // namespace hestenes::detail
