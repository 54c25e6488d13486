#pragma once

#include <type_traits>
#include <utility>

#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// One number for every entry, or a vector.
template <class T>
concept Bound = std::is_arithmetic_v<T> || Dense<T>;

namespace detail {

/// The type that owns a bound: double, or the vector that an expression evaluates to.
template <class T>
struct OwnedBound {
  using type = double;
};

template <Dense T>
struct OwnedBound<T> {
  using type = Vector<typename T::Scalar, T::SizeAtCompileTime>;
};

template <Bound T>
double bound_entry(const T& bound, Index entry) {
  if constexpr (Dense<T>) {
    return bound[entry];
  } else {
    return bound;
  }
}

template <Bound T>
Index bound_size(const T& bound) {
  if constexpr (Dense<T>) {
    return bound.size();
  } else {
    return dynamic;
  }
}

/// The bound in the form that Eigen's cwiseMax and cwiseMin take.
template <Real Scalar, Bound T>
decltype(auto) bound_as(const T& bound) {
  if constexpr (Dense<T>) {
    return bound.template cast<Scalar>();
  } else {
    return static_cast<Scalar>(bound);
  }
}

template <Bound T>
void require_finite_bound(std::string_view field, const T& bound) {
  if constexpr (Dense<T>) {
    require_finite(field, bound);
  } else {
    require(std::isfinite(bound), field, " must be finite, but is ", bound);
  }
}

/// x − center in double, as an expression that refers to both.
template <Dense Point, Bound Center>
auto offset(const Point& x, const Center& center) {
  if constexpr (Dense<Center>) {
    return x.template cast<double>() - center.template cast<double>();
  } else {
    return (x.template cast<double>().array() - center).matrix();
  }
}

}  // namespace detail

/// lower ≤ x ≤ upper, entry by entry.
template <Bound Lower, Bound Upper = Lower>
class Box {
 public:
  Box(Lower lower, Upper upper) : lower_(std::move(lower)), upper_(std::move(upper)) {
    if constexpr (Dense<Lower> && Dense<Upper>) {
      require_size("Box upper", upper_.size(), lower_.size());
    }
    const Index entries = dimension() == dynamic ? 1 : dimension();
    for (Index i = 0; i < entries; ++i) {
      require_interval("Box entry", i, this->lower(i), this->upper(i));
    }
  }

  template <Dense Point>
  void project(Point&& x) const {
    using Scalar = detail::EntryOf<Point>;
    require_dimension("Box", *this, x.size());
    x = x.cwiseMax(detail::bound_as<Scalar>(lower_)).cwiseMin(detail::bound_as<Scalar>(upper_));
  }

  /// The entries are independent, so weights change nothing.
  template <Dense Point, Dense Weights>
  void project(Point&& x, const Weights& /*weights*/) const {
    project(x);
  }

  [[nodiscard]] Interval extent(Index entry) const { return {lower(entry), upper(entry)}; }
  [[nodiscard]] double lower(Index entry) const { return detail::bound_entry(lower_, entry); }
  [[nodiscard]] double upper(Index entry) const { return detail::bound_entry(upper_, entry); }

  [[nodiscard]] Index dimension() const {
    return std::max(detail::bound_size(lower_), detail::bound_size(upper_));
  }

 private:
  Lower lower_;
  Upper upper_;
};

template <Bound Lower, Bound Upper>
Box(Lower, Upper)
    -> Box<typename detail::OwnedBound<Lower>::type, typename detail::OwnedBound<Upper>::type>;

}  // namespace hestenes
