#pragma once

#include "hestenes/problem/functions/bind.hpp"

namespace hestenes::detail {

/// The part for the sum of two scalar parts.
template <class Left, class Right, class Point>
class AddedParts {
  using Scalar = typename Point::Scalar;

 public:
  static constexpr int fixed_rows = 1;
  static constexpr bool sparse = SparsePart<Left> || SparsePart<Right>;

  AddedParts(Left left, Right right) : left_(std::move(left)), right_(std::move(right)) {}

  template <class Site>
  [[nodiscard]] Index count_rows(const Site& site) const {
    both([&](const auto& part) { require_size("an added function", part.count_rows(site), 1); });
    return 1;
  }

  template <class Site>
  void prepare(const Site& site) const {
    both([&](const auto& part) { detail::prepare(part, site); });
  }

  template <class Site>
  void values(const Site& site, const Point& x, Scalar* out) const {
    Scalar other = 0;
    left_.values(site, x, out);
    right_.values(site, x, &other);
    *out += other;
  }

  template <class Site>
  void add_product(const Site& site, const Point& x, const Scalar* weights, Point& sum) const {
    both([&](const auto& part) { detail::add_product(part, site, x, weights, sum); });
  }

  template <class Set, class Sink>
    requires GivesJacobian<Left, Point, Set> && GivesJacobian<Right, Point, Set>
  void jacobian(const Site<Point, Set>& site, const Point& x, Sink sink) const {
    both([&](const auto& part) { part.jacobian(site, x, sink); });
  }

  template <class Set, class Sink>
    requires GivesHessian<Left, Point, Set> && GivesHessian<Right, Point, Set>
  void hessian(const Site<Point, Set>& site, const Point& x, const Scalar* weights,
               Sink sink) const {
    both([&](const auto& part) { part.hessian(site, x, weights, sink); });
  }

  template <class Site, class Visitor>
  void jacobian_pattern(const Site& site, Visitor visit) const {
    both([&](const auto& part) { visit_jacobian_pattern(part, site, visit); });
  }

  template <class Site, class Visitor>
  void hessian_pattern(const Site& site, Visitor visit) const {
    both([&](const auto& part) { visit_hessian_pattern(part, site, visit); });
  }

  template <class Site>
  [[nodiscard]] Index hessian_entries(const Site& site) const {
    return detail::hessian_entries(left_, site) + detail::hessian_entries(right_, site);
  }

 private:
  template <class Visitor>
  void both(Visitor visit) const {
    visit(left_);
    visit(right_);
  }

  Left left_;
  Right right_;
};

}  // namespace hestenes::detail
