#pragma once

#include "hestenes/dual/dual_state.hpp"
#include "support/checks.hpp"

namespace hestenes::testing {

/// The dual side of the rows c ≤ upper.
template <class Updater>
auto at_most(Updater updater, std::initializer_list<double> upper) {
  const auto rows = static_cast<Index>(upper.size());
  return DualState(std::move(updater), Eigen::VectorXd::Constant(rows, -infinity), vector(upper));
}

}  // namespace hestenes::testing
