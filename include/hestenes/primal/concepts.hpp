#pragma once

#include <concepts>
#include <utility>

#include "hestenes/core/require.hpp"

namespace hestenes {

/// An optimizer with its memory. `step(x, gradient)` moves x in place, and `reset()` forgets every
/// earlier step. Neither allocates.
///
/// Optional members:
///   rate()               the current step size, for observers
///   metric()             s, if the last move was −s times an average of gradients
///   metric(out)          writes the diagonal S, if the last move was −S times such an average
///   absorb(correction)   amends the memory, as if the last gradient had been that much larger
///   serialize(archive)   for checkpoints
template <class R, class Scalar>
concept RunningOptimizer = requires(R& optimizer, View<Scalar> x, ConstView<Scalar> gradient) {
  optimizer.step(x, gradient);
  optimizer.reset();
};

/// A small value whose `prepare<Scalar>(variables)` allocates a `RunningOptimizer`.
template <class O, class Scalar = double>
concept PrimalOptimizer = std::copy_constructible<O> && requires(const O& optimizer, Index size) {
  { optimizer.template prepare<Scalar>(size) } -> RunningOptimizer<Scalar>;
};

template <class O, Real Scalar>
using RunningOf = decltype(std::declval<const O&>().template prepare<Scalar>(Index{}));

template <class R>
concept HasUniformMetric = requires(const R& optimizer) {
  { optimizer.metric() } -> std::convertible_to<double>;
};

template <class R, class Scalar>
concept HasDiagonalMetric =
    requires(const R& optimizer, View<Scalar> out) { optimizer.metric(out); };

template <class R, class Scalar>
concept HasMetric = HasUniformMetric<R> || HasDiagonalMetric<R, Scalar>;

/// Writes how far the last step moved each entry per unit of gradient.
template <class R, Dense Out>
  requires HasMetric<R, typename std::remove_cvref_t<Out>::Scalar>
void fill_metric(const R& optimizer, Out&& out) {
  if constexpr (HasUniformMetric<R>) {
    out.setConstant(static_cast<typename std::remove_cvref_t<Out>::Scalar>(optimizer.metric()));
  } else {
    optimizer.metric(out);
  }
}

template <class R, Dense Correction>
void absorb([[maybe_unused]] R& optimizer, [[maybe_unused]] const Correction& correction) {
  if constexpr (requires { optimizer.absorb(correction); }) optimizer.absorb(correction);
}

/// The current step size, or 0 if the optimizer names none.
template <class R>
double rate_of([[maybe_unused]] const R& optimizer) {
  if constexpr (requires { optimizer.rate(); }) {
    return optimizer.rate();
  } else {
    return 0;
  }
}

/// For the weight that a running average gives to its past.
inline void require_decay(std::string_view field, double value) {
  require(value >= 0 && value < 1, field, " must lie in [0, 1), but is ", value);
}

}  // namespace hestenes
