#pragma once

#include "hestenes/methods/admm/blocks/block.hpp"

namespace hestenes::detail {

/// What one shard adds to the stopping test. Over several shards, each entry is a sum.
struct Tally {
  static constexpr Index entries = 5;

  double objective = 0;
  double stationarity = 0;
  double distance = 0;  ///< from the common point to the shard's set
  double slope = 0;     ///< of the objective, where the verdict can hang on it
  double yielding = 0;  ///< shards that can still lower the residual

  void add_to(Dense auto&& sums) const {
    Index k = 0;
    for (const double entry : {objective, stationarity, distance, slope, yielding}) {
      sums[k++] += entry;
    }
  }

  static Tally read(const Dense auto& sums) {
    return {sums[0], sums[1], sums[2], sums[3], sums[4]};
  }
};

/// One term of a consensus or sharing problem with all that it writes, so that threads share
/// nothing.
template <class F, Real Scalar>
struct Shard {
  Shard(F& term, const LinearMap<Scalar>& identity)
      : block(term, identity), x(Vector<Scalar>::Zero(identity.cols())), tested(x), force(x) {}

  /// x ← argmin f + ρ/2‖x − target‖²
  template <Dense Target>
  bool solve(const Target& target, Scalar penalty) {
    force = target;
    tested = x;
    if (!all_finite(force) || !block.minimize(force, penalty, tested, budget)) return false;
    x.swap(tested);
    return true;
  }

  /// Tallies the point `tested` under `force`. The slope is measured only if the shard passes.
  bool test(Scalar scale, Scalar tolerance, bool needs_slope) {
    tally.objective = block.value(tested, budget);
    if (!std::isfinite(tally.objective)) return false;
    tally.stationarity = block.stationarity(tested, force, scale, budget);
    tally.slope = needs_slope && tally.stationarity <= tolerance ? block.slope(tested, budget) : 0;
    return !budget.exhausted();
  }

  Block<F, Scalar> block;
  Vector<Scalar> x;
  Vector<Scalar> tested;
  Vector<Scalar> force;
  Budget budget;
  Tally tally;
  bool succeeded = true;
};

}  // namespace hestenes::detail
