#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes::newton {

template <Real Scalar>
struct Standing {
  Scalar violation;
  Scalar objective;
};

/// Wächter and Biegler's filter: a trial must lower the violation or the objective, against the
/// current point and against those remembered.
template <Real Scalar>
class Filter {
 public:
  void start(Scalar violation, Scalar precision) {
    largest_ = Scalar(1e4) * std::max(Scalar(1), violation);
    small_ = Scalar(1e-4) * std::max(Scalar(1), violation);
    noise_ = 10 * precision;
    clear();
  }

  void clear() { count_ = 0; }

  /// `slope` is the objective's derivative along the full step, of which `length` was taken.
  [[nodiscard]] bool accepts(Standing<Scalar> from, Standing<Scalar> to, Scalar slope,
                             Scalar length) {
    if (!(to.violation <= largest_) || !std::isfinite(to.objective)) return false;
    const Scalar objective = to.objective - noise_ * std::abs(from.objective);
    for (std::size_t k = 0; k < std::min(count_, capacity); ++k) {
      if (to.violation > entries_[k].violation && objective > entries_[k].objective) return false;
    }
    // Near feasibility, a step that promises enough descent must deliver it.
    if (slope < 0 && from.violation <= small_ && length * slope * slope > from.violation) {
      return objective <= from.objective + Scalar(1e-8) * length * slope;
    }
    if (objective - from.objective > Scalar(1e5) * std::max(Scalar(10), std::abs(from.objective)))
      return false;
    const Standing<Scalar> margin{Scalar(1 - 1e-5) * from.violation,
                                  from.objective - Scalar(1e-8) * from.violation};
    if (to.violation > margin.violation && objective > margin.objective) return false;
    if (from.violation == 0 && objective > margin.objective) return false;
    entries_[count_++ % capacity] = margin;
    return true;
  }

 private:
  static constexpr std::size_t capacity = 32;  // the oldest entry gives way

  std::array<Standing<Scalar>, capacity> entries_{};
  std::size_t count_ = 0;

  Scalar largest_ = 0;
  Scalar small_ = 0;
  Scalar noise_ = 0;
};

}  // namespace hestenes::newton
