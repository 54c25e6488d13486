#pragma once

#include "hestenes/sets/box.hpp"

namespace hestenes::detail {

/// The center and radius of a ball in any norm.
template <Bound Center>
class Centered {
 public:
  [[nodiscard]] double center(Index entry) const { return detail::bound_entry(center_, entry); }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] Index dimension() const { return detail::bound_size(center_); }

  [[nodiscard]] Interval extent(Index entry) const {
    return {center(entry) - radius_, center(entry) + radius_};
  }

 protected:
  Centered(const char* center_name, const char* radius_name, Center center, double radius)
      : center_(std::move(center)), radius_(radius) {
    require_finite_bound(center_name, center_);
    require_nonnegative(radius_name, radius);
  }

  Center center_;
  double radius_;
};

}  // namespace hestenes::detail
