#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/options.hpp"

namespace hestenes::detail {

/// When to run the stopping test, which costs about as much as three first-order steps. The wait
/// grows from test to test, but ends where the residual's rate so far would reach the tolerance.
class Cadence {
 public:
  /// A positive `every` fixes the wait.
  explicit Cadence(Count every) : every_(every) {}

  void reset() { *this = Cadence(every_); }

  [[nodiscard]] bool due(Count iteration) const { return iteration >= last_ + wait_; }

  /// Past half the wait, a feasible point after an infeasible one is worth a test, which may keep
  /// it as the best so far.
  [[nodiscard]] bool wants_feasible(Count iteration) const {
    return seeking_ && 2 * (iteration - last_) >= wait_;
  }

  void hasten() { wait_ /= 2; }

  /// `excess` is the worst residual over the tolerance. Tests out of turn change nothing.
  void record(Count iteration, double excess, bool feasible) {
    if (!due(iteration)) return;
    const Count longest = excess < near ? longest_near : longest_far;
    auto wait = static_cast<double>(std::min(std::max(4 * wait_, first_wait), longest));
    if (excess > 1 && excess < excess_ && excess_ < infinity) {
      const double rate = std::log(excess_ / excess) / static_cast<double>(iteration - last_);
      wait = std::min(wait, 1 + std::log(excess) / rate);
    }
    wait_ = every_ > 0 ? every_ : static_cast<Count>(wait);
    last_ = iteration;
    excess_ = excess;
    seeking_ = !feasible && every_ == 0;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(last_, wait_, excess_, seeking_);
  }

 private:
  static constexpr double near = 100;
  static constexpr Count first_wait = 16;
  static constexpr Count longest_near = 32;
  static constexpr Count longest_far = 256;

  Count every_;
  Count last_ = 0;
  Count wait_ = 0;
  double excess_ = infinity;
  bool seeking_ = false;
};

}  // namespace hestenes::detail
