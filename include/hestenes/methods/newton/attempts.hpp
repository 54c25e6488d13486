#pragma once

#include <array>

#include "hestenes/methods/newton/barrier_steps.hpp"

namespace hestenes::newton {

/// One run of the barrier, from the user's start.
struct Attempt {
  BarrierSettings settings;
  double largest_gradient = 100;  ///< after scaling
  double scatter = 0;             ///< how far the start is displaced, relative to its size
};

/// The first attempt is close to a plain Newton method. The second is a soft penalty, which gets
/// past inconsistent linearisations. Later ones also move the start, further each time.
inline Attempt attempt(int number, bool has_objective) {
  if (number == 0) {
    // Without an objective the multipliers vanish, and any softness only slows the rows down.
    if (!has_objective) return {{.softness = 1e-16, .estimate_multipliers = false}};
    return {};
  }
  if (number == 1) return {{.softness = 1e-4, .lead = 100}};
  constexpr std::array<Attempt, 3> scattered{{
      {{.barrier = 1e-3, .softness = 1e-10, .lead = 10, .estimate_multipliers = false}, 100, 0.1},
      {{.barrier = 10, .softness = 1e-4, .margin = 0.3}, 100, 1},
      {{.barrier = 1, .softness = 0.1, .margin = 0.1, .lead = 10, .estimate_multipliers = false},
       1,
       3},
  }};
  return scattered[static_cast<std::size_t>(number - 2) % scattered.size()];
}

/// Goes to the origin, displaced by up to `scatter` times its size and moved inside the box.
template <Real Scalar>
bool go_to_start(Workspace<Scalar>& work, const Vector<Scalar>& origin, Scalar margin,
                 Scalar scatter, int attempts) {
  const auto& box = work.model->set();
  double fraction = 0.37 * attempts;
  for (Index j = 0; j < work.variables; ++j) {
    fraction += 0.7548776662466927;  // an additive sequence that fills [0, 1) evenly
    fraction -= static_cast<int>(fraction);
    const Scalar reach =
        std::min(std::max(Scalar(1), std::abs(origin[j])), box.upper(j) - box.lower(j));
    const Scalar value = origin[j] + scatter * reach * static_cast<Scalar>(2 * fraction - 1);
    work.trial.x[j] = inside(value, box.lower(j), box.upper(j), margin);
  }
  return (work.differentiated() && work.trial.x == work.current.x) || work.jump_to(work.trial.x);
}

}  // namespace hestenes::newton
