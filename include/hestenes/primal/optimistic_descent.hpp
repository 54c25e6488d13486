#pragma once

#include "hestenes/primal/elementwise.hpp"

namespace hestenes {

struct OptimisticDescentOptions {
  double step = 0.01;
  bool start_from_zero = false;  ///< d₋₁ = 0 instead of d₀
};

/// x ← x − step·(2d_t − d_{t−1}), the primal half of optimistic gradient descent-ascent.
template <detail::StatedSchedule S = Constant>
class OptimisticDescent {
 public:
  explicit OptimisticDescent(OptimisticDescentOptions options = {}, S schedule = S())
      : start_from_zero_(options.start_from_zero), step_(options.step, std::move(schedule)) {
    require_positive("OptimisticDescent step", options.step);
  }

  template <Real Scalar>
  [[nodiscard]] auto prepare(Index variables) const {
    return detail::Elementwise<Scalar, Rule<Scalar>>(variables, start_from_zero_, step_);
  }

 private:
  template <Real Scalar>
  class Rule {
   public:
    Rule(Index variables, bool start_from_zero, const Scheduled<S>& step)
        : start_from_zero_(start_from_zero),
          step_(step),
          previous_(Vector<Scalar>::Zero(variables)) {}

    void reset() {
      step_.reset();
      previous_.setZero();
      weight_ = 0;
    }

    [[nodiscard]] double rate() const { return step_.value(); }
    [[nodiscard]] double metric() const { return weight_ * rate(); }

    template <Dense Correction>
    void absorb(const Correction& correction) {
      previous_ += correction;
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(step_, previous_, weight_);
    }

   protected:
    auto advance() {
      step_.advance();
      weight_ = weight_ == 0 && !start_from_zero_ ? 1 : 2;
      return [step = static_cast<Scalar>(rate()), weight = weight_, previous = previous_.data()](
                 Index entry, auto x, auto gradient) {
        const auto direction = weight * gradient - x.load(previous + entry);
        gradient.store(previous + entry);
        return direction.times_plus(-step, x);
      };
    }

   private:
    bool start_from_zero_;
    Scheduled<S> step_;
    Vector<Scalar> previous_;
    Scalar weight_ = 0;  ///< of the newest gradient in the last step
  };

  bool start_from_zero_;
  Scheduled<S> step_;
};

}  // namespace hestenes
