#pragma once

#include "hestenes/sets/concepts.hpp"
#include "hestenes/sets/shrink.hpp"

namespace hestenes {

/// x = (t, v) with ‖v‖₂ ≤ t: the first entry bounds the norm of the others.
struct SecondOrderCone {
  template <Dense Point>
  void project(Point&& x) const {
    using Scalar = detail::EntryOf<Point>;
    require(x.size() > 0, "a SecondOrderCone needs at least one entry");
    auto rest = x.tail(x.size() - 1);
    const double height = x[0];
    const double length = detail::safe_norm(rest);
    if (length <= height) return;
    if (length <= -height) {
      x.setZero();
      return;
    }
    const double middle = height / 2 + length / 2;
    x[0] = static_cast<Scalar>(middle);
    rest *= static_cast<Scalar>(middle / length);
  }

  /// v becomes zᵢ = wᵢvᵢ/(wᵢ + λ) and t becomes ‖z‖, where h(λ) = w₀ − λ − w₀t/‖z(λ)‖ = 0.
  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    using Scalar = detail::EntryOf<Point>;
    require(x.size() > 0, "a SecondOrderCone needs at least one entry");
    require_size("weights", weights.size(), x.size());
    auto rest = x.tail(x.size() - 1);
    const double length = detail::safe_norm(rest);
    if (length <= x[0] || !(length > 0) || std::isnan(x[0])) return project(x);

    const auto unit = rest.template cast<double>() / length;
    const auto others = weights.matrix().tail(x.size() - 1).template cast<double>();
    const double pull = weights[0] * (x[0] / length);
    const double depth = -pull / detail::safe_norm(unit.cwiseProduct(others));
    if (depth >= 1) {
      x.setZero();
      return;
    }
    // h is convex for t ≥ 0, so Newton's method rises from 0. For t < 0 it is concave, and Newton's
    // method falls from the bound that 1/‖z‖ ≤ (λ + max w)/‖Wv‖ gives.
    const bool rising = pull >= 0;
    const double start = rising ? 0 : (weights[0] + depth * others.maxCoeff()) / (1 - depth);
    const double multiplier = detail::monotone_newton(start, rising ? 1 : -1, [&](double guess) {
      const auto [value, slope] = detail::inverse_norm(unit, others, guess);
      return (weights[0] - guess - pull * value) / (1 + pull * slope);
    });
    for (Index i = 0; i < rest.size(); ++i) {
      rest[i] = static_cast<Scalar>(detail::shrunk(rest[i], others[i], multiplier));
    }
    x[0] = static_cast<Scalar>(detail::safe_norm(rest));
  }
};

}  // namespace hestenes
