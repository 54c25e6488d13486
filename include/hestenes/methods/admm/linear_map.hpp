#pragma once

#include <memory>

#include "hestenes/linalg/entries.hpp"

namespace hestenes {

/// scale·I, without storage.
struct Identity {
  explicit Identity(Index entries, double factor = 1) : size(entries), scale(factor) {
    require(entries >= 1, "Identity needs a size of at least 1, but has ", entries);
    require(std::isnormal(factor), "Identity needs a finite scale other than 0, but has ", factor);
  }

  Identity operator-() const { return Identity(size, -scale); }

  Index size;
  double scale;
};

template <class T>
concept LinearOperator = AnyMatrix<T> || std::same_as<T, Identity>;

/// An `Identity`, a dense matrix or a sparse one. It never changes, so its copies share the
/// entries, and a factorisation stays valid for as long as the maps compare equal.
template <Real Scalar>
class LinearMap {
 public:
  template <LinearOperator M>
  LinearMap(std::string_view field, const M& matrix) {
    if constexpr (std::same_as<M, Identity>) {
      rows_ = columns_ = matrix.size;
      scale_ = static_cast<Scalar>(matrix.scale);
    } else {
      rows_ = matrix.rows();
      columns_ = matrix.cols();
      require(rows_ >= 1 && columns_ >= 1, field, " must have at least 1 row and 1 column");
      if constexpr (Dense<M>) {
        dense_ = std::make_shared<const Matrix<Scalar>>(matrix.template cast<Scalar>());
        if (!all_finite(*dense_)) require_finite_entries(field, *dense_);
      } else {
        sparse_ = std::make_shared<const SparseJacobian<Scalar>>(
            compressed<SparseJacobian<Scalar>>(field, matrix));
      }
    }
  }

  bool operator==(const LinearMap&) const = default;

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return columns_; }
  /// The identity's scale, or 0 for a matrix.
  [[nodiscard]] Scalar scale() const { return scale_; }
  /// Null unless the map is a dense matrix.
  [[nodiscard]] const Matrix<Scalar>* dense() const { return dense_.get(); }

  /// sum += factor·Mx
  void add(Scalar factor, const ConstView<Scalar>& x, View<Scalar> sum) const {
    if (dense_) {
      sum.noalias() += factor * *dense_ * x;
    } else if (sparse_) {
      for (Index i = 0; i < rows_; ++i) sum[i] += factor * sparse_->row(i).dot(x);
    } else {
      sum += (factor * scale_) * x;
    }
  }

  /// sum += factor·Mᵀy
  void add_transposed(Scalar factor, const ConstView<Scalar>& y, View<Scalar> sum) const {
    if (dense_) {
      // Last columns first: those are the ones that `add` has left in the cache.
      const Index panel = std::max(Index(16), 8192 / rows_ / 8 * 8);
      for (Index end = columns_; end > 0; end -= panel) {
        const Index width = std::min(panel, end);
        sum.segment(end - width, width).noalias() +=
            factor * dense_->middleCols(end - width, width).transpose() * y;
      }
    } else if (sparse_) {
      visit([&](Index i, Index j, Scalar value) { sum[j] += factor * value * y[i]; });
    } else {
      sum += (factor * scale_) * y;
    }
  }

  /// Calls visitor(row, column, value) for every entry that may be nonzero.
  template <class Visitor>
  void visit(Visitor visitor) const {
    if (dense_) return for_each_entry(*dense_, visitor);
    if (sparse_) return for_each_entry(*sparse_, visitor);
    for (Index k = 0; k < rows_; ++k) visitor(k, k, scale_);
  }

  /// The sum of the squares of all entries.
  [[nodiscard]] double squared_norm() const {
    if (dense_) return dense_->squaredNorm();
    return sparse_ ? sparse_->squaredNorm() : static_cast<double>(rows_) * scale_ * scale_;
  }

  [[nodiscard]] SparseJacobian<Scalar> to_sparse() const {
    if (sparse_) return *sparse_;
    if (dense_) return compressed<SparseJacobian<Scalar>>("the matrix", *dense_);
    SparseJacobian<Scalar> identity(rows_, columns_);
    identity.setIdentity();
    stored_values(identity).setConstant(scale_);
    return identity;
  }

 private:
  Index rows_ = 0;
  Index columns_ = 0;
  Scalar scale_ = 0;
  std::shared_ptr<const Matrix<Scalar>> dense_;
  std::shared_ptr<const SparseJacobian<Scalar>> sparse_;
};

}  // namespace hestenes
