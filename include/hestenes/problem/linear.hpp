#pragma once

#include "hestenes/core/sparse.hpp"
#include "hestenes/problem/functions/part.hpp"

namespace hestenes {

namespace detail {

template <class Storage, class Point>
class LinearRows {
  using Scalar = typename Point::Scalar;

 public:
  static constexpr int fixed_rows = Storage::RowsAtCompileTime;
  static constexpr bool sparse = Sparse<Storage>;
  static constexpr bool linear = true;

  explicit LinearRows(Storage matrix) : matrix_(std::move(matrix)) {}

  [[nodiscard]] Index count_rows(const auto& /*site*/) const { return matrix_.rows(); }

  void values(const auto& site, const Point& x, Scalar* out) const {
    for (Index row = 0; row < site.rows; ++row) out[row] = matrix_.row(row).dot(x);
  }

  void jacobian(const auto& site, const Point& /*x*/, auto sink) const {
    for (Index row = 0; row < site.rows; ++row) {
      for_each_in_row(matrix_, row, [&](Index j, Scalar entry) { sink(row, j, entry); });
    }
  }

  void jacobian_pattern(const auto& site, auto visit) const {
    for (Index row = 0; row < site.rows; ++row) {
      for_each_in_row(matrix_, row, [&](Index j, Scalar) { visit(row, j); });
    }
  }

  void hessian(const auto& /*site*/, const Point& /*x*/, const Scalar*, auto /*sink*/) const {}
  void hessian_pattern(const auto& /*site*/, auto /*visit*/) const {}
  [[nodiscard]] Index hessian_entries(const auto& /*site*/) const { return 0; }

 private:
  Storage matrix_;
};

}  // namespace detail

template <class Storage>
struct Linear {
  Storage matrix;

  template <class Point>
  auto bind(Index variables) && {
    using Scalar = typename Point::Scalar;
    using Rows = std::conditional_t<Sparse<Storage>, SparseJacobian<Scalar>,
                                    DenseJacobian<Scalar, Storage::RowsAtCompileTime>>;
    require_size("a row of the linear function's matrix", matrix.cols(), variables);
    return detail::LinearRows<Rows, Point>(matrix.template cast<Scalar>());
  }
};

/// The function A·x, for a dense or sparse matrix, which it copies. Write cᵀx as
/// `linear(c.transpose())`.
template <class Derived>
Linear<typename Derived::PlainObject> linear(const Eigen::EigenBase<Derived>& matrix) {
  return {matrix.derived()};
}

}  // namespace hestenes
