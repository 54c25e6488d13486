#pragma once

#include "hestenes/primal/elementwise.hpp"

namespace hestenes {

struct AdamOptions {
  double step = 0.001;
  double mean_decay = 0.9;      ///< β₁
  double square_decay = 0.999;  ///< β₂
  double epsilon = 1e-8;
  double weight_decay = 0;  ///< AdamW, whose fixed points are no longer those of the problem
  bool amsgrad = false;     ///< divide by the running maximum of v, so that steps never regrow
};

/// m ← β₁m + (1 − β₁)d,  v ← β₂v + (1 − β₂)d²,
/// x ← (1 − step·weight_decay)x − step·m̂/(√v̂ + ε),  with m̂ = m/(1 − β₁ᵏ) and v̂ = v/(1 − β₂ᵏ).
template <detail::StatedSchedule S = Constant>
class Adam {
 public:
  explicit Adam(AdamOptions options = {}, S schedule = S())
      : options_(options), step_(options.step, std::move(schedule)) {
    require_positive("Adam step", options.step);
    require_decay("Adam mean_decay", options.mean_decay);
    require_decay("Adam square_decay", options.square_decay);
    require_positive("Adam epsilon", options.epsilon);
    require_nonnegative("Adam weight_decay", options.weight_decay);
  }

  template <Real Scalar>
  [[nodiscard]] auto prepare(Index variables) const {
    return detail::Elementwise<Scalar, Rule<Scalar>>(variables, options_, step_);
  }

 private:
  template <Real Scalar>
  class Rule {
   public:
    Rule(Index variables, const AdamOptions& options, const Scheduled<S>& step)
        : options_(options),
          step_(step),
          mean_(Vector<Scalar>::Zero(variables)),
          square_(Vector<Scalar>::Zero(variables)),
          peak_(Vector<Scalar>::Zero(options.amsgrad ? variables : 0)) {}

    void reset() {
      step_.reset();
      mean_.setZero();
      square_.setZero();
      peak_.setZero();
      mean_power_ = square_power_ = 1;
    }

    [[nodiscard]] double rate() const { return step_.value(); }

    /// step/(√v̂ + ε)
    void metric(View<Scalar> out) const {
      require_size("the metric", out.size(), square_.size());
      out = static_cast<Scalar>(rate() * root_bias_) /
            ((options_.amsgrad ? peak_ : square_).array().sqrt() + floor());
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(step_, mean_, square_, peak_, mean_power_, square_power_, mean_gain_, root_bias_);
    }

   protected:
    /// The bias corrections go into the step and ε, which leaves one root and one division an
    /// entry.
    template <bool WritesMetric = false>
    auto advance(Scalar* metrics = nullptr) {
      step_.advance();
      if (decay(mean_power_, options_.mean_decay)) mean_gain_ = 1 / (1 - mean_power_);
      if (decay(square_power_, options_.square_decay)) root_bias_ = std::sqrt(1 - square_power_);
      const auto real = [](double value) { return static_cast<Scalar>(value); };
      return
          [metrics, unbias = real(1 - mean_power_), step = real(rate() * mean_gain_ * root_bias_),
           floor = floor(), shrink = real(1 - rate() * options_.weight_decay),
           old_mean = real(options_.mean_decay), new_mean = real(1 - options_.mean_decay),
           old_square = real(options_.square_decay), new_square = real(1 - options_.square_decay),
           means = mean_.data(), squares = square_.data(),
           peaks = peak_.data()](Index entry, auto x, auto gradient) {
            const auto mean = x.load(means + entry).times_plus(old_mean, new_mean * gradient);
            auto square =
                x.load(squares + entry).times_plus(old_square, new_square * gradient * gradient);
            mean.store(means + entry);
            square.store(squares + entry);
            if (peaks != nullptr) {
              square = square.at_least(x.load(peaks + entry));
              square.store(peaks + entry);
            }
            const auto scale = (square.root() + x.all(floor)).dividing(step);
            if (WritesMetric) (unbias * scale).store(metrics + entry);
            return shrink * x - scale * mean;
          };
    }

   private:
    /// Advances βᵏ until 1 − βᵏ rounds to 1, long before it would turn subnormal.
    static bool decay(double& power, double factor) {
      if (power < epsilon<double> / 4) return false;
      power *= factor;
      return true;
    }

    [[nodiscard]] Scalar floor() const {
      return std::max(static_cast<Scalar>(options_.epsilon * root_bias_),
                      detail::least_divisor<Scalar>);
    }

    AdamOptions options_;
    Scheduled<S> step_;
    Vector<Scalar> mean_;
    Vector<Scalar> square_;
    Vector<Scalar> peak_;  ///< empty without AMSGrad
    double mean_power_ = 1;
    double square_power_ = 1;
    double mean_gain_ = 1;  ///< 1/(1 − β₁ᵏ)
    double root_bias_ = 1;  ///< √(1 − β₂ᵏ)
  };

  AdamOptions options_;
  Scheduled<S> step_;
};

}  // namespace hestenes
