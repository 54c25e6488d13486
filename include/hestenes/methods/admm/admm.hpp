#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/admm/rows_stepper.hpp"
#include "hestenes/methods/admm/sharded_stepper.hpp"
#include "hestenes/methods/admm/split_stepper.hpp"
#include "hestenes/methods/quadratic/admm_stepper.hpp"
#include "hestenes/schedule/concepts.hpp"

namespace hestenes {

namespace detail {

/// Any of ADMM's steppers, with its penalty on a schedule.
template <class Steps, Schedule S>
class OnSchedule : public Steps {
 public:
  using Scalar = typename Steps::Scalar;

  template <class... Arguments>
  explicit OnSchedule(const S& schedule, Arguments&&... arguments)
      : Steps(std::forward<Arguments>(arguments)...), factor_(1, schedule) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    factor_.reset();
    advance();
    stepped_ = false;
    return Steps::start(from, tolerance);
  }

  Status step() {
    if (std::exchange(stepped_, true)) {
      const double violation = this->splitting().residual_norm();
      if (violation < infinity) factor_.observe(violation);
      advance();
    }
    return Steps::step();
  }

  std::span<const Metric> metrics() { return this->splitting().metrics(); }

 private:
  void advance() {
    factor_.advance();
    this->splitting().schedule(factor_.value());
  }

  Scheduled<S> factor_;
  bool stepped_ = false;
};

template <class P>
inline constexpr bool is_split = false;

template <class F, class G, Real Scalar>
inline constexpr bool is_split<Split<F, G, Scalar>> = true;

}  // namespace detail

/// The alternating direction method of multipliers, for a `Split`, a `Consensus`, a `Sharing`, a
/// `QuadraticProgram` or any other problem. A schedule multiplies the first penalty, and replaces
/// the adaptive rule.
template <Schedule S = Constant>
class Admm {
 public:
  explicit Admm(AdmmOptions options, S schedule = {})
      : options_(options), schedule_(std::move(schedule)) {
    validate(options_);
    if constexpr (!std::same_as<S, Constant>) options_.adaptive = false;
  }

  Admm() : Admm(AdmmOptions()) {}

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    using Plain = std::remove_cvref_t<Held>;
    if constexpr (detail::is_split<Plain>) {
      return make<detail::SplitStepper<Held>>(std::forward<Held>(problem));
    } else if constexpr (ShardedProblem<Plain>) {
      return stepper(std::forward<Held>(problem), nullptr);
    } else if constexpr (std::same_as<Plain, QuadraticProgram<ScalarOf<Held>>>) {
      return make<detail::QuadraticAdmmStepper<Held>>(std::forward<Held>(problem));
    } else {
      static_assert(Problem<Held>,
                    "Admm needs a Split, a Consensus, a Sharing, or a problem with variables(), "
                    "rows(), row_bounds, evaluate, and derivatives or lagrangian_gradient");
      return make<detail::RowsStepper<Held>>(std::forward<Held>(problem));
    }
  }

  /// For a process that holds only some of the shards.
  template <ShardedProblem Held>
  [[nodiscard]] auto stepper(Held&& problem, Exchange* exchange) const {
    return make<detail::ShardedStepper<Held>>(std::forward<Held>(problem), exchange);
  }

 private:
  template <class Steps, class Held, class... More>
  [[nodiscard]] auto make(Held&& problem, More... more) const {
    return detail::OnSchedule<Steps, S>(schedule_, std::forward<Held>(problem), options_, more...);
  }

  AdmmOptions options_;
  S schedule_;
};

template <class F, class G, Real Scalar>
struct DefaultMethod<Split<F, G, Scalar>> {
  using type = Admm<>;
};

template <class F, class G>
struct DefaultMethod<Consensus<F, G>> {
  using type = Admm<>;
};

template <class F, class G>
struct DefaultMethod<Sharing<F, G>> {
  using type = Admm<>;
};

}  // namespace hestenes
