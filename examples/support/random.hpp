#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace support {

/// Seeded random data. SplitMix64 gives the same numbers with every standard library, which
/// std::normal_distribution does not.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ (mixed >> 30U)) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ (mixed >> 27U)) * 0x94d049bb133111ebU;
    return mixed ^ (mixed >> 31U);
  }

  /// In [lower, upper).
  double uniform(double lower = 0, double upper = 1) {
    return lower + (upper - lower) * static_cast<double>(bits() >> 11U) * 0x1p-53;
  }

  /// Mean 0 and variance 1, by Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// One of 0, …, count − 1.
  Eigen::Index index(Eigen::Index count) {
    return static_cast<Eigen::Index>(bits() % static_cast<std::uint64_t>(count));
  }

  Eigen::MatrixXd uniform_matrix(Eigen::Index rows, Eigen::Index columns, double lower = -1,
                                 double upper = 1) {
    Eigen::MatrixXd matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) matrix(i) = uniform(lower, upper);
    return matrix;
  }

  Eigen::MatrixXd normal_matrix(Eigen::Index rows, Eigen::Index columns) {
    Eigen::MatrixXd matrix(rows, columns);
    for (Eigen::Index i = 0; i < matrix.size(); ++i) matrix(i) = normal();
    return matrix;
  }

  Eigen::VectorXd uniform_vector(Eigen::Index size, double lower = -1, double upper = 1) {
    return uniform_matrix(size, 1, lower, upper);
  }

  Eigen::VectorXd normal_vector(Eigen::Index size) { return normal_matrix(size, 1); }

 private:
  std::uint64_t state_;
};

}  // namespace support
