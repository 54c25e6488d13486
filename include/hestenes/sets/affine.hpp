#pragma once

#include <Eigen/Cholesky>

#include "hestenes/sets/concepts.hpp"
#include "hestenes/sets/shrink.hpp"

namespace hestenes {

/// matrix·x = values, for a few dense rows. Rows may repeat each other, but not contradict.
template <int Rows = dynamic, int Columns = dynamic>
class Affine {
 public:
  template <Dense Coefficients, Dense Values>
  Affine(const Coefficients& matrix, const Values& values) : rows_(matrix.template cast<double>()) {
    require_size("Affine values", values.size(), matrix.rows());
    require(all_finite(rows_), "Affine matrix must be finite");
    require_finite("Affine values", values);
    values_ = values.template cast<double>();
    const double rounding =
        std::max<double>(epsilon<typename Coefficients::Scalar>, epsilon<double>);
    for (Index row = 0; row < rows_.rows(); ++row) orthonormalise(row, 32 * rounding);
  }

  template <Dense Point>
  void project(Point&& x) const {
    require_dimension("Affine", *this, x.size());
    for (Index row = 0; row < rows_.rows(); ++row) {
      const auto normal = rows_.row(row).transpose();
      const double excess = normal.dot(x.template cast<double>()) - values_[row];
      x = (x.template cast<double>() - excess * normal).template cast<detail::EntryOf<Point>>();
    }
  }

  /// x − W⁻¹Qᵀ(QW⁻¹Qᵀ)⁻¹(Qx − d). That small system lives on the stack, so its size must be known
  /// at compile time.
  template <Dense Point, Dense Weights>
    requires(Rows != dynamic)
  void project(Point&& x, const Weights& weights) const {
    require_dimension("Affine", *this, x.size());
    require_size("weights", weights.size(), x.size());
    Matrix<double, Rows, Rows> system = Matrix<double, Rows, Rows>::Zero();
    Vector<double, Rows> excess = -values_;
    for (Index j = 0; j < x.size(); ++j) {
      const Vector<double, Rows> column = rows_.col(j);
      system.noalias() += (column / double{weights[j]}) * column.transpose();
      excess += double{x[j]} * column;
    }
    // LDLT gives a zeroed row the multiplier 0.
    const Vector<double, Rows> multipliers = system.ldlt().solve(excess);
    for (Index j = 0; j < x.size(); ++j) {
      x[j] = static_cast<detail::EntryOf<Point>>(x[j] - rows_.col(j).dot(multipliers) / weights[j]);
    }
    project(x);
  }

  [[nodiscard]] Index dimension() const { return rows_.cols(); }

 private:
  /// Gram-Schmidt, twice for accuracy. A row that the earlier ones span becomes zero.
  void orthonormalise(Index row, double negligible) {
    const double original = detail::safe_norm(rows_.row(row));
    double size_of_values = std::abs(values_[row]);
    for (int pass = 0; pass < 2; ++pass) {
      for (Index earlier = 0; earlier < row; ++earlier) {
        const double overlap = rows_.row(row).dot(rows_.row(earlier));
        rows_.row(row) -= overlap * rows_.row(earlier);
        values_[row] -= overlap * values_[earlier];
        size_of_values += original * std::abs(values_[earlier]);
      }
    }
    const double length = detail::safe_norm(rows_.row(row));
    if (length > negligible * original) {
      rows_.row(row) /= length;
      values_[row] /= length;
      return;
    }
    require(std::abs(values_[row]) <= 8 * negligible * size_of_values, "Affine row ", row,
            " contradicts the rows before it, so the set is empty");
    rows_.row(row).setZero();
    values_[row] = 0;
  }

  DenseJacobian<double, Rows, Columns> rows_;  ///< Q
  Vector<double, Rows> values_;                ///< d
};

template <Dense Coefficients, Dense Values>
Affine(Coefficients, Values)
    -> Affine<Coefficients::RowsAtCompileTime, Coefficients::ColsAtCompileTime>;

}  // namespace hestenes
