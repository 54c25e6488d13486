#pragma once

#include <memory>
#include <variant>

#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/problem/differenced_hessian.hpp"

namespace hestenes::detail {

/// Newton steps if the problem's Hessian turns out to be affordable, and else the classical method.
/// A Hessian from differences needs a point to find its pattern, so the first `start` completes
/// the set-up of a problem that gives none, unless it is small enough to count as dense.
template <Problem Held>
class Choice {
  using Borrowed = std::remove_reference_t<Held>&;
  using Curved = std::conditional_t<HasHessian<Held>, Borrowed, DifferencedHessian<Borrowed>>;
  using Classical = decltype(MethodOfMultipliers<>().stepper(std::declval<Borrowed>()));

 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = newton::Steps<Curved>::default_iterations;

  Choice(Held&& problem, int runs)
      : home_(std::make_unique<Home>(Home{std::forward<Held>(problem)})),
        steps_(first_choice(runs)),
        runs_(runs),
        decided_(steps_.index() == 1) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    const auto begin = [&] {
      return visit([&](auto& steps) { return steps.start(from, tolerance); });
    };
    if constexpr (!HasHessian<Held>) {
      if (!decided_) {
        // The start comes first, so that there is a result even if the search spends the budget.
        const Status status = begin();
        if (!look_for_sparsity(from)) return status;
      }
    }
    return begin();
  }

  Status step() {
    return visit([](auto& steps) { return steps.step(); });
  }
  Residuals<Scalar> check() {
    return visit([](auto& steps) { return steps.check(); });
  }
  Iterate<Scalar> iterate() {
    return visit([](auto& steps) { return steps.iterate(); });
  }
  Budget& budget() {
    return visit([](auto& steps) -> Budget& { return steps.budget(); });
  }
  std::span<const Metric> metrics() {
    return visit([](auto& steps) { return steps.metrics(); });
  }
  bool settled() {
    return visit([](auto& steps) { return settled_or_true(steps); });
  }
  std::string_view remark() {
    return visit([](auto& steps) { return remark_or_none(steps); });
  }
  Borrowed problem() { return home_->problem; }

  // The two methods' evaluators differ in type, so this object stands in for them.
  const Choice& evaluator() { return *this; }
  const RowsOf<Held>& lower() const {
    return visit([](auto& steps) -> auto& { return steps.evaluator().lower(); });
  }
  const RowsOf<Held>& upper() const {
    return visit([](auto& steps) -> auto& { return steps.evaluator().upper(); });
  }
  NonFinite non_finite() const {
    return visit([](auto& steps) { return steps.evaluator().non_finite(); });
  }
  std::string_view row_name(Index row) const {
    return visit([&](auto& steps) { return steps.evaluator().row_name(row); });
  }

 private:
  using Either = std::variant<Classical, newton::Steps<Curved>>;

  /// Keeps the problem in place while the solver moves.
  struct Home {
    Held problem;
  };

  template <class Steps>
  static bool settled_or_true(Steps& steps) {
    if constexpr (requires { steps.settled(); }) return steps.settled();
    return true;
  }

  template <class Steps>
  static std::string_view remark_or_none(Steps& steps) {
    if constexpr (requires { steps.remark(); }) return steps.remark();
    return {};
  }

  Either first_choice(int runs) {
    if constexpr (HasHessian<Held>) {
      if (problem().hessian_is_cheap()) return Either(std::in_place_index<1>, problem(), runs);
    } else if (problem().variables() <= Curved::largest_dense) {
      return Either(std::in_place_index<1>, Curved(problem()), runs);
    }
    return MethodOfMultipliers<>().stepper(problem());
  }

  /// False if that leaves no evaluation to start with.
  bool look_for_sparsity(const Start<Scalar>& from) {
    const Structure structure = structure_of(problem());
    const bool constant = structure.linear_rows && structure.quadratic_objective;
    Curved curved(problem());
    const bool cheap = curved.discover(from.x, budget(), constant ? 2000 : 320);
    const Budget left = budget();
    if (!Budget(left).spend()) return budget().spend();
    decided_ = true;
    if (cheap) steps_.template emplace<1>(std::move(curved), runs_);
    budget() = left;
    return true;
  }

  template <class Call>
  decltype(auto) visit(Call call) const {
    return steps_.index() == 0 ? call(std::get<0>(steps_)) : call(std::get<1>(steps_));
  }

  std::unique_ptr<Home> home_;
  mutable Either steps_;
  int runs_;
  bool decided_;
};

}  // namespace hestenes::detail
