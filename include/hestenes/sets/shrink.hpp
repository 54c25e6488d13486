#pragma once

#include <cmath>

#include "hestenes/core/reduce.hpp"

// What the round sets share: a norm that cannot overflow, and the path zᵢ = wᵢvᵢ/(wᵢ + λ) on which
// their weighted projections lie.

namespace hestenes::detail {

/// ‖values‖₂, also where the squares overflow or underflow.
template <Dense Values>
double safe_norm(const Values& values) {
  const double squared = values.template cast<double>().squaredNorm();
  if (!(squared < 1e-280 || squared == infinity)) return std::sqrt(squared);
  const double largest = max_norm(values);
  return largest == 0 ? 0 : largest * (values.template cast<double>() / largest).norm();
}

inline double shrunk(double value, double weight, double multiplier) {
  return value * (weight / (weight + multiplier));
}

/// 1/‖z(λ)‖ and its slope. It is concave and nearly linear in λ, which suits Newton's method.
struct InverseNorm {
  double value;
  double slope;
};

template <Dense Values, Dense Weights>
InverseNorm inverse_norm(const Values& values, const Weights& weights, double multiplier) {
  double squared = 0;
  double decay = 0;
  for (Index i = 0; i < values.size(); ++i) {
    const double entry = shrunk(values[i], weights[i], multiplier);
    squared += entry * entry;
    decay += entry * entry / (weights[i] + multiplier);
  }
  const double inverse = 1 / std::sqrt(squared);
  return {inverse, inverse * decay / squared};
}

/// Runs Newton's method from a side where it is monotone, until rounding ends its progress.
/// `direction` is the sign of every step.
template <class Step>
double monotone_newton(double start, double direction, Step step) {
  constexpr int most_steps = 100;
  double root = start;
  for (int k = 0; k < most_steps; ++k) {
    const double change = step(root);
    if (!(direction * change > epsilon<double> * root)) break;
    root += change;
  }
  return root;
}

}  // namespace hestenes::detail
