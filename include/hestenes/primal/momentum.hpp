#pragma once

#include "hestenes/primal/elementwise.hpp"

namespace hestenes {

struct MomentumOptions {
  double step = 0.01;
  double momentum = 0.9;
  bool nesterov = false;
};

/// b ← momentum·b + d, then x ← x − step·b (Polyak) or x ← x − step·(d + momentum·b) (Nesterov).
/// Both take d at x itself, so no look-ahead point leaves the set.
template <detail::StatedSchedule S = Constant>
class Momentum {
 public:
  explicit Momentum(MomentumOptions options = {}, S schedule = S())
      : options_(options), step_(options.step, std::move(schedule)) {
    require_positive("Momentum step", options.step);
    require_decay("Momentum momentum", options.momentum);
  }

  template <Real Scalar>
  [[nodiscard]] auto prepare(Index variables) const {
    return detail::Elementwise<Scalar, Rule<Scalar>>(variables, options_, step_);
  }

 private:
  template <Real Scalar>
  class Rule {
   public:
    Rule(Index variables, MomentumOptions options, const Scheduled<S>& step)
        : options_(options), step_(step), velocity_(Vector<Scalar>::Zero(variables)) {}

    void reset() {
      step_.reset();
      velocity_.setZero();
    }

    [[nodiscard]] double rate() const { return step_.value(); }

    [[nodiscard]] double metric() const {
      return options_.nesterov ? rate() * (1 + options_.momentum) : rate();
    }

    template <Dense Correction>
    void absorb(const Correction& correction) {
      velocity_ += correction;
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(step_, velocity_);
    }

   protected:
    auto advance() {
      step_.advance();
      return [step = static_cast<Scalar>(rate()), momentum = static_cast<Scalar>(options_.momentum),
              nesterov = options_.nesterov,
              velocities = velocity_.data()](Index entry, auto x, auto gradient) {
        const auto velocity = x.load(velocities + entry).times_plus(momentum, gradient);
        velocity.store(velocities + entry);
        if (nesterov) return velocity.times_plus(momentum, gradient).times_plus(-step, x);
        return velocity.times_plus(-step, x);
      };
    }

   private:
    MomentumOptions options_;
    Scheduled<S> step_;
    Vector<Scalar> velocity_;
  };

  MomentumOptions options_;
  Scheduled<S> step_;
};

}  // namespace hestenes
