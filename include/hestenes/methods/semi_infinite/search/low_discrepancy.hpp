#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "hestenes/core/types.hpp"

namespace hestenes::semi_infinite {

/// Richtmyer's evenly spread points of the unit cube: entry j of point i is the fractional part of
/// shiftⱼ + i·√pⱼ, for the j-th prime. The seed sets the shifts. Any point can be had at once.
class LowDiscrepancy {
 public:
  LowDiscrepancy(Index dimension, std::uint64_t seed) {
    axes_.reserve(static_cast<std::size_t>(dimension));
    for (std::uint64_t number = 2; static_cast<Index>(axes_.size()) < dimension; ++number) {
      std::uint64_t divisor = 2;
      while (divisor * divisor <= number && number % divisor != 0) ++divisor;
      if (divisor * divisor <= number) continue;
      const double root = std::sqrt(static_cast<double>(number));
      axes_.push_back({static_cast<std::uint64_t>((root - std::floor(root)) * 0x1p64),
                       scramble(scramble(seed) + number)});
    }
  }

  /// In [0, 1).
  [[nodiscard]] double operator()(Index point, Index entry) const {
    const Axis& axis = axes_[static_cast<std::size_t>(entry)];
    const std::uint64_t place = axis.shift + static_cast<std::uint64_t>(point) * axis.stride;
    return static_cast<double>(place >> 11U) * 0x1p-53;
  }

 private:
  /// Fractions in units of 2⁻⁶⁴, so that overflow drops the whole part.
  struct Axis {
    std::uint64_t stride;
    std::uint64_t shift;
  };

  static std::uint64_t scramble(std::uint64_t bits) {
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29U)) * 0x9e3779b97f4a7c15U + 1;
    return bits;
  }

  std::vector<Axis> axes_;
};

}  // namespace hestenes::semi_infinite
