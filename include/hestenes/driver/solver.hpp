#pragma once

#include "hestenes/driver/best.hpp"
#include "hestenes/driver/concepts.hpp"
#include "hestenes/driver/explain.hpp"
#include "hestenes/driver/observers.hpp"

namespace hestenes {

namespace detail {

template <class S>
struct OutcomeOf {
  using type = Result<typename S::Scalar>;
};

template <class S>
  requires requires { typename S::Outcome; }
struct OutcomeOf<S> {
  using type = typename S::Outcome;
};

}  // namespace detail

/// The one loop: limits, observers, the best point so far and the verdict. It is set up once, and
/// then solves or steps without allocating. `Held` is the problem's type, or a reference to it.
template <class Held, Method<Held> M>
class Solver {
 public:
  using Steps = decltype(std::declval<const M&>().stepper(std::declval<Held>()));
  using Scalar = typename Steps::Scalar;
  using Outcome = typename detail::OutcomeOf<Steps>::type;

  Solver(Held problem, const M& method, const Options& options = {})
      : stepper_(method.stepper(std::forward<Held>(problem))), options_(options) {
    validate(options_);
    stepper_.budget().restart(options_);
    const Iterate<Scalar> shape = stepper_.iterate();
    result_.x.resize(shape.x.size());
    result_.multipliers.resize(shape.multipliers.size());
    result_.constraints.resize(shape.constraints.size());
    detail::reserve_explanation(result_);
  }

  explicit Solver(Held problem, const Options& options = {})
    requires std::default_initializable<M>
      : Solver(std::forward<Held>(problem), M{}, options) {}

  /// Runs from `from` to the end. The result is valid until the next start.
  template <detail::StatedObserver<Scalar>... Observers>
  const Outcome& solve(const Start<Scalar>& from, Observers&&... observers) {
    start(from);
    notify(observers...);
    return finish(observers...);
  }

  /// Runs from the current state to the end. A run that an observer or max_iterations ended goes
  /// on, as far as `options()` now allows. The counts carry on, and the time limit starts again.
  template <detail::StatedObserver<Scalar>... Observers>
  const Outcome& resume(Observers&&... observers) {
    require(started_, "resume() needs a start() first");
    validate(options_);
    // A method that ran out of evaluations or time may have stopped in the middle of a step.
    if (status_ == Status::running || status_ == Status::stopped ||
        status_ == Status::iteration_limit) {
      max_iterations_ = options_.max_iterations.value_or(Steps::default_iterations);
      stepper_.budget().extend(options_);
      status_ = iteration_ < max_iterations_ ? Status::running : Status::iteration_limit;
    }
    return finish(observers...);
  }

  /// Begins a run to be stepped by hand. True while it can go on.
  bool start(const Start<Scalar>& from) {
    validate(options_);
    tolerance_ = static_cast<Scalar>(options_.tolerance.value_or(default_tolerance<Scalar>));
    max_iterations_ = options_.max_iterations.value_or(Steps::default_iterations);
    stepper_.budget().restart(options_);
    iteration_ = 0;
    residuals_ = {};
    started_ = false;
    status_ = Status::stopped;  // what an exception leaves behind
    const Status outcome = stepper_.start(from, tolerance_);
    started_ = true;
    keep();
    if (outcome == Status::evaluation_error && !stepper_.budget().exhausted()) {
      checked_ = true;
      status_ = outcome;
      return false;
    }
    return judge(outcome);
  }

  /// One iteration, unless the run has ended. True while it can go on.
  bool step() {
    require(started_, "step() needs a start() first");
    if (status_ != Status::running) return false;
    const Status outcome = stepper_.step();
    ++iteration_;
    return judge(outcome);
  }

  /// The solution, or the best point so far.
  const Outcome& result() {
    require(started_, "result() needs a start() first");
    if (!checked_) check();
    result_.status = status_;
    result_.iterations = iteration_;
    result_.evaluations = stepper_.budget().evaluations();
    explain();
    if constexpr (requires { stepper_.finish(result_); }) stepper_.finish(result_);
    return result_;
  }

  /// Moves the result out of a solver that is no longer needed.
  Outcome take_result() && { return std::move(result_); }

  [[nodiscard]] Progress<Scalar> progress() {
    Progress<Scalar> now{
        stepper_.iterate(), iteration_, stepper_.budget().evaluations(), status_, residuals_,
        checked_,           {}};
    if constexpr (requires { stepper_.metrics(); }) now.metrics = stepper_.metrics();
    if constexpr (requires { stepper_.evaluator(); }) {
      now.lower = detail::span_of(stepper_.evaluator().lower());
      now.upper = detail::span_of(stepper_.evaluator().upper());
    }
    return now;
  }

