#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "hestenes/core/budget.hpp"
#include "hestenes/core/iterate.hpp"
#include "hestenes/core/start.hpp"

namespace hestenes {

/// A method's own number for observers, such as its penalty or step length.
struct Metric {
  std::string_view name;
  double value;
};

/// A method that is set up for one problem. It allocates in its constructor only.
///
/// `start(start, tolerance)` forgets every earlier run and evaluates the start. `step()` makes one
/// iteration. Both return `running` or why they cannot go on, never `solved`: that verdict is the
/// driver's, from `check()`. After a failed step, `iterate()` is still a finite point with its own
/// values.
///
/// Optional members:
///   evaluator()           lets the driver name the rows at fault
///   problem()             the problem, if there is no evaluator
///   check_due(iteration)  false skips `check()` for this iteration; the last one is always checked
///   settled()             false keeps the run going although the stopping test holds
///   metrics()             a std::span<const Metric>
///   remark()              a std::string_view that opens the result's message
///   abandon(what)         is told that an observer has thrown, before the exception passes on
///   serialize(archive)    saves or restores the run, for checkpoints
///   Outcome, finish(outcome)   a type derived from Result, and the call that completes it
template <class S>
concept Stepper =
    requires(S& stepper, const Start<typename S::Scalar>& start, typename S::Scalar tolerance) {
      { S::default_iterations } -> std::convertible_to<Count>;
      { stepper.budget() } -> std::same_as<Budget&>;
      { stepper.start(start, tolerance) } -> std::same_as<Status>;
      { stepper.step() } -> std::same_as<Status>;
      { stepper.iterate() } -> std::same_as<Iterate<typename S::Scalar>>;
      { stepper.check() } -> std::same_as<Residuals<typename S::Scalar>>;
    };

/// A method is a small value with `template <class Held> auto stepper(Held&& problem) const`. The
/// stepper owns a problem that arrives as an rvalue and borrows one that arrives as an lvalue.
template <class M, class Held>
concept Method = requires(const M& method, Held&& problem) {
  { method.stepper(std::forward<Held>(problem)) } -> Stepper;
};

/// `type` is the method that `solve(problem, start)` runs. A family of problems specialises it.
template <class P>
struct DefaultMethod;

/// What an observer sees at the start and after every step.
template <Real Scalar>
struct Progress : Iterate<Scalar> {
  Count iteration;
  Count evaluations;
  Status status;  ///< not `running` in the last call, unless an observer stops the run
  Residuals<Scalar> residuals;  ///< from the latest stopping test
  bool checked;                 ///< that test was made at this point
  std::span<const Metric> metrics;
  std::span<const Scalar> lower = {};  ///< the rows' bounds, if the method knows them
  std::span<const Scalar> upper = {};
};

namespace detail {

template <Dense Values>
std::span<const typename Values::Scalar> span_of(const Values& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

}  // namespace detail

enum class Control { proceed, stop };

/// A callable that takes a `Progress` and returns nothing or a `Control`.
template <class O, class Scalar>
concept Observer = requires(O& observer, const Progress<Scalar>& now) {
  requires std::is_void_v<decltype(observer(now))> ||
               std::same_as<decltype(observer(now)), Control>;
};

}  // namespace hestenes
