#pragma once

#include <Eigen/Core>
#include <cstddef>

namespace hestenes::testing {

/// Calls of operator new on this thread so far.
std::size_t new_calls();

/// How often the call used operator new. An allocation by Eigen fails Eigen's own assertion.
template <class Call>
std::size_t allocations_in(Call call) {
  const std::size_t before = new_calls();
  Eigen::internal::set_is_malloc_allowed(false);
  call();
  Eigen::internal::set_is_malloc_allowed(true);
  return new_calls() - before;
}

}  // namespace hestenes::testing
