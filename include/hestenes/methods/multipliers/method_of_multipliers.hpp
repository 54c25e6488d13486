#pragma once

#include "hestenes/methods/multipliers/rounds.hpp"

namespace hestenes {

namespace classical {

template <class Inner, bool MovesMultipliers>
class Settings {
 public:
  explicit Settings(Inner inner, MultiplierOptions options)
      : inner_(std::move(inner)), options_(options) {
    require(options.max_inner_steps >= 1, "max_inner_steps must be at least 1, but is ",
            options.max_inner_steps);
  }

  template <Problem Held>
  auto stepper(Held&& problem) const {
    return Rounds<Held, Inner>(std::forward<Held>(problem), inner_, options_, MovesMultipliers);
  }

 private:
  Inner inner_;
  MultiplierOptions options_;
};

}  // namespace classical

/// The classical method of Hestenes, Powell and Rockafellar, for any set and from first
/// derivatives:
///
///   x ← argmin over the set of  f + Σ (ŷᵢ² − yᵢ²)/(2ρᵢ),   ŷ = ρ(z − clip(z)),  z = c + y/ρ
///   y ← ŷ(x),   and ρᵢ rises on the rows whose violation fell too slowly.
template <InnerMethod Inner = Lbfgs>
struct MethodOfMultipliers : classical::Settings<Inner, true> {
  MethodOfMultipliers() : MethodOfMultipliers(Inner()) {}
  explicit MethodOfMultipliers(Inner inner, MultiplierOptions options = {})
      : classical::Settings<Inner, true>(std::move(inner), options) {}
};

/// The same with y held at 0, as a baseline: ρ must grow to about |y|/tolerance.
template <InnerMethod Inner = Lbfgs>
struct QuadraticPenalty : classical::Settings<Inner, false> {
  QuadraticPenalty() : QuadraticPenalty(Inner()) {}
  explicit QuadraticPenalty(Inner inner, MultiplierOptions options = {})
      : classical::Settings<Inner, false>(std::move(inner), options) {}
};

}  // namespace hestenes
