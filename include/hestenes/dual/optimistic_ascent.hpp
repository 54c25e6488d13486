#pragma once

#include "hestenes/dual/adaptor.hpp"
#include "hestenes/dual/step_and_gain.hpp"

namespace hestenes {

struct OptimisticAscentOptions {
  double step = 0.01;    ///< η, the integral gain
  double optimism = 1;   ///< ω, the proportional gain
  double smoothing = 0;  ///< ν; above 0 it keeps noise out of the proportional term
  Order order = Order::dual_first;
  bool start_from_zero = false;  ///< ξ₋₁ = 0 instead of e₀
};

/// PI control of the multipliers:  ξ_t = νξ_{t−1} + (1 − ν)e_t,
/// y ← Π(y + ηe_t + ω_t ξ_t − ω_{t−1} ξ_{t−1}).
/// On equalities with ν = 0 the points are those of `AugmentedLagrangian` with the penalty ω, and
/// carrying ω_{t−1} keeps that so under a schedule.
template <Schedule StepSchedule = Constant, Schedule GainSchedule = Constant>
class OptimisticAscent : public detail::StepAndGain<StepSchedule, GainSchedule> {
 public:
  template <Real Scalar>
  struct Memory {
    Scalar smoothed = 0;   ///< of the row's value, so that moving a bound gives no kick
    Scalar optimism = -1;  ///< negative before the row is first seen

    template <class Archive>
    void serialize(Archive& archive) {
      archive(smoothed, optimism);
    }
  };

  explicit OptimisticAscent(OptimisticAscentOptions options = {},
                            StepSchedule step_schedule = StepSchedule(),
                            GainSchedule optimism_schedule = GainSchedule())
      : detail::StepAndGain<StepSchedule, GainSchedule>(
            {options.step, std::move(step_schedule)},
            {options.optimism, std::move(optimism_schedule)}),
        options_(options) {
    require_positive("OptimisticAscent step", options.step);
    require_nonnegative("OptimisticAscent optimism", options.optimism);
    require(options.smoothing >= 0 && options.smoothing < 1,
            "OptimisticAscent smoothing must lie in [0, 1), but is ", options.smoothing);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, Memory<Scalar>& memory, const Reading<Scalar>& reading) const {
    const auto optimism = static_cast<Scalar>(this->gain());
    const bool first = memory.optimism < 0;
    if (first) [[unlikely]] {
      memory = {options_.start_from_zero ? reading.nearest_bound(reading.value) : reading.value,
                optimism};
    }
    Scalar carried = multiplier;
    if constexpr (!std::same_as<GainSchedule, Constant>) {
      carried +=
          (optimism - memory.optimism) * (memory.smoothed - reading.nearest_bound(memory.smoothed));
      memory.optimism = optimism;
    }
    const auto smoothing = static_cast<Scalar>(options_.smoothing);
    const Scalar change = reading.value - memory.smoothed;
    carried += optimism * (1 - smoothing) * change;
    memory.smoothed = reading.value - smoothing * change;
    return detail::store_in_order(options_.order, first, multiplier,
                                  reading.ascend(carried, static_cast<Scalar>(this->rate())));
  }

 private:
  OptimisticAscentOptions options_;
};

}  // namespace hestenes
