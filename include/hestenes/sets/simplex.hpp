#pragma once

#include "hestenes/sets/concepts.hpp"
#include "hestenes/sets/threshold.hpp"

namespace hestenes {

/// x ≥ 0 and Σ xᵢ = total.
class Simplex {
 public:
  explicit Simplex(double total = 1) : total_(total) { require_positive("Simplex total", total); }

  template <Dense Point>
  void project(Point&& x) const {
    cut(x, detail::UnitWeights{});
  }

  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    require_size("weights", weights.size(), x.size());
    cut(x, weights);
  }

  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] Interval extent(Index /*entry*/) const { return {0, total_}; }

 private:
  template <class Point, class Weights>
  void cut(Point& x, const Weights& weights) const {
    require(x.size() > 0, "a Simplex needs at least one entry");
    const detail::Threshold threshold(x, weights, total_);
    for (Index i = 0; i < x.size(); ++i) {
      x[i] = static_cast<detail::EntryOf<Point>>(threshold.part(i, x[i]));
    }
  }

  double total_;
};

}  // namespace hestenes
