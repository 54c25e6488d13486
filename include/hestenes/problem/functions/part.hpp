#pragma once

#include "hestenes/problem/autodiff/recorder.hpp"
#include "hestenes/problem/functions/values.hpp"

// A part is the objective or one constraint of a built problem, with some source of derivatives.
// Its members are const and may be called from several threads. Rows count from its own first row.
//
//   fixed_rows                          the number of rows, or `dynamic`
//   count_rows(site)                    at set-up; site.rows is what the bounds imply, or `dynamic`
//   values(site, x, out)
//   jacobian(site, x, sink)             calls sink(row, column, value), which adds
//
// Optional:
//   prepare(site)                       allocates, once the rows are known
//   add_product(site, x, weights, sum)  adds Jᵀ·weights; needed without `jacobian`
//   hessian(site, x, weights, sink)     Σ weightᵢ∇²cᵢ, for row ≥ column
//   jacobian_pattern(site, visit)       calls visit(row, column); without it, every entry counts
//   hessian_pattern(site, visit), hessian_entries(site)   likewise, and how often it would call
//   sparse = true                       makes the whole problem sparse
//   linear = true

namespace hestenes::detail {

/// Past this size, a full Hessian costs more than it saves.
inline constexpr Index most_dense_variables = 500;

/// What a part may know of the problem around it.
template <class Point, class Set>
struct Site {
  const Set& set;
  const Pool<autodiff::Recorder<Point>>& recorders;
  Index variables;
  Index rows;

  /// A point of the set, at which sizes and patterns are read before any start is known.
  [[nodiscard]] Point probe() const {
    Point x = Point::Ones(variables);
    set.project(x);
    return x;
  }
};

/// Takes entries of any sink's signature, to ask a part what it offers.
struct AnySink {
  void operator()(Index row, Index column, double value = 0) const;
};

template <class Part>
concept SparsePart = Part::sparse;

template <class Part>
concept LinearPart = Part::linear;

template <class Part, class Point, class Set>
concept GivesJacobian = requires(const Part& part, const Site<Point, Set>& site, const Point& x) {
  part.jacobian(site, x, AnySink{});
};

template <class Part, class Point, class Set>
concept GivesHessian = requires(const Part& part, const Site<Point, Set>& site, const Point& x) {
  part.hessian(site, x, x.data(), AnySink{});
};

template <class Part, class Where>
void prepare(const Part& part, [[maybe_unused]] const Where& site) {
  if constexpr (requires { part.prepare(site); }) part.prepare(site);
}

/// Adds Jᵀ·weights to `sum`, without storing J.
template <class Part, class Where, class Point>
void add_product(const Part& part, const Where& site, const Point& x,
                 const typename Point::Scalar* weights, Point& sum) {
  if constexpr (requires { part.add_product(site, x, weights, sum); }) {
    part.add_product(site, x, weights, sum);
  } else {
    part.jacobian(site, x, [weights, out = sum.data()](Index row, Index column, auto value) {
      out[column] += weights[row] * value;
    });
  }
}

template <class Visitor>
void visit_rectangle(Index rows, Index columns, Visitor visit) {
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) visit(row, column);
  }
}

template <class Visitor>
void visit_triangle(Index size, Visitor visit) {
  for (Index row = 0; row < size; ++row) {
    for (Index column = 0; column <= row; ++column) visit(row, column);
  }
}

template <class Part, class Where, class Visitor>
void visit_jacobian_pattern(const Part& part, const Where& site, Visitor visit) {
  if constexpr (requires { part.jacobian_pattern(site, visit); }) {
    part.jacobian_pattern(site, visit);
  } else {
    visit_rectangle(site.rows, site.variables, visit);
  }
}

template <class Part, class Where, class Visitor>
void visit_hessian_pattern(const Part& part, const Where& site, Visitor visit) {
  if constexpr (requires { part.hessian_pattern(site, visit); }) {
    part.hessian_pattern(site, visit);
  } else {
    visit_triangle(site.variables, visit);
  }
}

template <class Part, class Where>
Index hessian_entries(const Part& part, const Where& site) {
  if constexpr (requires { part.hessian_entries(site); }) {
    return part.hessian_entries(site);
  } else {
    return site.variables * (site.variables + 1) / 2;
  }
}

}  // namespace hestenes::detail
