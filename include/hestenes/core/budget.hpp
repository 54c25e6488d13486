#pragma once

#include "hestenes/core/clock.hpp"
#include "hestenes/core/options.hpp"
#include "hestenes/core/status.hpp"

namespace hestenes {

/// The evaluations and the time that one solve may spend. Only a time limit reads the clock.
class Budget {
 public:
  void restart(const Options& options) {
    evaluations_ = 0;
    extend(options);
  }

  /// Takes new limits and restarts the clock, but keeps the count.
  void extend(const Options& options) {
    max_evaluations_ = options.max_evaluations;
    seconds_ = options.time_limit;
    status_ = Status::running;
    if (seconds_ < infinity) began_ = detail::clock_seconds();
  }

  /// Pays for one evaluation, or refuses it. The first is always granted, so that a result
  /// describes a point.
  [[nodiscard]] bool spend() {
    if (evaluations_ >= max_evaluations_) [[unlikely]] {
      status_ = Status::evaluation_limit;
      return false;
    }
    if (evaluations_ > 0 && out_of_time()) return false;
    ++evaluations_;
    return true;
  }

  /// For long loops that evaluate nothing.
  [[nodiscard]] bool out_of_time() {
    if (seconds_ == infinity || detail::clock_seconds() - began_ < seconds_) return false;
    status_ = Status::time_limit;
    return true;
  }

  /// True once something was refused. Inner loops then return at once.
  [[nodiscard]] bool exhausted() const { return status_ != Status::running; }
  [[nodiscard]] Status status() const { return status_; }
  [[nodiscard]] Count evaluations() const { return evaluations_; }

  /// The count is state; the limits and the clock belong to the run that restores it.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(evaluations_);
  }

 private:
  Count evaluations_ = 0;
  Count max_evaluations_ = std::numeric_limits<Count>::max();
  double seconds_ = infinity;
  double began_ = 0;
  Status status_ = Status::running;
};

}  // namespace hestenes
