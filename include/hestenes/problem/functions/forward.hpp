#pragma once

#include "hestenes/problem/autodiff/jet.hpp"
#include "hestenes/problem/functions/part.hpp"

namespace hestenes::detail {

/// Past this many variables, unrolled Hessians take too long to compile, and a tape takes over.
inline constexpr int most_forward_variables = 10;

template <class Point>
concept SmallPoint =
    Point::SizeAtCompileTime >= 1 && Point::SizeAtCompileTime <= most_forward_variables;

/// A generic function of a few variables, differentiated by `Jet`.
template <class Function, SmallPoint Point>
class Forward : public PlainValues<Function, Point> {
  using Base = PlainValues<Function, Point>;
  using Scalar = typename Point::Scalar;
  static constexpr int width = Point::SizeAtCompileTime;

  template <int Order>
  using Jet = autodiff::Jet<Scalar, width, Order>;

 public:
  using Base::Base;

  template <class Site>
  void prepare(const Site& site) const {
    first_.prepare(site.rows, 1);
    second_.prepare(site.rows, 1);
  }

  template <class Site, class Sink>
  [[gnu::flatten]] void jacobian(const Site& site, const Point& x, Sink sink) const {
    differentiate<1>(site.rows, x, first_, [&](Index row, const Jet<1>& jet) {
      jet.for_each_slope([&](int j, Scalar slope) { sink(row, j, slope); });
    });
  }

  template <class Site, class Sink>
  [[gnu::flatten]] void hessian(const Site& site, const Point& x, const Scalar* weights,
                                Sink sink) const {
    differentiate<2>(site.rows, x, second_, [&](Index row, const Jet<2>& jet) {
      const Scalar weight = weights[row];
      if (weight != 0)
        jet.for_each_curvature([&](int i, int j, Scalar h) { sink(i, j, weight * h); });
    });
  }

 private:
  template <int Order, class Buffer, class Visitor>
  void differentiate(Index rows, const Point& x, const Buffer& buffer, Visitor visit) const {
    if constexpr (Base::fixed_rows != dynamic) rows = Base::fixed_rows;
    buffer.with(rows, 1, [&](auto& out) {
      write_values(this->function_, autodiff::jets<Scalar, width, Order>(x), out.data(), rows);
      autodiff::for_each_index<Base::fixed_rows>(rows, [&](Index row) { visit(row, out[row]); });
    });
  }

  [[no_unique_address]] Scratch<Vector<Jet<1>, Base::fixed_rows>> first_;
  [[no_unique_address]] Scratch<Vector<Jet<2>, Base::fixed_rows>> second_;
};

}  // namespace hestenes::detail
