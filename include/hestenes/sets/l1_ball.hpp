#pragma once

#include "hestenes/sets/box.hpp"
#include "hestenes/sets/threshold.hpp"

namespace hestenes {

/// ‖x − center‖₁ ≤ radius. The center is a vector, or one number for every entry.
template <Bound Center = double>
class L1Ball {
 public:
  explicit L1Ball(double radius = 1) requires std::is_arithmetic_v<Center> : L1Ball(0, radius) {}

  L1Ball(Center center, double radius) : center_(std::move(center)), radius_(radius) {
    detail::require_finite_bound("L1Ball center", center_);
    require_nonnegative("L1Ball radius", radius);
  }

  template <Dense Point>
  void project(Point&& x) const {
    cut(x, detail::UnitWeights{});
  }

  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& weights) const {
    require_size("weights", weights.size(), x.size());
    cut(x, weights);
  }

  [[nodiscard]] double center(Index entry) const { return detail::bound_entry(center_, entry); }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] Index dimension() const { return detail::bound_size(center_); }

  [[nodiscard]] Interval extent(Index entry) const {
    return {center(entry) - radius_, center(entry) + radius_};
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
      x[i] = static_cast<detail::EntryOf<Point>>(center(i) + std::copysign(length, offset[i]));
    }
  }

  Center center_;
  double radius_;
};

template <Bound Center>
L1Ball(Center, double) -> L1Ball<typename detail::OwnedBound<Center>::type>;

}  // namespace hestenes
