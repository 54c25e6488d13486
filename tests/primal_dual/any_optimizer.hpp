#pragma once

#include <functional>

#include "hestenes/primal/concepts.hpp"

namespace hestenes::testing {

/// Any optimizer behind one type, and with no optional member, as a user's may be.
class AnyOptimizer {
 public:
  using Step = std::function<void(View<double>, const ConstView<double>&)>;

  struct Running {
    void step(View<double> x, const ConstView<double>& gradient) const { now(x, gradient); }
    void reset() { now = fresh; }

    Step fresh;
    Step now = fresh;
  };

  template <class Optimizer>
  static AnyOptimizer of(Optimizer optimizer) {
    return {[optimizer](Index size) -> Step {
      return [running = optimizer.template prepare<double>(size)](
                 View<double> x, const ConstView<double>& gradient) mutable {
        running.step(x, gradient);
      };
    }};
  }

  template <class Scalar>
  [[nodiscard]] Running prepare(Index size) const {
    return {make(size)};
  }

  std::function<Step(Index)> make;
};

}  // namespace hestenes::testing
