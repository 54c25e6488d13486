#pragma once

#include <cmath>

#include "hestenes/core/types.hpp"

// An Eigen statement assigns one array, and an optimizer's step assigns several. Written on Eigen's
// packets, the step is a single vectorised pass whatever the compiler's own vectoriser does.

namespace hestenes::detail {

template <Real Scalar, int Width>
struct PacketOf {
  using type = typename Eigen::internal::find_best_packet<Scalar, Width>::type;
};

template <Real Scalar>
struct PacketOf<Scalar, 1> {
  using type = Scalar;
};

/// `Width` consecutive entries in one register.
template <Real Scalar, int Width>
struct Lanes {
  using Packet = typename PacketOf<Scalar, Width>::type;

  static Lanes all(Scalar entry) { return {Eigen::internal::pset1<Packet>(entry)}; }
  static Lanes load(const Scalar* from) { return {Eigen::internal::ploadu<Packet>(from)}; }
  void store(Scalar* to) const { Eigen::internal::pstoreu(to, packet); }

  friend Lanes operator+(Lanes a, Lanes b) { return {Eigen::internal::padd(a.packet, b.packet)}; }
  friend Lanes operator-(Lanes a, Lanes b) { return {Eigen::internal::psub(a.packet, b.packet)}; }
  friend Lanes operator*(Lanes a, Lanes b) { return {Eigen::internal::pmul(a.packet, b.packet)}; }

  friend Lanes operator*(Scalar a, Lanes b) { return all(a) * b; }

  /// factor·this + offset
  [[nodiscard]] Lanes times_plus(Scalar factor, Lanes offset) const {
    return {Eigen::internal::pmadd(all(factor).packet, packet, offset.packet)};
  }

  /// numerator/this
  [[nodiscard]] Lanes dividing(Scalar numerator) const {
    return {Eigen::internal::pdiv(all(numerator).packet, packet)};
  }

  /// Eigen 3.4 approximates the root of floats on x86, which is slower than the instruction.
  [[nodiscard]] Lanes root() const {
#ifdef EIGEN_VECTORIZE_AVX
    if constexpr (std::same_as<Scalar, float> && Width == 8) return {_mm256_sqrt_ps(packet)};
#endif
#ifdef EIGEN_VECTORIZE_SSE2
    if constexpr (std::same_as<Scalar, float> && Width == 4) return {_mm_sqrt_ps(packet)};
#endif
    return {Eigen::internal::psqrt(packet)};
  }

  [[nodiscard]] Lanes at_most(Lanes b) const { return {Eigen::internal::pmin(packet, b.packet)}; }
  [[nodiscard]] Lanes at_least(Lanes b) const { return {Eigen::internal::pmax(packet, b.packet)}; }

  /// With 0 for NaN and infinity.
  [[nodiscard]] Lanes finite_part() const {
    if constexpr (Width == 1) {
      return {std::isfinite(packet) ? packet : Scalar(0)};
    } else {
      const Packet finite = Eigen::internal::pcmp_eq(flaws().packet, all(0).packet);
      return {Eigen::internal::pand(packet, finite)};
    }
  }

  /// 0 for a finite entry, and NaN for any other.
  [[nodiscard]] Lanes flaws() const { return {Eigen::internal::psub(packet, packet)}; }

  /// Joins two results of `flaws`. A bitwise or is quicker than a sum.
  [[nodiscard]] Lanes join(Lanes b) const {
    if constexpr (Width == 1) {
      return *this + b;
    } else {
      return {Eigen::internal::por(packet, b.packet)};
    }
  }

  [[nodiscard]] bool flawless() const { return Eigen::internal::predux(packet) == 0; }

  Packet packet;
};

/// `dividing` needs entries of at least this size.
template <Real Scalar>
inline constexpr Scalar least_divisor =
    sizeof(Scalar) < sizeof(double) ? Scalar(1e-30) : Scalar(1e-140);

/// Two registers that are treated as one.
template <Real Scalar, int Width>
struct TwinLanes {
  using Half = Lanes<Scalar, Width>;

  static TwinLanes all(Scalar entry) { return {Half::all(entry), Half::all(entry)}; }
  static TwinLanes load(const Scalar* from) { return {Half::load(from), Half::load(from + Width)}; }

  void store(Scalar* to) const {
    low.store(to);
    high.store(to + Width);
  }

  friend TwinLanes operator+(TwinLanes a, TwinLanes b) { return {a.low + b.low, a.high + b.high}; }
  friend TwinLanes operator-(TwinLanes a, TwinLanes b) { return {a.low - b.low, a.high - b.high}; }
  friend TwinLanes operator*(TwinLanes a, TwinLanes b) { return {a.low * b.low, a.high * b.high}; }
  friend TwinLanes operator*(Scalar a, TwinLanes b) { return all(a) * b; }

  [[nodiscard]] TwinLanes times_plus(Scalar factor, TwinLanes offset) const {
    return {low.times_plus(factor, offset.low), high.times_plus(factor, offset.high)};
  }

  /// The divider sets Adam's pace, so doubles share one division: n/a = b·n/(ab). Floats lack the
  /// range for the product.
  [[nodiscard]] TwinLanes dividing(Scalar numerator) const {
    if constexpr (std::same_as<Scalar, double>) {
      const Half first = low.at_most(Half::all(1 / least_divisor<Scalar>));
      const Half second = high.at_most(Half::all(1 / least_divisor<Scalar>));
      const Half shared = (first * second).dividing(numerator);
      return {second * shared, first * shared};
    } else {
      return {low.dividing(numerator), high.dividing(numerator)};
    }
  }

  [[nodiscard]] TwinLanes root() const { return {low.root(), high.root()}; }

  [[nodiscard]] TwinLanes at_least(TwinLanes b) const {
    return {low.at_least(b.low), high.at_least(b.high)};
  }

  [[nodiscard]] TwinLanes finite_part() const { return {low.finite_part(), high.finite_part()}; }
  [[nodiscard]] Half flaws() const { return (low + high).flaws(); }

  Half low;
  Half high;
};

}  // namespace hestenes::detail
