#pragma once

#include "hestenes/primal/elementwise.hpp"

namespace hestenes {

struct GradientDescentOptions {
  double step = 0.01;
};

/// x ← x − step·d
template <detail::StatedSchedule S = Constant>
class GradientDescent {
 public:
  explicit GradientDescent(GradientDescentOptions options = {}, S schedule = S())
      : step_(options.step, std::move(schedule)) {
    require_positive("GradientDescent step", options.step);
  }

  template <Real Scalar>
  [[nodiscard]] auto prepare(Index variables) const {
    return detail::Elementwise<Scalar, Rule<Scalar>>(variables, step_);
  }

 private:
  template <Real Scalar>
  class Rule {
   public:
    Rule(Index /*variables*/, const Scheduled<S>& step) : step_(step) {}

    void reset() { step_.reset(); }
    [[nodiscard]] double rate() const { return step_.value(); }
    [[nodiscard]] double metric() const { return rate(); }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(step_);
    }

   protected:
    auto advance() {
      step_.advance();
      return [step = static_cast<Scalar>(rate())](Index /*entry*/, auto x, auto gradient) {
        return gradient.times_plus(-step, x);
      };
    }

   private:
    Scheduled<S> step_;
  };

  Scheduled<S> step_;
};

}  // namespace hestenes
