#pragma once

#include "hestenes/dual/concepts.hpp"
#include "hestenes/schedule/concepts.hpp"

namespace hestenes::detail {

/// The two scheduled numbers of an updater with a gain, and its optional members.
template <Schedule StepSchedule, Schedule GainSchedule>
class StepAndGain {
  static_assert(TimedSchedule<StepSchedule>,
                "the second argument schedules the step: to adapt the gain, pass Constant() there "
                "and the adaptive schedule third");

 public:
  StepAndGain(Scheduled<StepSchedule> step, Scheduled<GainSchedule> gain)
      : step_(std::move(step)), gain_(std::move(gain)) {}

  template <Real Scalar>
  void observe(const Reading<Scalar>& reading) {
    gain_.observe(reading.violation());
  }

  void advance() {
    step_.advance();
    gain_.advance();
  }

  void reset() {
    step_.reset();
    gain_.reset();
  }

  [[nodiscard]] double rate() const { return step_.value(); }
  [[nodiscard]] double gain() const { return gain_.value(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(step_, gain_);
  }

 private:
  Scheduled<StepSchedule> step_;
  Scheduled<GainSchedule> gain_;
};

}  // namespace hestenes::detail
