#pragma once

#include <complex>
#include <functional>
#include <vector>

#include "hestenes/sets/box.hpp"
#include "support/checks.hpp"

namespace hestenes::testing {

/// A problem from one generic `f(x, c)`, with exact derivatives by the complex step. It notes any
/// evaluation outside its set, and any derivative asked for away from the last evaluation.
template <Real T, bool ProductsOnly>
struct Formulas {
  using Scalar = T;
  using Complex = std::complex<double>;

  /// The box, or any other set behind one type.
  struct AnySet {
    void project(View<T> x) const { projection(x); }
    std::function<void(View<T>)> projection = [](const View<T>& /*x*/) {};
  };

  template <class Function>
  Formulas(Index n, std::vector<Interval> bounds, Function function)
      : box(Eigen::VectorXd::Constant(n, -infinity), Eigen::VectorXd::Constant(n, infinity)),
        intervals(std::move(bounds)),
        real([function](const T* x, T* c) { return static_cast<T>(function(x, c)); }),
        complex([function](const Complex* x, Complex* c) { return Complex(function(x, c)); }),
        last(n),
        point(n),
        values(intervals.size()) {}

  [[nodiscard]] Index variables() const { return last.size(); }
  [[nodiscard]] Index rows() const { return static_cast<Index>(intervals.size()); }

  [[nodiscard]] const auto& set() const {
    if constexpr (ProductsOnly) {
      return any_set;
    } else {
      return box;
    }
  }

  void within(const Eigen::VectorXd& lower, const Eigen::VectorXd& upper) {
    box = Box(lower, upper);
    within(box);
  }

  template <class S>
  void within(S held) {
    any_set.projection = [held](View<T> x) { held.project(x); };
  }

  void row_bounds(Vector<T>& lower, Vector<T>& upper) const {
    for (Index i = 0; i < rows(); ++i) {
      lower[i] = static_cast<T>(intervals[i].lower);
      upper[i] = static_cast<T>(intervals[i].upper);
    }
  }

  T evaluate(const Vector<T>& x, Vector<T>& constraints) {
    last = x;
    set().project(last);
    strayed |= !(max_norm(last - x) <= (ProductsOnly ? 8 * epsilon<T> : 0));
    last = x;
    ++calls;
    if (on_call) on_call();
    return real(x.data(), constraints.data());
  }

  void derivatives(const Vector<T>& x, Vector<T>& gradient, DenseJacobian<T>& jacobian)
    requires(!ProductsOnly)
  {
    for (Index j = 0; j < x.size(); ++j) {
      gradient[j] = differentiate(x, j);
      for (Index i = 0; i < rows(); ++i) jacobian(i, j) = slope(values[i]);
    }
  }

  void lagrangian_gradient(const Vector<T>& x, const Vector<T>& multipliers, Vector<T>& gradient)
    requires ProductsOnly
  {
    for (Index j = 0; j < x.size(); ++j) {
      gradient[j] = differentiate(x, j);
      for (Index i = 0; i < rows(); ++i) gradient[j] += multipliers[i] * slope(values[i]);
    }
  }

  static T slope(Complex value) { return static_cast<T>(value.imag() * 1e60); }

  T differentiate(const Vector<T>& x, Index along) {
    strayed |= x != last;
    for (Index j = 0; j < x.size(); ++j) point[j] = Complex(x[j], j == along ? 1e-60 : 0);
    return slope(complex(point.data(), values.data()));
  }

  Box<Eigen::VectorXd> box;
  AnySet any_set;
  std::vector<Interval> intervals;
  std::function<T(const T*, T*)> real;
  std::function<Complex(const Complex*, Complex*)> complex;
  std::function<void()> on_call;
  Vector<T> last;
  std::vector<Complex> point;
  std::vector<Complex> values;
  long calls = 0;
  bool strayed = false;
};

using WithJacobian = Formulas<double, false>;
using WithProducts = Formulas<double, true>;

inline auto square(auto value) { return value * value; }
inline Interval up_to(double bound) { return {-infinity, bound}; }
inline Interval from(double bound) { return {bound, infinity}; }
inline Interval exactly(double value) { return {value, value}; }

/// Hock and Schittkowski's problem 71, whose optimum is 17.0140173.
template <class P>
P hs71() {
  P problem(4, {exactly(40), from(25)}, [](auto* x, auto* c) {
    c[0] = x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3];
    c[1] = x[0] * x[1] * x[2] * x[3];
    return x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2];
  });
  problem.within(Eigen::Vector4d::Constant(1), Eigen::Vector4d::Constant(5));
  return problem;
}

/// Solved by (1, 0, 3) with the multipliers (4, −2, −6) and the objective 14.
template <class P>
P three_kinds_of_row() {
  return P(3, {up_to(1), from(0), exactly(3)}, [](auto* x, auto* c) {
    std::copy_n(x, 3, c);
    return square(x[0] - 3.0) + square(x[1] + 1.0) + square(x[2]);
  });
}

}  // namespace hestenes::testing
