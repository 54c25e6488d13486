#pragma once

#include "hestenes/core/budget.hpp"
#include "hestenes/problem/concepts.hpp"

namespace hestenes::newton {

/// A problem with sparse derivatives behind virtual calls, so that one compiled copy of the Newton
/// method serves every problem of a program. Its members mean what `Evaluator`'s mean.
template <Real Work>
class Model {
 public:
  using Scalar = Work;
  using Point = Vector<Work>;
  using Rows = Vector<Work>;

  /// The variables' box.
  struct Bounds {
    [[nodiscard]] Work lower(Index entry) const { return lowest[entry]; }
    [[nodiscard]] Work upper(Index entry) const { return highest[entry]; }
    void project(Point& x) const { x = x.cwiseMax(lowest).cwiseMin(highest); }

    Point lowest;
    Point highest;
  };

  bool evaluate(const Point& x, Work& objective, Rows& constraints) {
    return call_evaluate(for_user(x), objective, constraints);
  }

  bool derivatives(const Point& x, Point& gradient, SparseJacobian<Work>& jacobian) {
    const bool finite = call_derivatives(for_user(x), gradient, jacobian);
    if (in_units_) convert(gradient, jacobian);
    return finite;
  }

  bool hessian(const Point& x, Work weight, const Rows& multipliers, SparseMatrix<Work>& hessian) {
    const bool finite = call_hessian(for_user(x), weight, multipliers, hessian);
    for (Index j = 0; in_units_ && j < hessian.cols(); ++j) {
      for (typename SparseMatrix<Work>::InnerIterator entry(hessian, j); entry; ++entry) {
        entry.valueRef() *= units_[j] * units_[entry.row()];
      }
    }
    return finite;
  }

  /// Changes from the user's variables to multiples of `units()`, or back, and converts the box
  /// and the given point with its derivatives.
  void switch_units(Point& x, Point& gradient, SparseJacobian<Work>& jacobian) {
    if (in_units_) units_ = units_.cwiseInverse();
    for (Point* values : {&x, &bounds_.lowest, &bounds_.highest})
      *values = values->cwiseQuotient(units_);
    convert(gradient, jacobian);
    if (in_units_) units_ = units_.cwiseInverse();
    in_units_ = !in_units_;
  }

  /// x in the user's variables. The next call outdates it.
  const Point& for_user(const Point& x) { return in_units_ ? user_x_ = x.cwiseProduct(units_) : x; }

  [[nodiscard]] Point& units() { return units_; }
  [[nodiscard]] bool in_units() const { return in_units_; }

  virtual Budget& budget() = 0;

  [[nodiscard]] Index variables() const { return bounds_.lowest.size(); }
  [[nodiscard]] Index rows() const { return lower_.size(); }
  [[nodiscard]] const Bounds& set() const { return bounds_; }
  [[nodiscard]] const Rows& lower() const { return lower_; }
  [[nodiscard]] const Rows& upper() const { return upper_; }
  [[nodiscard]] Structure structure() const { return structure_; }
  /// The relative rounding error of the user's scalar.
  [[nodiscard]] Work precision() const { return precision_; }

 protected:
  virtual bool call_evaluate(const Point& x, Work& objective, Rows& constraints) = 0;
  virtual bool call_derivatives(const Point& x, Point& gradient,
                                SparseJacobian<Work>& jacobian) = 0;
  virtual bool call_hessian(const Point& x, Work weight, const Rows& multipliers,
                            SparseMatrix<Work>& hessian) = 0;

  void resize(Index variables, Index rows) {
    for (Point* values : {&bounds_.lowest, &bounds_.highest, &units_, &user_x_})
      values->resize(variables);
    lower_.resize(rows);
    upper_.resize(rows);
  }

  Bounds bounds_;
  Rows lower_;
  Rows upper_;
  Structure structure_;
  Work precision_ = 0;
  bool in_units_ = false;

 private:
  void convert(Point& gradient, SparseJacobian<Work>& jacobian) const {
    gradient = gradient.cwiseProduct(units_);
    for (Index k = 0; k < jacobian.nonZeros(); ++k)
      jacobian.valuePtr()[k] *= units_[jacobian.innerIndexPtr()[k]];
  }

  Point units_;
  Point user_x_;
};

}  // namespace hestenes::newton
