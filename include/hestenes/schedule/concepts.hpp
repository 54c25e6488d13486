#pragma once

#include <algorithm>
#include <concepts>
#include <utility>

#include "hestenes/core/options.hpp"

namespace hestenes {

/// Gives the factor on a step or gain at each iteration, counted from 0. A lambda will do.
template <class S>
concept TimedSchedule = requires(const S& schedule, Count iteration) {
  { schedule(iteration) } -> std::convertible_to<double>;
};

/// Gives the next factor on a gain from the Euclidean norm of the rows' violations.
template <class S>
concept AdaptiveSchedule = requires(S& schedule, double violation) {
  { schedule.next(violation) } -> std::convertible_to<double>;
  schedule.reset();
};

template <class S>
concept Schedule = std::copy_constructible<S> && (TimedSchedule<S> || AdaptiveSchedule<S>);

namespace detail {

template <class S>
constexpr bool is_step_schedule() {
  static_assert(TimedSchedule<S>,
                "a step's schedule needs `double operator()(Count iteration) const`");
  return true;
}

/// `TimedSchedule`, with a compiler error that says what is missing.
template <class S>
concept StatedSchedule = is_step_schedule<S>();

}  // namespace detail

/// The factor 1, at no cost.
struct Constant {
  constexpr double operator()(Count /*iteration*/) const { return 1; }
};

/// A number and its place in a schedule.
template <Schedule S>
class Scheduled {
 public:
  Scheduled(double base, S schedule) : base_(base), value_(base), schedule_(std::move(schedule)) {}

  void reset() {
    value_ = base_;
    iteration_ = 0;
    squares_ = 0;
    if constexpr (AdaptiveSchedule<S>) schedule_.reset();
  }

  /// Counts one row's violation towards the next `advance`.
  void observe([[maybe_unused]] double violation) {
    if constexpr (AdaptiveSchedule<S>) squares_ += violation * violation;
  }

  /// Begins an iteration. The value stays above 0, since it multiplies infinite bounds.
  void advance() {
    if constexpr (!std::same_as<S, Constant>) {
      double factor = 0;
      if constexpr (AdaptiveSchedule<S>) {
        factor = schedule_.next(std::sqrt(std::exchange(squares_, 0.0)));
      } else {
        factor = schedule_(iteration_);
      }
      require_nonnegative("a schedule's factor", factor);
      value_ = std::max(base_ * factor, double{std::numeric_limits<float>::min()});
      ++iteration_;
    }
  }

  template <Real Scalar = double>
  [[nodiscard]] Scalar value() const {
    return static_cast<Scalar>(value_);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    if constexpr (!std::same_as<S, Constant>) archive(value_, iteration_);
    if constexpr (AdaptiveSchedule<S>) archive(schedule_);
  }

 private:
  double base_;
  double value_;
  double squares_ = 0;
  Count iteration_ = 0;
  S schedule_;
};

}  // namespace hestenes
