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
  friend Lanes operator/(Lanes a, Lanes b) { return {Eigen::internal::pdiv(a.packet, b.packet)}; }
  friend Lanes operator*(Scalar a, Lanes b) { return all(a) * b; }

  /// factor·this + offset
  [[nodiscard]] Lanes times_plus(Scalar factor, Lanes offset) const {
    return {Eigen::internal::pmadd(all(factor).packet, packet, offset.packet)};
  }

  [[nodiscard]] Lanes root() const { return {Eigen::internal::psqrt(packet)}; }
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

/// Calls `body(lanes, first)` over [first, end), where the type of `lanes` gives the width. True if
/// everything that the body returns is finite.
template <Real Scalar, class Body>
[[gnu::flatten]] inline bool sweep_range(Index first, Index end, const Body body) {
  constexpr int wide = Eigen::internal::packet_traits<Scalar>::size;
  constexpr int narrow = 16 / sizeof(Scalar);
  using Wide = Lanes<Scalar, wide>;
  const Wide zero = Wide::all(0);
  Wide flaws = zero;
  for (; first + Index{2} * wide <= end; first += Index{2} * wide) {
    const Wide low = body(zero, first);
    flaws = flaws.join((low + body(zero, first + wide)).flaws());
  }
  if (first + wide <= end) {
    flaws = flaws.join(body(zero, first).flaws());
    first += wide;
  }
  bool finite = flaws.flawless();
  if constexpr (narrow < wide) {
    for (; first + narrow <= end; first += narrow) {
      finite &= body(Lanes<Scalar, narrow>::all(0), first).flaws().flawless();
    }
  }
  for (; first < end; ++first) finite &= body(Lanes<Scalar, 1>{0}, first).flaws().flawless();
  return finite;
}

/// `sweep_range` over [0, size), on all threads under OpenMP. The bits do not depend on the
/// threads.
template <Real Scalar, class Body>
inline bool sweep(Index size, const Body& body) {
#ifdef _OPENMP
  constexpr Index chunk = 1 << 14;
  if (size >= 4 * chunk) {
    bool finite = true;
#pragma omp parallel for schedule(static) reduction(&& : finite)
    for (Index first = 0; first < size; first += chunk) {
      finite = sweep_range<Scalar>(first, std::min(first + chunk, size), body) && finite;
    }
    return finite;
  }
#endif
  return sweep_range<Scalar>(0, size, body);
}

}  // namespace hestenes::detail
