#pragma once

#include "hestenes/problem/functions/forward.hpp"

namespace hestenes {

/// The value and gradient of any generic scalar function of a `Point`, outside a problem. It
/// allocates when it is constructed, and nothing at all for a small fixed size.
template <class Point>
class Differentiator {
 public:
  using Scalar = typename Point::Scalar;

  explicit Differentiator(Index variables = Point::SizeAtCompileTime) : recorder_(variables) {}

  template <class Function>
  Scalar value_and_gradient(const Function& function, const Point& x, Point& gradient) {
    autodiff::Taped<Scalar> result;
    detail::write_values(function, recorder_.start(x), &result, 1);
    gradient.setZero(x.size());
    recorder_.tape().seed(result.link(), 1);
    recorder_.tape().add_gradient(gradient.data());
    return result.value();
  }

 private:
  autodiff::Recorder<Point> recorder_;
};

template <detail::SmallPoint Point>
class Differentiator<Point> {
 public:
  using Scalar = typename Point::Scalar;

  explicit Differentiator(Index /*variables*/ = 0) {}

  template <class Function>
  [[gnu::flatten]] Scalar value_and_gradient(const Function& function, const Point& x,
                                             Point& gradient) const {
    constexpr int width = Point::SizeAtCompileTime;
    autodiff::Jet<Scalar, width> result;
    detail::write_values(function, autodiff::jets<Scalar, width, 1>(x), &result, 1);
    autodiff::unrolled<width>([&](int j) { gradient[j] = result.gradient(j); });
    return result.value();
  }
};

}  // namespace hestenes
