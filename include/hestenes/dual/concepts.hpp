#pragma once

#include <concepts>
#include <utility>

#include "hestenes/core/augmented.hpp"
#include "hestenes/core/residuals.hpp"

namespace hestenes {

/// One row's value and bounds at the current point.
template <Real Scalar>
struct Reading {
  Index row;
  Scalar value;
  Scalar lower;
  Scalar upper;

  [[nodiscard]] Scalar violation() const { return hestenes::violation(value, lower, upper); }

  /// multiplier + step·(value − bound), kept to the signs that the bounds allow. Needs step > 0.
  [[nodiscard]] Scalar ascend(Scalar multiplier, Scalar step) const {
    if (lower == -infinite<Scalar>) return std::max(multiplier + step * (value - upper), Scalar(0));
    return multiplier_estimate(multiplier, value, lower, upper, step);
  }

  /// The finite bound that is nearest to `point`, or `point` if there is none.
  [[nodiscard]] Scalar nearest_bound(Scalar point) const {
    const Scalar bound = point - lower < upper - point ? lower : upper;
    return std::isfinite(bound) ? bound : point;
  }
};

/// The memory of an updater that declares none.
struct NoMemory {
  template <class Archive>
  void serialize(Archive& /*archive*/) {}
};

namespace detail {

template <class U, class Scalar>
struct MemoryType {
  using type = NoMemory;
};

template <class U, class Scalar>
  requires requires { typename U::template Memory<Scalar>; }
struct MemoryType<U, Scalar> {
  using type = typename U::template Memory<Scalar>;
};

}  // namespace detail

template <class U, class Scalar>
using MemoryOf = typename detail::MemoryType<U, Scalar>::type;

/// Turns one row's value into its weight in the next gradient ∇f + Jᵀw: `update` changes the stored
/// multiplier and the row's memory, and returns the weight. It is called once per iteration for
/// each row that was observed.
///
/// Optional members:
///   Memory<Scalar>       a struct kept for each row; as constructed, it stands for a new row
///   observe(reading)     sees every observed row before `advance`
///   advance()            begins an iteration; comes with reset() and serialize(archive)
///   rate(), gain()       the current step, and the optimism or penalty, for observers
///   slack()              how far it has widened the bounds for now; the run is not stalled
///   meanwhile require_rows(rows)   throws if the updater cannot serve that many rows
template <class U, class Scalar = double>
concept DualUpdater = std::copy_constructible<U> &&
                      requires(const U& updater, Scalar& multiplier, MemoryOf<U, Scalar>& memory,
                               const Reading<Scalar>& reading) {
                        {
                          updater.update(multiplier, memory, reading)
                        } -> std::convertible_to<Scalar>;
                      };

/// Which multipliers the primal step of an iteration sees.
enum class Order {
  dual_first,    ///< those updated at the current point
  simultaneous,  ///< those from before that update
  primal_first,  ///< as dual_first, but the start itself updates nothing
};

/// A move that an optimizer proposes, and the rows at the point that it starts from.
template <Real Scalar, class Jacobian>
struct Proposal {
  const Jacobian& jacobian;
  ConstView<Scalar> values;
  ConstView<Scalar> lower;
  ConstView<Scalar> upper;
  ConstView<Scalar> move;
  ConstView<Scalar> metric;  ///< the positive diagonal S with move = −S·direction
};

/// The second kind of updater. `correct` writes multipliers y for the move `move − S·Jᵀy`, or
/// returns false if it finds no finite ones. They arrive holding the last answer.
template <class R, class Scalar, class Jacobian>
concept RunningCorrector =
    requires(R& corrector, const Proposal<Scalar, Jacobian>& proposal, View<Scalar> multipliers) {
      { corrector.correct(proposal, multipliers) } -> std::convertible_to<bool>;
      corrector.reset();
    };

/// A small value whose `prepare<Scalar>(jacobian)` allocates a `RunningCorrector` for Jacobians of
/// that shape and pattern.
template <class C, class Scalar = double, class Jacobian = DenseJacobian<Scalar>>
concept MoveCorrector =
    std::copy_constructible<C> && requires(const C& corrector, const Jacobian& jacobian) {
      { corrector.template prepare<Scalar>(jacobian) } -> RunningCorrector<Scalar, Jacobian>;
    };

}  // namespace hestenes
