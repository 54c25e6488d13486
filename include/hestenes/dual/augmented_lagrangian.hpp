#pragma once

#include "hestenes/dual/adaptor.hpp"
#include "hestenes/dual/step_and_gain.hpp"

namespace hestenes {

struct AugmentedLagrangianOptions {
  double step = 0.01;  ///< η, at most the penalty
  double penalty = 1;  ///< c
};

/// Descent-ascent on Rockafellar's augmented Lagrangian, primal step first: the weight is
/// Π(y + ce), and at the point that it leads to, y ← (1 − η/c)y + (η/c)Π(y + ce).
template <Schedule StepSchedule = Constant, Schedule GainSchedule = Constant>
class AugmentedLagrangian : public detail::StepAndGain<StepSchedule, GainSchedule> {
 public:
  template <Real Scalar>
  struct Memory {
    Scalar penalty = 0;  ///< of the row's last weight, or 0 before the first
    Scalar share = 0;    ///< η/c at that time

    template <class Archive>
    void serialize(Archive& archive) {
      archive(penalty, share);
    }
  };

  explicit AugmentedLagrangian(AugmentedLagrangianOptions options = {},
                               StepSchedule step_schedule = StepSchedule(),
                               GainSchedule penalty_schedule = GainSchedule())
      : detail::StepAndGain<StepSchedule, GainSchedule>(
            {options.step, std::move(step_schedule)},
            {options.penalty, std::move(penalty_schedule)}) {
    require_positive("AugmentedLagrangian step", options.step);
    require_positive("AugmentedLagrangian penalty", options.penalty);
    require(options.step <= options.penalty,
            "AugmentedLagrangian step must not exceed the penalty ", options.penalty, ", but is ",
            options.step);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, Memory<Scalar>& memory, const Reading<Scalar>& reading) const {
    if (memory.penalty > 0) {
      multiplier += memory.share * (reading.ascend(multiplier, memory.penalty) - multiplier);
      // A slack row's multiplier decays geometrically, and subnormal numbers are slow.
      if (std::abs(multiplier) < std::numeric_limits<Scalar>::min()) [[unlikely]] {
        multiplier = 0;
      }
    }
    // Schedules can take the step past the penalty, which would flip a multiplier's sign.
    memory = {static_cast<Scalar>(this->gain()),
              static_cast<Scalar>(std::min(this->rate() / this->gain(), 1.0))};
    return reading.ascend(multiplier, memory.penalty);
  }
};

struct AugmentedOptions {
  double penalty = 1;
};

/// Runs another updater on the augmented Lagrangian: its weight w becomes Π(w + penalty·e). With
/// `OptimisticAscent` inside, the penalty and the optimism add up on equalities.
template <class U, Schedule S = Constant>
class Augmented : public detail::Adaptor<U> {
  using Inner = detail::Adaptor<U>;

 public:
  explicit Augmented(U updater, AugmentedOptions options = {}, S schedule = S())
      : Inner(std::move(updater)), penalty_(options.penalty, std::move(schedule)) {
    require_positive("Augmented penalty", options.penalty);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, MemoryOf<U, Scalar>& memory,
                const Reading<Scalar>& reading) const {
    return reading.ascend(Inner::update(multiplier, memory, reading),
                          penalty_.template value<Scalar>());
  }

  template <Real Scalar>
  void observe(const Reading<Scalar>& reading) {
    Inner::observe(reading);
    penalty_.observe(reading.violation());
  }

  void advance() {
    Inner::advance();
    penalty_.advance();
  }

  void reset() {
    Inner::reset();
    penalty_.reset();
  }

  [[nodiscard]] double gain() const { return Inner::gain() + penalty_.value(); }

  template <class Archive>
  void serialize(Archive& archive) {
    Inner::serialize(archive);
    archive(penalty_);
  }

 private:
  Scheduled<S> penalty_;
};

}  // namespace hestenes
