#pragma once

#include "hestenes/core/iterate.hpp"
#include "hestenes/core/options.hpp"
#include "hestenes/core/reduce.hpp"
#include "hestenes/core/residuals.hpp"
#include "hestenes/core/status.hpp"

namespace hestenes::detail {

/// Notices, from one stopping test to the next, that a run has blown up or stands still.
template <Real Scalar>
class Watch {
 public:
  explicit Watch(Index rows) : multipliers_(Vector<Scalar>::Zero(rows)) {}

  void reset(Scalar start_size) {
    size_ = std::max(Scalar(1), start_size);
    objective_ = infinite<Scalar>;
    moved_ = 0;
  }

  /// `running`, or the reason to end the run.
  Status verdict(Count iteration, const Iterate<Scalar>& at, const Residuals<Scalar>& residuals,
                 Scalar tolerance) {
    if (max_norm(at.x) / size_ > runaway) {
      const bool falling = at.objective < objective_ && at.objective < -std::sqrt(runaway);
      return falling && residuals.feasibility <= tolerance ? Status::unbounded : Status::diverged;
    }
    if (at.objective != objective_ || residuals.stationarity != stationarity_ ||
        residuals.violation != violation_ || at.multipliers != multipliers_) {
      objective_ = at.objective;
      stationarity_ = residuals.stationarity;
      violation_ = residuals.violation;
      multipliers_ = at.multipliers;
      moved_ = iteration;
    }
    return iteration - moved_ >= patience ? Status::stalled : Status::running;
  }

  /// Whether an overflow at a point or multiplier of this size is the method's doing.
  [[nodiscard]] bool blames_method(Scalar size) const { return size / size_ > std::cbrt(runaway); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(size_, objective_, stationarity_, violation_, multipliers_, moved_);
  }

 private:
  static constexpr Scalar runaway = sizeof(Scalar) < sizeof(double) ? Scalar(1e12) : Scalar(1e20);
  /// Long enough for momentum to turn round against a bound.
  static constexpr Count patience = 500;

  Scalar size_ = 1;
  Scalar objective_ = infinite<Scalar>;
  Scalar stationarity_ = 0;
  Scalar violation_ = 0;
  Vector<Scalar> multipliers_;
  Count moved_ = 0;
};

}  // namespace hestenes::detail
