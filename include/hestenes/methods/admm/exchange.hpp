#pragma once

#include "hestenes/core/types.hpp"

namespace hestenes {

/// A `Consensus` or a `Sharing`.
template <class P>
concept ShardedProblem = requires(P& problem) {
  problem.shards();
  std::remove_cvref_t<P>::shares;
};

/// Joins the processes that hold the shards of one problem.
class Exchange {
 public:
  virtual ~Exchange() = default;
  /// Replaces each entry by its sum over all processes.
  virtual void sum(View<double> message) = 0;
};

}  // namespace hestenes
