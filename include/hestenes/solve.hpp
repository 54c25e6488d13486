#pragma once

// All that it takes to state a problem with bounds and solve it by default.

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/choice.hpp"
#include "hestenes/problem/builder.hpp"
#include "hestenes/sets/box.hpp"

namespace hestenes {

/// What `solve(problem, start)` runs: the method of multipliers, in the form that suits what the
/// problem provides.
///
///   Jacobian, Hessian, box     Newton steps
///   Jacobian, box              Newton steps on a Hessian from differences of the gradient
///   anything else              the classical method with L-BFGS
///
/// A Hessian that is both large and dense also leads to the classical method.
struct Automatic {
  template <detail::StatedProblem Held>
  auto stepper(Held&& problem) const {
    constexpr int size = fixed_variables<Held>;
    const NewtonMultipliers newton{runs};
    if constexpr (!HasJacobian<Held> || !BoxLike<SetOf<Held>>) {
      return MethodOfMultipliers<>().stepper(std::forward<Held>(problem));
    } else if constexpr (HasHessian<Held> && ((size != dynamic && size <= 500) ||
                                              !requires { problem.hessian_is_cheap(); })) {
      return newton.stepper(std::forward<Held>(problem));
    } else {
      return detail::Choice<Held>(std::forward<Held>(problem), runs);
    }
  }

  /// As in `NewtonMultipliers`.
  int runs = 1;
};

template <class P>
struct DefaultMethod {
  using type = Automatic;
};

}  // namespace hestenes
