#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/linalg/dual_qp.hpp"
#include "hestenes/methods/semi_infinite/single_loop/steps.hpp"

namespace hestenes {

namespace semi_infinite {

/// λ = [α‖a‖ − aᵀp]₊/‖a‖² while ζ = [ψ]₊‖a‖ > 0, and otherwise 0. Then d = −p − λa is the
/// direction nearest to −p with aᵀd ≤ −α‖a‖.
struct BarrierRule {
  template <Real Scalar>
  Scalar operator()(const Pressure<Scalar>& at, Scalar barrier) const {
    if (!(at.value > 0)) return 0;
    return single_row_multiplier(at.squared_norm, -infinite<Scalar>,
                                 at.alignment - barrier * std::sqrt(at.squared_norm));
  }
};

}  // namespace semi_infinite

struct IdbPdOptions {
  InnerAscentOptions ascent = {};
  SearchOptions search = {};  ///< for the final search only
};

/// The inexact dynamic barrier primal-dual method, as published (arXiv 2510.12007):
///
///   x ← x − γ(∇ₓφ(x, y) + λ∇ₓψ(x, w)),   then Nₖ ascent steps on y and Mₖ on w
///
/// γ is the optimizer's step. Several constraints act as their maximum. The result is the iterate
/// whose largest metric is least, since the method's guarantee is for that one.
template <class Optimizer, BarrierSchedule Schedule = ExperimentSchedule>
class IdbPd {
 public:
  explicit IdbPd(Optimizer optimizer, Schedule schedule = Schedule(), IdbPdOptions options = {})
      : optimizer_(std::move(optimizer)), schedule_(std::move(schedule)), options_(options) {
    require_positive("the ascent's step", options.ascent.step);
    validate(options.search);
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    return semi_infinite::SingleLoopSteps<Held, Optimizer, Schedule, semi_infinite::BarrierRule>(
        std::forward<Held>(problem), optimizer_, schedule_, {}, options_.ascent, options_.search);
  }

 private:
  Optimizer optimizer_;
  Schedule schedule_;
  IdbPdOptions options_;
};

}  // namespace hestenes
