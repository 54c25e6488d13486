#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/primal_dual/corrected_descent.hpp"
#include "hestenes/methods/primal_dual/descent_ascent.hpp"
#include "hestenes/methods/primal_dual/self_tuning.hpp"

namespace hestenes {

struct PrimalDualOptions {
  /// Iterations between stopping tests. 0 tests more often as the tolerance comes near.
  Count check_every = 0;
};

/// Stands for both policies of a `PrimalDual` that was given none.
struct SelfTuning {};

namespace detail {

template <class... Policies>
inline constexpr bool self_tuning = (std::same_as<Policies, SelfTuning> && ...);

}  // namespace detail

/// A single-loop method: one evaluation and one gradient an iteration, from any primal optimizer
/// and any `DualUpdater` or `MoveCorrector`. `PrimalDual()` chooses its own steps and penalties,
/// for smooth problems with exact gradients.
template <class Optimizer = SelfTuning, class Updater = SelfTuning>
class PrimalDual {
 public:
  PrimalDual()
    requires detail::self_tuning<Optimizer, Updater>
      : PrimalDual(PrimalDualOptions{}) {}
  explicit PrimalDual(PrimalDualOptions options)
    requires detail::self_tuning<Optimizer, Updater>
      : PrimalDual({}, {}, options) {}

  PrimalDual(Optimizer optimizer, Updater updater, PrimalDualOptions options = {})
      : optimizer_(std::move(optimizer)), updater_(std::move(updater)), options_(options) {
    require(options.check_every >= 0, "check_every must be at least 0");
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    static_assert(Problem<Held>,
                  "PrimalDual needs a problem with variables(), rows(), row_bounds, evaluate, and "
                  "derivatives or lagrangian_gradient");
    using Scalar = ScalarOf<Held>;
    static_assert(detail::self_tuning<Optimizer, Updater> || PrimalOptimizer<Optimizer, Scalar>,
                  "PrimalDual's first argument needs `prepare<Scalar>(variables) const`, which "
                  "returns an object with step(x, gradient) and reset()");
    if constexpr (detail::self_tuning<Optimizer, Updater>) {
      return detail::SelfTuningStepper<Held>(std::forward<Held>(problem), options_.check_every);
    } else if constexpr (DualUpdater<Updater, Scalar>) {
      return detail::DescentAscent<Held, Optimizer, Updater>(
          std::forward<Held>(problem), optimizer_, updater_, options_.check_every);
    } else {
      static_assert(
          MoveCorrector<Updater, Scalar, JacobianOf<Held>>,
          "PrimalDual's second argument needs `update(multiplier, memory, reading) const`, "
          "or `prepare<Scalar>(jacobian) const` if it corrects moves");
      static_assert(HasJacobian<Held>,
                    "a corrector such as DynamicBarrier needs the problem's `derivatives`: "
                    "`lagrangian_gradient` alone does not give the Jacobian's rows");
      static_assert(HasMetric<RunningOf<Optimizer, Scalar>, Scalar>,
                    "a corrector such as DynamicBarrier needs the optimizer's `metric`");
      return detail::CorrectedDescent<Held, Optimizer, Updater>(
          std::forward<Held>(problem), optimizer_, updater_, options_.check_every);
    }
  }

  [[nodiscard]] const Optimizer& optimizer() const { return optimizer_; }
  [[nodiscard]] const Updater& updater() const { return updater_; }

 private:
  Optimizer optimizer_;
  Updater updater_;
  PrimalDualOptions options_;
};

}  // namespace hestenes
