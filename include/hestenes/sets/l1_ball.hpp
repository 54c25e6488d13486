#pragma once

#include "hestenes/sets/centered.hpp"
#include "hestenes/sets/threshold.hpp"

namespace hestenes {

/// ‖x − center‖₁ ≤ radius. The center is a vector, or one number for every entry.
template <Bound Center = double>
class L1Ball : public detail::Centered<Center> {
  using Base = detail::Centered<Center>;
  using Base::center_;
  using Base::radius_;

 public:
  explicit L1Ball(double radius = 1)
    requires std::is_arithmetic_v<Center>
      : L1Ball(0, radius) {}

  L1Ball(Center center, double radius)
      : Base("L1Ball center", "L1Ball radius", std::move(center), radius) {}

  template <Dense Point>
  void project(Point&& x) const {
    cut(x, detail::UnitWeights{});
  }

  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    require_size("weights", weights.size(), x.size());
    cut(x, weights);
  }

 private:
  /// The offsets keep their signs, and their magnitudes go to the simplex.
  template <class Point, class Weights>
  void cut(Point& x, const Weights& weights) const {
    require_dimension("L1Ball", *this, x.size());
    const auto offset = detail::offset(x, center_);
    if (!(offset.cwiseAbs().sum() > radius_)) return;
    const detail::Threshold threshold(offset.cwiseAbs(), weights, radius_);
    for (Index i = 0; i < x.size(); ++i) {
      const double length = threshold.part(i, std::abs(offset[i]));
      x[i] =
          static_cast<detail::EntryOf<Point>>(this->center(i) + std::copysign(length, offset[i]));
    }
  }
};

template <Bound Center>
L1Ball(Center, double) -> L1Ball<typename detail::OwnedBound<Center>::type>;

}  // namespace hestenes
