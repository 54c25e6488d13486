#pragma once

#include "hestenes/dual/adaptor.hpp"
#include "hestenes/schedule/concepts.hpp"

namespace hestenes {

struct GradientAscentOptions {
  double step = 0.01;
  Order order = Order::dual_first;
};

/// y ← Π(y + step·e), with e the distance past a bound and Π the clip to the signs allowed.
template <detail::StatedSchedule S = Constant>
class GradientAscent {
 public:
  template <Real Scalar>
  struct Memory {
    bool seen = false;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(seen);
    }
  };

  explicit GradientAscent(GradientAscentOptions options = {}, S schedule = S())
      : order_(options.order), step_(options.step, std::move(schedule)) {
    require_positive("GradientAscent step", options.step);
  }

  template <Real Scalar>
  Scalar update(Scalar& multiplier, Memory<Scalar>& memory, const Reading<Scalar>& reading) const {
    return detail::store_in_order(order_, !std::exchange(memory.seen, true), multiplier,
                                  reading.ascend(multiplier, step_.template value<Scalar>()));
  }

  void advance() { step_.advance(); }
  void reset() { step_.reset(); }
  [[nodiscard]] double rate() const { return step_.value(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(step_);
  }

 private:
  Order order_;
  Scheduled<S> step_;
};

}  // namespace hestenes
