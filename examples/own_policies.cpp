// An optimizer, a dual updater and a set that the library does not have.
//
//   maximise 3x₀ + 4x₁ + x₂  subject to  x₂ ≤ 0,  on the unit sphere

#include <hestenes/hestenes.hpp>
#include <iostream>

namespace hs = hestenes;

/// AdaGrad: each entry's step shrinks with the gradients that it has seen.
struct AdaGrad {
  template <class Scalar>
  struct Running {
    void step(hs::View<Scalar> x, const hs::ConstView<Scalar>& gradient) {
      squares += gradient.cwiseAbs2();
      x.array() -= size * gradient.array() / (squares.array().sqrt() + Scalar(1e-8));
    }

    void reset() { squares.setZero(); }

    Scalar size;
    hs::Vector<Scalar> squares;
  };

  template <class Scalar>
  [[nodiscard]] Running<Scalar> prepare(hs::Index variables) const {
    return {static_cast<Scalar>(step), hs::Vector<Scalar>::Zero(variables)};
  }

  double step;
};

/// Ascent that changes a multiplier by at most `most` a step.
struct ClippedAscent {
  double update(double& multiplier, hs::NoMemory& /*memory*/,
                const hs::Reading<double>& row) const {
    return multiplier =
               std::clamp(row.ascend(multiplier, step), multiplier - most, multiplier + most);
  }

  double step;
  double most;
};

struct Sphere {
  static void project(hs::View<double> x) {
    if (x.isZero(0)) x[0] = 1;
    x.stableNormalize();
  }
};

int main() {
  const auto problem = hs::minimize<3>([](const auto& x) { return -3 * x[0] - 4 * x[1] - x[2]; })
                           .subject_to(hs::at_most([](const auto& x) { return x[2]; }, 0.0))
                           .within(Sphere{});
  const hs::PrimalDual method(AdaGrad{.step = 0.3}, ClippedAscent{.step = 0.5, .most = 0.05});
  const auto result = hs::solve(problem, Eigen::Vector3d(0, 0, 1), method);
  std::cout << result;
  return result.solved() && (result.x - Eigen::Vector3d(0.6, 0.8, 0)).norm() < 1e-5 ? 0 : 1;
}
