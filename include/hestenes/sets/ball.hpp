#pragma once

#include "hestenes/sets/centered.hpp"
#include "hestenes/sets/shrink.hpp"

namespace hestenes {

/// ‖x − center‖₂ ≤ radius. The center is a vector, or one number for every entry.
template <Bound Center = double>
class Ball : public detail::Centered<Center> {
  using Base = detail::Centered<Center>;
  using Base::center_;
  using Base::radius_;

 public:
  explicit Ball(double radius = 1)
    requires std::is_arithmetic_v<Center>
      : Ball(0, radius) {}

  Ball(Center center, double radius)
      : Base("Ball center", "Ball radius", std::move(center), radius) {}

  template <Dense Point>
  void project(Point&& x) const {
    require_dimension("Ball", *this, x.size());
    const double distance = detail::safe_norm(detail::offset(x, center_));
    if (!(distance > radius_)) return;
    const double factor = radius_ / distance;
    for (Index i = 0; i < x.size(); ++i) {
      x[i] =
          static_cast<detail::EntryOf<Point>>(this->center(i) + factor * (x[i] - this->center(i)));
    }
  }

  /// With d = x − center, the offset becomes wᵢdᵢ/(wᵢ + λ) for the λ that puts it on the sphere.
  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    require_dimension("Ball", *this, x.size());
    require_size("weights", weights.size(), x.size());
    const auto offset = detail::offset(x, center_);
    if (radius_ > 0 && detail::safe_norm(offset) > radius_) {
      // No entry can be longer than the radius, which bounds λ from below.
      double least = 0;
      for (Index i = 0; i < x.size(); ++i) {
        least = std::max(least, weights[i] * (std::abs(offset[i]) / radius_ - 1));
      }
      const double multiplier = detail::monotone_newton(least, 1, [&](double guess) {
        const auto [value, slope] = detail::inverse_norm(offset / radius_, weights, guess);
        return (1 - value) / slope;
      });
      for (Index i = 0; i < x.size(); ++i) {
        x[i] = static_cast<detail::EntryOf<Point>>(
            this->center(i) + detail::shrunk(offset[i], weights[i], multiplier));
      }
    }
    project(x);
  }
};

template <Bound Center>
Ball(Center, double) -> Ball<typename detail::OwnedBound<Center>::type>;

}  // namespace hestenes
