#pragma once

#include "hestenes/driver/concepts.hpp"
#include "hestenes/methods/newton/model_of.hpp"
#include "hestenes/methods/newton/strategy.hpp"

namespace hestenes {

namespace newton {

/// The part of the method that knows the problem's type.
template <Problem Held>
class Steps {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 30000;

  Steps(Held&& problem, int runs) : model_(std::forward<Held>(problem)), strategy_(model_, runs) {
    require(runs >= 1, "runs must be at least 1, but is ", runs);
    publish();
  }

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    model_.begin(from, strategy_.origin(), strategy_.multipliers());
    return published(strategy_.start(model_, from.warm, tolerance));
  }

  Status step() { return published(strategy_.step(model_)); }

  Residuals<Scalar> check() {
    const Residuals<Work> residuals = strategy_.check(model_);
    return {static_cast<Scalar>(residuals.feasibility), static_cast<Scalar>(residuals.stationarity),
            static_cast<Scalar>(residuals.complementarity),
            static_cast<Scalar>(residuals.violation)};
  }

  [[nodiscard]] Iterate<Scalar> iterate() {
    if constexpr (std::is_same_v<Scalar, Work>) {
      return strategy_.iterate(model_);
    } else {
      return {x_, static_cast<Scalar>(strategy_.iterate(model_).objective), multipliers_,
              constraints_};
    }
  }

  std::span<const Metric> metrics() {
    const auto [penalty, barrier] = strategy_.weights();
    metrics_ = {
        {{"penalty", static_cast<double>(penalty)}, {"barrier", static_cast<double>(barrier)}}};
    return metrics_;
  }

  [[nodiscard]] bool settled() { return strategy_.settled(); }
  [[nodiscard]] Budget& budget() { return model_.budget(); }
  [[nodiscard]] Evaluator<Held>& evaluator() { return model_.evaluator(); }

 private:
  using Work = typename ModelOf<Held>::Work;

  /// Rounds the iterate to the user's scalar, if that is not the working one.
  void publish() {
    if constexpr (!std::is_same_v<Scalar, Work>) {
      const Iterate<Work> exact = strategy_.iterate(model_);
      x_ = exact.x.template cast<Scalar>();
      multipliers_ = exact.multipliers.template cast<Scalar>();
      constraints_ = exact.constraints.template cast<Scalar>();
    }
  }

  Status published(Status status) {
    publish();
    return status;
  }

  ModelOf<Held> model_;
  Strategy<Work> strategy_;
  Vector<Scalar> x_;
  Vector<Scalar> multipliers_;
  Vector<Scalar> constraints_;
  std::array<Metric, 2> metrics_{};
};

}  // namespace newton

/// The method of multipliers with Newton steps, for problems with a Jacobian, a Hessian and at most
/// a box as their set. It has nothing to tune.
struct NewtonMultipliers {
  template <Problem Held>
  auto stepper(Held&& problem) const {
    static_assert(HasJacobian<Held>, "NewtonMultipliers needs derivatives(x, gradient, jacobian)");
    static_assert(HasHessian<Held>,
                  "NewtonMultipliers needs hessian(x, weight, multipliers, hessian)");
    static_assert(BoxLike<SetOf<Held>>, "NewtonMultipliers needs a Box as the set, or no set");

    return newton::Steps<Held>(std::forward<Held>(problem), runs);
  }

  /// How many converged runs, each by other steps, a cold solve compares. More than one finds lower
  /// local minima of a nonconvex problem, and costs that many solves.
  int runs = 1;
};

}  // namespace hestenes
