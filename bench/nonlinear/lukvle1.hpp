#pragma once

#include <string>

#include "nonlinear/sparse_problem.hpp"

namespace nonlinear {

/// Problem 5.1 of Lukšan and Vlček (1999): the chained Rosenbrock function under n − 2 equalities.
/// The product sin(b − c)·sin(b + c) is written as sin²b − sin²c = (cos 2c − cos 2b)/2.
struct Lukvle1 {
  using Scalar = double;
  static constexpr double optimum = 6.2324586;

  Index n;

  static auto cost(const auto& v) {
    return 100 * power<2>(v[0] * v[0] - v[1]) + power<2>(v[0] - 1);
  }

  static auto row(const auto& v) {
    using std::cos, std::exp;
    return 3 * power<3>(v[1]) + 2 * v[2] + (cos(2 * v[2]) - cos(2 * v[1])) / 2 + 4 * v[1] -
           v[0] * exp(v[0] - v[1]) - 8;
  }

  [[nodiscard]] std::string name() const { return "LUKVLE1, n=" + std::to_string(n); }
  [[nodiscard]] Index variables() const { return n; }
  [[nodiscard]] Index rows() const { return n - 2; }
  static void row_bounds(Vector& lower, Vector& upper) { lower.setZero(), upper.setZero(); }

  [[nodiscard]] Vector start() const {
    return Vector::NullaryExpr(n, [](Index j) { return j % 2 == 0 ? -1.2 : 1.0; });
  }

  double evaluate(const Vector& x, Vector& c) const {
    double total = 0;
    for (Index k = 0; k + 1 < n; ++k) total += cost(x.data() + k);
    for (Index k = 0; k + 2 < n; ++k) c[k] = row(x.data() + k);
    return total;
  }

  [[nodiscard]] Jacobian jacobian_pattern() const {
    PatternWriter<Jacobian> pattern(rows(), n, 3 * rows());
    for (Index k = 0; k < rows(); ++k) pattern.add({k, k + 1, k + 2});
    return pattern.finish();
  }

  [[nodiscard]] Hessian hessian_pattern() const {
    PatternWriter<Hessian> pattern(n, n, 2 * n);
    for (Index k = 0; k + 1 < n; ++k) pattern.add({k, k + 1});
    pattern.add({n - 1});
    return pattern.finish();
  }

  void derivatives(const Vector& x, Vector& g, Jacobian& jacobian) const {
    g[0] = 0;
    for (Index k = 0; k + 1 < n; ++k) {
      const double gap = 200 * (x[k] * x[k] - x[k + 1]);
      g[k] += 2 * x[k] * gap + 2 * (x[k] - 1);
      g[k + 1] = -gap;
    }
    double* entry = jacobian.valuePtr();
    for (Index k = 0; k + 2 < n; ++k) {
      const double a = x[k], b = x[k + 1], c = x[k + 2], growth = std::exp(a - b);
      *entry++ = -(1 + a) * growth;
      *entry++ = 9 * b * b + std::sin(2 * b) + 4 + a * growth;
      *entry++ = 2 - std::sin(2 * c);
    }
  }

  void hessian(const Vector& x, double w, const Vector& y, Hessian& hessian) const {
    double* h = hessian.valuePtr();  // h[2k] is entry (k, k), and h[2k + 1] the one below
    h[0] = 0;
    for (Index k = 0; k + 1 < n; ++k) {
      h[2 * k] += w * (1200 * x[k] * x[k] - 400 * x[k + 1] + 2);
      h[2 * k + 1] = -400 * w * x[k];
      h[2 * k + 2] = 200 * w;
    }
    for (Index k = 0; k + 2 < n; ++k) {
      const double a = x[k], b = x[k + 1], c = x[k + 2], growth = std::exp(a - b);
      h[2 * k] -= y[k] * (2 + a) * growth;
      h[2 * k + 1] += y[k] * (1 + a) * growth;
      h[2 * k + 2] += y[k] * (18 * b + 2 * std::cos(2 * b) - a * growth);
      h[2 * k + 4] -= y[k] * 2 * std::cos(2 * c);
    }
  }
};

}  // namespace nonlinear
