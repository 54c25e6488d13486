#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>

#include "hestenes/core/reduce.hpp"

namespace hestenes::testing {

inline Eigen::VectorXd vector(std::initializer_list<double> entries) {
  return Eigen::Map<const Eigen::VectorXd>(entries.begin(), static_cast<Index>(entries.size()));
}

/// ‖actual − expected‖∞, or infinity for NaN or unequal sizes.
template <Dense Actual, Dense Expected>
double distance(const Actual& actual, const Expected& expected) {
  if (actual.size() != expected.size() || !all_finite(actual)) return infinity;
  return max_norm(actual.template cast<double>() - expected.template cast<double>());
}

template <Dense Actual>
double distance(const Actual& actual, std::initializer_list<double> expected) {
  return distance(actual, vector(expected));
}

/// True if the call throws std::invalid_argument with a message that holds `words`.
template <class Call>
bool rejects(Call call, const std::string& words) {
  try {
    call();
  } catch (const std::invalid_argument& error) {
    return std::string(error.what()).find(words) != std::string::npos;
  }
  return false;
}

}  // namespace hestenes::testing
