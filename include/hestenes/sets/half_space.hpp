#pragma once

#include "hestenes/sets/concepts.hpp"
#include "hestenes/sets/shrink.hpp"

namespace hestenes {

/// normalᵀx ≤ bound.
template <int Size = dynamic>
class HalfSpace {
 public:
  template <Dense Normal>
  HalfSpace(const Normal& normal, double bound) : normal_(normal.template cast<double>()) {
    require_finite("HalfSpace normal", normal_);
    require(std::isfinite(bound), "HalfSpace bound must be finite, but is ", bound);
    const double length = detail::safe_norm(normal_);
    require(length > 0, "HalfSpace normal must not be zero");
    normal_ /= length;
    bound_ = bound / length;
  }

  template <Dense Point>
  void project(Point&& x) const {
    move_back(x, normal_);
  }

  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    require_size("weights", weights.size(), dimension());
    move_back(x, normal_.cwiseQuotient(weights.matrix().template cast<double>()));
  }

  [[nodiscard]] Index dimension() const { return normal_.size(); }

 private:
  template <class Point, class Direction>
  void move_back(Point& x, const Direction& direction) const {
    require_dimension("HalfSpace", *this, x.size());
    const double excess = normal_.dot(x.template cast<double>()) - bound_;
    if (!(excess > 0)) return;
    x = (x.template cast<double>() - excess / normal_.dot(direction) * direction)
            .template cast<detail::EntryOf<Point>>();
  }

  Vector<double, Size> normal_;  ///< of unit length
  double bound_;
};

template <Dense Normal>
HalfSpace(Normal, double) -> HalfSpace<Normal::SizeAtCompileTime>;

}  // namespace hestenes
