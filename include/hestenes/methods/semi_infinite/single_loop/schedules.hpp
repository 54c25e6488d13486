#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/options.hpp"

// The two schedules of Melcher, Alizadeh, Hiett, Jalilzadeh and Yazdandoost Hamedani, NeurIPS 2025,
// arXiv 2510.12007. Iterations count from k = 0, and logarithms are natural.

namespace hestenes {

/// The barrier αₖ, and the numbers Nₖ and Mₖ of ascent steps on the objective and on a constraint.
/// `violation` is [ψ]₊ if the barrier acted in iteration k, and otherwise 0.
template <class S>
concept BarrierSchedule =
    std::copy_constructible<S> && requires(const S& schedule, Count k, double violation) {
      { schedule.barrier(k) } -> std::convertible_to<double>;
      { schedule.objective_ascents(k) } -> std::convertible_to<Count>;
      { schedule.constraint_ascents(k, violation) } -> std::convertible_to<Count>;
    };

namespace detail {

inline Count whole_steps(double steps) {
  return static_cast<Count>(std::clamp(std::ceil(steps), 1.0, 1e6));
}

}  // namespace detail

struct ExperimentScheduleOptions {
  double barrier = 1;  ///< α
};

/// αₖ = α/(k+2)^1.001,  Nₖ = 2⌈log(k+2)⌉,  Mₖ = 10⌈log(k+2)⌉
class ExperimentSchedule {
 public:
  explicit ExperimentSchedule(ExperimentScheduleOptions options = {}) : options_(options) {
    require_positive("ExperimentSchedule barrier", options.barrier);
  }

  [[nodiscard]] double barrier(Count k) const {
    return options_.barrier / std::pow(static_cast<double>(k + 2), 1.001);
  }

  [[nodiscard]] static Count objective_ascents(Count k) { return 2 * logarithm(k); }
  [[nodiscard]] static Count constraint_ascents(Count k, double /*violation*/) {
    return 10 * logarithm(k);
  }

 private:
  static Count logarithm(Count k) {
    return detail::whole_steps(std::log(static_cast<double>(k + 2)));
  }

  ExperimentScheduleOptions options_;
};

struct TheoremScheduleOptions {
  Count horizon = 5000;   ///< T: also give it as max_iterations
  double exponent = 0.5;  ///< θ in (0, 1), the Łojasiewicz exponent of [ψ]₊² in x
  double decay = 0.001;   ///< ω
  double smoothness = 1;  ///< L, the Lipschitz constant of the gradients in x
  double ascents = 1;     ///< the constant in front of Nₖ and Mₖ
};

/// γ = min(T^(−1/3), 1/L),  αₖ = T^(1/3)/(k+2)^(1+ω),  Nₖ = log(k+1),
/// Mₖ = max(1, 1/(2θ))·log T, and while the barrier acts at least log(T·ψ^(4θ−2))
class TheoremSchedule {
 public:
  explicit TheoremSchedule(TheoremScheduleOptions options = {}) : options_(options) {
    require(options.horizon >= 1, "TheoremSchedule horizon must be at least 1");
    require(options.exponent > 0 && options.exponent < 1,
            "TheoremSchedule exponent must lie in (0, 1), but is ", options.exponent);
    require_positive("TheoremSchedule decay", options.decay);
    require_positive("TheoremSchedule smoothness", options.smoothness);
    require_positive("TheoremSchedule ascents", options.ascents);
  }

  /// γ, for the optimizer.
  [[nodiscard]] double step() const {
    return std::min(1 / std::cbrt(horizon()), 1 / options_.smoothness);
  }

  [[nodiscard]] double barrier(Count k) const {
    return std::cbrt(horizon()) / std::pow(static_cast<double>(k + 2), 1 + options_.decay);
  }

  [[nodiscard]] Count objective_ascents(Count k) const {
    return detail::whole_steps(options_.ascents * std::log(static_cast<double>(k + 1)));
  }

  [[nodiscard]] Count constraint_ascents(Count /*k*/, double violation) const {
    double steps = std::max(1.0, 0.5 / options_.exponent) * std::log(horizon());
    if (violation > 0) {
      steps =
          std::max(steps, std::log(horizon()) + (4 * options_.exponent - 2) * std::log(violation));
    }
    return detail::whole_steps(options_.ascents * steps);
  }

 private:
  [[nodiscard]] double horizon() const { return static_cast<double>(options_.horizon); }

  TheoremScheduleOptions options_;
};

}  // namespace hestenes
