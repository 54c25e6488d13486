#pragma once

#include "hestenes/linalg/entries.hpp"
#include "hestenes/problem/concepts.hpp"

namespace hestenes {

/// minimise ½xᵀPx + qᵀx  subject to  l ≤ Ax ≤ u
///
/// P and A are dense or sparse. P is symmetric, or one triangle of a symmetric matrix. A bound of
/// 1e20 or more in magnitude is no bound. The patterns are the stored entries of a sparse matrix
/// and the nonzero ones of a dense matrix. Updates keep them, allocate nothing, and change nothing
/// if they throw.
template <Real S = double>
class QuadraticProgram {
 public:
  using Scalar = S;

  template <AnyMatrix Hessian, AnyMatrix Rows>
  QuadraticProgram(const Hessian& quadratic, const ConstView<Scalar>& linear, const Rows& matrix,
                   const ConstView<Scalar>& lower, const ConstView<Scalar>& upper)
      : quadratic_(lower_triangle<Scalar>("P", quadratic)),
        matrix_(compressed<SparseJacobian<Scalar>>("A", matrix)),
        linear_(quadratic.rows()),
        lower_(matrix.rows()),
        upper_(matrix.rows()) {
    require(variables() >= 1, "P must have at least 1 row");
    require(matrix.cols() == variables(), "A has ", matrix.cols(), " columns, but P has ",
            variables());
    update_linear(linear);
    update_bounds(lower, upper);
  }

  void update_linear(const ConstView<Scalar>& linear) {
    require_size("q", linear.size(), variables());
    require_finite("q", linear);
    linear_ = linear;
  }

  void update_bounds(const ConstView<Scalar>& lower, const ConstView<Scalar>& upper) {
    require_size("l", lower.size(), rows());
    require_size("u", upper.size(), rows());
    const auto bound = [](Scalar value) {
      return std::abs(value) >= Scalar(1e20) ? value * infinite<Scalar> : value;
    };
    for (Index i = 0; i < rows(); ++i) require_interval("row", i, bound(lower[i]), bound(upper[i]));
    lower_ = lower.unaryExpr(bound);
    upper_ = upper.unaryExpr(bound);
  }

  template <AnyMatrix Hessian>
  void update_quadratic(const Hessian& quadratic) {
    const auto& entries = evaluated(quadratic);
    const bool upper = is_upper_triangle("P", entries);
    overwrite("P", quadratic_, entries, [upper](Index row, Index column) {
      if (upper) std::swap(row, column);
      return std::pair(row >= column ? column : Index(-1), row);
    });
  }

  template <AnyMatrix Rows>
  void update_matrix(const Rows& matrix) {
    overwrite("A", matrix_, evaluated(matrix),
              [](Index row, Index column) { return std::pair(row, column); });
  }

  /// The lower triangle of P.
  [[nodiscard]] const SparseMatrix<Scalar>& quadratic() const { return quadratic_; }
  [[nodiscard]] const SparseJacobian<Scalar>& matrix() const { return matrix_; }
  [[nodiscard]] const Vector<Scalar>& linear() const { return linear_; }
  [[nodiscard]] const Vector<Scalar>& lower() const { return lower_; }
  [[nodiscard]] const Vector<Scalar>& upper() const { return upper_; }

  /// Writes Px + q.
  void gradient(const Vector<Scalar>& x, Vector<Scalar>& result) const {
    result = linear_;
    result.noalias() += quadratic_.template selfadjointView<Eigen::Lower>() * x;
  }

  // The members of a Problem, through which every other method runs it.

  [[nodiscard]] Index variables() const { return linear_.size(); }
  [[nodiscard]] Index rows() const { return lower_.size(); }
  static Structure structure() { return {.linear_rows = true, .quadratic_objective = true}; }
  [[nodiscard]] const SparseJacobian<Scalar>& jacobian_pattern() const { return matrix_; }
  [[nodiscard]] const SparseMatrix<Scalar>& hessian_pattern() const { return quadratic_; }

  void row_bounds(Vector<Scalar>& lower, Vector<Scalar>& upper) const {
    lower = lower_;
    upper = upper_;
  }

  [[nodiscard]] Scalar objective(const Vector<Scalar>& x) const {
    return half_quadratic_form(quadratic_, x) + linear_.dot(x);
  }

  Scalar evaluate(const Vector<Scalar>& x, Vector<Scalar>& constraints) const {
    constraints.noalias() = matrix_ * x;
    return objective(x);
  }

  void derivatives(const Vector<Scalar>& x, Vector<Scalar>& result,
                   SparseJacobian<Scalar>& jacobian) const {
    gradient(x, result);
    stored_values(jacobian) = stored_values(matrix_);
  }

  void hessian(const Vector<Scalar>& /*x*/, Scalar weight, const Vector<Scalar>& /*multipliers*/,
               SparseMatrix<Scalar>& result) const {
    stored_values(result) = weight * stored_values(quadratic_);
  }

 private:
  /// `place` turns a row and column into the outer and inner index, or a negative one to skip.
  template <Sparse Storage, class Source, class Place>
  static void overwrite(std::string_view field, Storage& storage, const Source& source,
                        Place place) {
    require(source.rows() == storage.rows() && source.cols() == storage.cols(), field, " is ",
            source.rows(), " by ", source.cols(), ", but ", storage.rows(), " by ", storage.cols(),
            " is expected");
    for (const bool write : {false, true}) {
      if (write) stored_values(storage).setZero();
      for_each_entry(source, [&](Index row, Index column, double value) {
        require_finite_entry(field, row, column, value);
        const auto [outer, inner] = place(row, column);
        if (outer < 0 || value == 0) return;
        const int* indices = storage.innerIndexPtr();
        const int* last = indices + storage.outerIndexPtr()[outer + 1];
        const int* found = std::lower_bound(indices + storage.outerIndexPtr()[outer], last, inner);
        require(found != last && *found == inner, field, "(", row, ", ", column,
                ") lies outside the pattern that was set up: store it as an explicit zero of a "
                "sparse matrix there");
        if (write) storage.valuePtr()[found - indices] = static_cast<Scalar>(value);
      });
    }
  }

  SparseMatrix<Scalar> quadratic_;
  SparseJacobian<Scalar> matrix_;
  Vector<Scalar> linear_;
  Vector<Scalar> lower_;
  Vector<Scalar> upper_;
};

template <AnyMatrix Hessian, class... Others>
QuadraticProgram(const Hessian&, const Others&...) -> QuadraticProgram<typename Hessian::Scalar>;

}  // namespace hestenes
