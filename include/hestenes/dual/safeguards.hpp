#pragma once

#include "hestenes/dual/adaptor.hpp"
#include "hestenes/schedule/concepts.hpp"

namespace hestenes {

/// Keeps another updater's multipliers and weights within ±cap. The multiplier is the integral
/// itself, so nothing winds up behind the cap while a row cannot be met.
template <class U>
class Capped : public detail::Adaptor<U> {
 public:
  Capped(U updater, double cap) : detail::Adaptor<U>(std::move(updater)), cap_(cap) {
    require_positive("Capped cap", cap);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, MemoryOf<U, Scalar>& memory,
                const Reading<Scalar>& reading) const {
    const auto cap = static_cast<Scalar>(cap_);
    const Scalar weight = detail::Adaptor<U>::update(multiplier, memory, reading);
    multiplier = std::clamp(multiplier, -cap, cap);
    return std::clamp(weight, -cap, cap);
  }

 private:
  double cap_;
};

/// Dual restarts: an inequality that holds with more than `margin` to spare loses its multiplier
/// and its memory at once, instead of unwinding them. Equalities are left alone. With noisy values
/// the margin should exceed the noise.
template <class U>
class Restarting : public detail::Adaptor<U> {
 public:
  explicit Restarting(U updater, double margin = 0)
      : detail::Adaptor<U>(std::move(updater)), margin_(margin) {
    require_nonnegative("Restarting margin", margin);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, MemoryOf<U, Scalar>& memory,
                const Reading<Scalar>& reading) const {
    if (std::min(reading.value - reading.lower, reading.upper - reading.value) > margin_) {
      memory = {};
      return multiplier = 0;
    }
    return detail::Adaptor<U>::update(multiplier, memory, reading);
  }

 private:
  double margin_;
};

/// Levels that tighten: another updater sees both bounds moved outwards by `slack` times the
/// schedule's factor. Feasibility is still judged on the true bounds.
template <class U, TimedSchedule S>
class Tightening : public detail::Adaptor<U> {
  using Inner = detail::Adaptor<U>;

 public:
  Tightening(U updater, double slack, S schedule)
      : Inner(std::move(updater)), slack_(slack, std::move(schedule)) {
    require_nonnegative("Tightening slack", slack);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, MemoryOf<U, Scalar>& memory,
                const Reading<Scalar>& reading) const {
    return Inner::update(multiplier, memory, widened(reading));
  }

  template <Real Scalar>
  void observe(const Reading<Scalar>& reading) {
    Inner::observe(widened(reading));
  }

  void advance() {
    Inner::advance();
    slack_.advance();
  }

  void reset() {
    Inner::reset();
    slack_.reset();
  }

  [[nodiscard]] double slack() const { return Inner::slack() + slack_.value(); }

  template <class Archive>
  void serialize(Archive& archive) {
    Inner::serialize(archive);
    archive(slack_);
  }

 private:
  template <Real Scalar>
  [[nodiscard]] Reading<Scalar> widened(const Reading<Scalar>& reading) const {
    const auto room = slack_.template value<Scalar>();
    return {reading.row, reading.value, reading.lower - room, reading.upper + room};
  }

  Scheduled<S> slack_;
};

}  // namespace hestenes