  /// Change its data here between solves. Sizes and sparsity patterns stay as they were set up.
  [[nodiscard]] auto& problem() {
    if constexpr (requires { stepper_.problem(); }) {
      return stepper_.problem();
    } else {
      return stepper_.evaluator().problem();
    }
  }

  /// A change takes effect at the next start.
  [[nodiscard]] Options& options() { return options_; }
  [[nodiscard]] Steps& stepper() { return stepper_; }
  [[nodiscard]] Status status() const { return status_; }

  /// The whole run, but not the problem, the method's settings or the options.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(stepper_, tolerance_, max_iterations_, iteration_, status_, started_, checked_);
    detail::serialize_residuals(archive, residuals_);
    detail::serialize_best(archive, result_);
  }

 private:
  template <class... Observers>
  const Outcome& finish(Observers&... observers) {
    while (status_ == Status::running) {
      step();
      notify(observers...);
    }
    return result();
  }

  bool judge(Status outcome) {
    Budget& budget = stepper_.budget();
    if (budget.exhausted() || (outcome == Status::running && budget.out_of_time())) {
      outcome = budget.status();
    } else if (outcome == Status::running && iteration_ >= max_iterations_) {
      outcome = Status::iteration_limit;
    }
    checked_ = false;
    status_ = outcome;
    if (outcome != Status::running || check_due()) {
      check();
      if (residuals_.within(tolerance_) && (outcome != Status::running || settled())) {
        keep();
        status_ = Status::solved;
      }
    }
    return status_ == Status::running;
  }

  void check() {
    residuals_ = stepper_.check();
    checked_ = true;
    if (detail::improves(stepper_.iterate().objective, residuals_, result_, tolerance_)) keep();
  }

  void keep() {
    const Iterate<Scalar> current = stepper_.iterate();
    result_.x = current.x;
    result_.objective = current.objective;
    result_.multipliers = current.multipliers;
    result_.constraints = current.constraints;
    result_.residuals = residuals_;
  }

  bool check_due() {
    if constexpr (requires { stepper_.check_due(iteration_); }) {
      return stepper_.check_due(iteration_);
    } else {
      return true;
    }
  }

  bool settled() {
    if constexpr (requires { stepper_.settled(); }) {
      return stepper_.settled();
    } else {
      return true;
    }
  }

  template <class... Observers>
  void notify(Observers&... observers) {
    if constexpr (sizeof...(Observers) > 0) {
      const bool stop = detail::tell_observers(stepper_, progress(), observers...);
      if (stop && status_ == Status::running) status_ = Status::stopped;
    }
  }

  void explain() {
    result_.rows_at_fault.clear();
    result_.message.clear();
    if constexpr (requires { stepper_.remark(); }) {
      if (!stepper_.remark().empty()) result_.message.append(stepper_.remark()).append(" ");
    }
    result_.message += advice(status_);
    if constexpr (requires { stepper_.evaluator(); }) {
      if (status_ == Status::evaluation_error) {
        detail::explain_non_finite(stepper_.evaluator(), result_);
      } else {
        detail::explain_violations(stepper_.evaluator(), tolerance_, result_);
      }
    }
  }

  Steps stepper_;
  Options options_;
  Outcome result_;
  Residuals<Scalar> residuals_;
  Scalar tolerance_ = 0;
  Count max_iterations_ = 0;
  Count iteration_ = 0;
  Status status_ = Status::stopped;
  bool started_ = false;
  bool checked_ = false;
};

template <class P, Method<P> M>
Solver(P, M, Options = {}) -> Solver<P, M>;

template <class P>
Solver(P, Options = {}) -> Solver<P, typename DefaultMethod<P>::type>;

/// Solves with the given method. Observers are called at the start and after every step.
template <class P, Method<P&> M, class... Observers>
auto solve(P&& problem, const Start<typename Solver<P&, M>::Scalar>& start, const M& method,
           const Options& options = {}, Observers&&... observers) {
  Solver<P&, M> solver(problem, method, options);
  solver.solve(start, observers...);
  return std::move(solver).take_result();
}

/// Solves with the method that suits the problem.
template <class P, class... Observers>
auto solve(P&& problem, const Start<typename std::remove_cvref_t<P>::Scalar>& start,
           const Options& options = {}, Observers&&... observers) {
  return solve(problem, start, typename DefaultMethod<std::remove_cvref_t<P>>::type{}, options,
               observers...);
}

}  // namespace hestenes
