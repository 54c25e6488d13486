#pragma once

#include "hestenes/problem/finite_differences.hpp"
#include "hestenes/problem/functions/part.hpp"

namespace hestenes {

namespace detail {

/// A function of plain numbers, differentiated by finite differences.
template <class Function, class Point>
class Differenced : public PlainValues<Function, Point> {
  using Base = PlainValues<Function, Point>;

 public:
  using Base::Base;

  template <class Site>
  void prepare(const Site& site) const {
    pool_.borrow([](auto&) {}, site.variables, site.rows);
  }

  template <class Site, class Sink>
  void jacobian(const Site& site, const Point& x, Sink sink) const {
    static_assert(BoxLike<std::remove_cvref_t<decltype(site.set)>>,
                  "finite differences can keep inside a box only: make the function generic "
                  "(const auto& x), give its derivatives, or state the set as a constraint");
    const auto call = [&](const Point& at, auto* out) { this->values(site, at, out); };
    const auto run = [&](FiniteDifferences<Point>& differences) {
      differences.move_to(x, call);
      for (Index j = 0; j < x.size(); ++j) {
        const auto& column = differences.column(j, call, site.set);
        for (Index row = 0; row < site.rows; ++row) sink(row, j, column[row]);
      }
    };
    pool_.borrow(run, site.variables, site.rows);
  }

 private:
  Pool<FiniteDifferences<Point>> pool_;
};

}  // namespace detail

template <class Function>
struct BlackBox {
  Function function;

  template <class Point>
  auto bind(Index /*variables*/) && {
    return detail::Differenced<Function, Point>(std::move(function));
  }
};

/// Asks for finite differences. A function that takes only a plain vector gets them without this.
template <class Function>
BlackBox<Function> black_box(Function function) {
  return {std::move(function)};
}

}  // namespace hestenes
