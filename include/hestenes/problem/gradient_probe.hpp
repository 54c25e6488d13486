#pragma once

#include <span>

#include "hestenes/problem/evaluator.hpp"

namespace hestenes::detail {

/// Compares a problem's first derivatives at a base point and with some variables moved. ∇f and J
/// are differenced entry by entry, so that what is constant cancels exactly.
template <Problem Held>
class GradientProbe {
 public:
  using User = Evaluator<Held>;
  using Scalar = typename User::Scalar;
  using Point = typename User::Point;

  struct Derivatives {
    Point x;
    Point gradient;
    typename User::Jacobian jacobian;
  };

  explicit GradientProbe(Held&& problem)
      : evaluator(std::forward<Held>(problem)),
        base{Point::Zero(evaluator.variables()), Point::Zero(evaluator.variables()),
             evaluator.make_jacobian()},
        targets(base.x),
        moved_(base),
        rows_(User::Rows::Zero(evaluator.rows())) {}

  [[nodiscard]] bool evaluate(const Point& x, Budget& budget) {
    Scalar objective = 0;
    return budget.spend() && evaluator.evaluate(x, objective, rows_);
  }

  [[nodiscard]] bool differentiate(Derivatives& at, Budget& budget) {
    return evaluate(at.x, budget) && evaluator.derivatives(at.x, at.gradient, at.jacobian);
  }

  /// Differentiates with the given variables at their targets.
  [[nodiscard]] bool move(std::span<const int> variables, Budget& budget) {
    moved_.x = base.x;
    for (const int j : variables) moved_.x[j] = targets[j];
    return differentiate(moved_, budget);
  }

  /// Calls visit(row, column, before, after) for each entry that the move changed. ∇f is row −1.
  template <class Visitor>
  void for_each_change(Visitor visit) const {
    for (Index j = 0; j < base.x.size(); ++j) {
      if (moved_.gradient[j] != base.gradient[j])
        visit(-1, j, base.gradient[j], moved_.gradient[j]);
    }
    const Scalar* after = nullptr;
    if constexpr (Sparse<typename User::Jacobian>) {
      after = moved_.jacobian.valuePtr();
    } else {
      after = moved_.jacobian.data();
    }
    for (Index i = 0; i < rows_.size(); ++i) {
      for_each_in_row(base.jacobian, i, [&](Index j, Scalar before) {
        if (*after != before) visit(i, j, before, *after);
        ++after;
      });
    }
  }

  [[nodiscard]] Scalar lower(Index j) { return static_cast<Scalar>(evaluator.set().lower(j)); }
  [[nodiscard]] Scalar upper(Index j) { return static_cast<Scalar>(evaluator.set().upper(j)); }

  /// `from` + `step`, or else `from` − `step`, or else halfway to the farther bound.
  [[nodiscard]] Scalar step_inside(Index j, Scalar from, Scalar step) {
    for (const Scalar to : {from + step, from - step}) {
      if (lower(j) < to && to < upper(j)) return to;
    }
    return from + ((upper(j) - from > from - lower(j) ? upper(j) : lower(j)) - from) / 2;
  }

  User evaluator;
  Derivatives base;
  Point targets;

 private:
  Derivatives moved_;
  typename User::Rows rows_;
};

}  // namespace hestenes::detail
