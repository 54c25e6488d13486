#pragma once

#include <cmath>

#include "sizes.hpp"

namespace bench {

/// Adam with the default decays as one loop, which the compiler vectorises at -O3 -fno-math-errno.
template <class Scalar>
struct HandAdam {
  HandAdam(Index size, Scalar step_size)
      : means(hestenes::Vector<Scalar>::Zero(size)), squares(means), step(step_size) {}

  /// Calls `use(j, m̂, step/(√v̂ + ε))` for each entry.
  template <class Use>
  void sweep(const Scalar* __restrict gradient, Use use) {
    if (mean_power > 1e-20) mean_power *= 0.9;
    if (square_power > 1e-20) square_power *= 0.999;
    const auto unbias = static_cast<Scalar>(1 / (1 - mean_power));
    const auto root = static_cast<Scalar>(std::sqrt(1 - square_power));
    const Scalar scale = step * root;
    const Scalar floor = Scalar(1e-8) * root;
    Scalar* __restrict mean = means.data();
    Scalar* __restrict square = squares.data();
    const Index size = means.size();
    for (Index j = 0; j < size; ++j) {
      const Scalar first = Scalar(0.9) * mean[j] + Scalar(0.1) * gradient[j];
      const Scalar second = Scalar(0.999) * square[j] + Scalar(0.001) * gradient[j] * gradient[j];
      mean[j] = first;
      square[j] = second;
      use(j, unbias * first, scale / (std::sqrt(second) + floor));
    }
  }

  void move(Scalar* __restrict x, const Scalar* gradient) {
    sweep(gradient, [x](Index j, Scalar mean, Scalar metric) { x[j] -= metric * mean; });
  }

  hestenes::Vector<Scalar> means;
  hestenes::Vector<Scalar> squares;
  Scalar step;
  double mean_power = 1;
  double square_power = 1;
};

}  // namespace bench
