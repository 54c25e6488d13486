#pragma once

#include "hestenes/methods/semi_infinite/search/peaks.hpp"

namespace hestenes {

struct InnerAscentOptions {
  double step = 0.1;         ///< at most 1/L, for the gradient's Lipschitz constant L in w
  bool accelerated = false;  ///< with Nesterov's momentum
};

namespace semi_infinite {

/// A fixed number of projected gradient steps on ψ(x, ·). The accelerated form is the one whose
/// points are all averages of points of W (Auslender and Teboulle), so ψ is never asked outside W:
///
///   v = (1 − θ)w + θz,   z ← Π(z + (step/θ)∇ψ(v)),   w ← (1 − θ)w + θz,   θ = 2/(j + 2)
///
/// With θ = 1 that is the plain step.
template <Real Scalar>
class InnerAscent {
 public:
  InnerAscent(Index dimension, const InnerAscentOptions& options)
      : options_(options), lead_(dimension), probe_(dimension), gradient_(dimension) {}

  [[nodiscard]] bool run(Oracle<Scalar>& oracle, Peak<Scalar>& point, Count steps) {
    if (oracle.promise == Promise::exact) return oracle.maximize(point.w, point.value);
    lead_ = point.w;
    for (Count j = 0; j < steps; ++j) {
      const Scalar weight = options_.accelerated ? 2 / static_cast<Scalar>(j + 2) : 1;
      blend(oracle, point.w, weight, probe_);
      if (!oracle.slope(probe_, point.value, gradient_)) return false;
      lead_ += static_cast<Scalar>(options_.step) / weight * gradient_;
      if (!all_finite(lead_)) return oracle.fail("the maximum", probe_);
      oracle.project(lead_);
      blend(oracle, point.w, weight, point.w);
    }
    return oracle.value(point.w, point.value);
  }

 private:
  void blend(const Oracle<Scalar>& oracle, const Vector<Scalar>& w, Scalar weight,
             Vector<Scalar>& result) const {
    result = (1 - weight) * w + weight * lead_;
    if (weight < 1) oracle.project(result);  // against rounding
  }

  InnerAscentOptions options_;
  Vector<Scalar> lead_;
  Vector<Scalar> probe_;
  Vector<Scalar> gradient_;
};

}  // namespace semi_infinite

}  // namespace hestenes
