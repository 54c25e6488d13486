#pragma once

#include <algorithm>

#include "hestenes/primal/lanes.hpp"

namespace hestenes::detail {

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
    flaws = flaws.join(body(TwinLanes<Scalar, wide>::all(0), first).flaws());
  }
  if (first + wide <= end) {
    flaws = flaws.join(body(zero, first).flaws());
    first += wide;
  }
  bool finite = flaws.flawless();
  if constexpr (narrow < wide) {
    for (int left = wide / narrow - 1; left > 0 && first + narrow <= end; --left, first += narrow) {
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
