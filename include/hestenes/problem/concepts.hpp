#pragma once

#include <string_view>
#include <type_traits>

#include "hestenes/core/sparse.hpp"
#include "hestenes/sets/concepts.hpp"

// minimise f(x)  subject to  lower ≤ c(x) ≤ upper,  x in set()
//
// Outputs arrive with their right size, and a sparse one with its pattern. Derivatives are asked
// for only at the point last given to `evaluate`, so a problem may keep that forward pass.

namespace hestenes {

template <class P>
using ScalarOf = typename std::remove_cvref_t<P>::Scalar;

/// A problem's `static constexpr int fixed_variables`, if it has one.
template <class P>
inline constexpr int fixed_variables = [] {
  if constexpr (requires { std::remove_cvref_t<P>::fixed_variables; }) {
    return std::remove_cvref_t<P>::fixed_variables;
  } else {
    return dynamic;
  }
}();

/// A problem's `static constexpr int fixed_rows`, if it has one.
template <class P>
inline constexpr int fixed_rows = [] {
  if constexpr (requires { std::remove_cvref_t<P>::fixed_rows; }) {
    return std::remove_cvref_t<P>::fixed_rows;
  } else {
    return dynamic;
  }
}();

template <class P>
using PointOf = Vector<ScalarOf<P>, fixed_variables<P>>;

template <class P>
using RowsOf = Vector<ScalarOf<P>, fixed_rows<P>>;

template <class P>
using DenseJacobianOf = DenseJacobian<ScalarOf<P>, fixed_rows<P>, fixed_variables<P>>;

template <class P>
using DenseHessianOf = Matrix<ScalarOf<P>, fixed_variables<P>, fixed_variables<P>>;

/// Sizes, row bounds, and `evaluate`, which writes c(x) and returns f(x). Optional members:
/// `set()`, which returns a reference if the set owns vectors; `row_name(row)`, which returns a
/// std::string_view; and `structure()`.
template <class P>
concept HasValues =
    Real<ScalarOf<P>> && requires(P& problem, const PointOf<P>& x, RowsOf<P>& rows) {
      { problem.variables() } -> std::convertible_to<Index>;
      { problem.rows() } -> std::convertible_to<Index>;
      problem.row_bounds(rows, rows);
      { problem.evaluate(x, rows) } -> std::convertible_to<ScalarOf<P>>;
    };

template <class P>
concept HasSparseJacobian = requires(P& problem, const PointOf<P>& x, PointOf<P>& gradient,
                                     SparseJacobian<ScalarOf<P>>& jacobian) {
  jacobian = problem.jacobian_pattern();
  problem.derivatives(x, gradient, jacobian);
};

template <class P>
concept HasDenseJacobian =
    !HasSparseJacobian<P> &&
    requires(P& problem, const PointOf<P>& x, PointOf<P>& gradient, DenseJacobianOf<P>& jacobian) {
      problem.derivatives(x, gradient, jacobian);
    };

template <class P>
concept HasJacobian = HasSparseJacobian<P> || HasDenseJacobian<P>;

/// Writes ∇f(x) + J(x)ᵀy.
template <class P>
concept HasLagrangianGradient =
    requires(P& problem, const PointOf<P>& x, const RowsOf<P>& multipliers, PointOf<P>& gradient) {
      problem.lagrangian_gradient(x, multipliers, gradient);
    };

/// Writes the lower triangle of weight·∇²f(x) + Σ yᵢ∇²cᵢ(x). Entries above the diagonal are
/// ignored.
template <class P>
concept HasSparseHessian =
    requires(P& problem, const PointOf<P>& x, ScalarOf<P> weight, const RowsOf<P>& multipliers,
             SparseMatrix<ScalarOf<P>>& hessian) {
      hessian = problem.hessian_pattern();
      problem.hessian(x, weight, multipliers, hessian);
    };

template <class P>
concept HasDenseHessian =
    !HasSparseHessian<P> &&
    requires(P& problem, const PointOf<P>& x, ScalarOf<P> weight, const RowsOf<P>& multipliers,
             DenseHessianOf<P>& hessian) { problem.hessian(x, weight, multipliers, hessian); };

template <class P>
concept HasHessian = HasSparseHessian<P> || HasDenseHessian<P>;

template <class P>
concept Problem = HasValues<P> && (HasJacobian<P> || HasLagrangianGradient<P>);

namespace detail {

template <class P>
constexpr bool is_problem() {
  static_assert(
      requires(P& problem) { problem.variables(), problem.rows(); },
      "a problem needs `Index variables()` and `Index rows()`");
  static_assert(
      requires(P& problem, RowsOf<P>& rows) { problem.row_bounds(rows, rows); },
      "a problem needs `void row_bounds(Rows& lower, Rows& upper)`");
  static_assert(HasValues<P>,
                "a problem needs `Scalar evaluate(const Point& x, Rows& constraints)`");
  static_assert(Problem<P>,
                "a problem needs `derivatives(x, gradient, jacobian)` or `lagrangian_gradient(x, "
                "multipliers, gradient)`");
  return true;
}

/// `Problem`, with a compiler error that says what is missing.
template <class P>
concept StatedProblem = is_problem<P>();

}  // namespace detail

/// What a problem may promise through `structure()`, to spare derivative calls within one solve.
struct Structure {
  bool linear_rows = false;
  bool quadratic_objective = false;  ///< or linear
};

template <HasValues P>
decltype(auto) set_of(P& problem) {
  if constexpr (requires { problem.set(); }) {
    return problem.set();
  } else {
    return Everywhere{};
  }
}

template <HasValues P>
using SetOf = std::remove_cvref_t<decltype(set_of(std::declval<std::remove_reference_t<P>&>()))>;

template <HasValues P>
Structure structure_of(P& problem) {
  if constexpr (requires { problem.structure(); }) {
    return problem.structure();
  } else {
    return {};
  }
}

template <HasValues P>
using JacobianOf =
    std::conditional_t<HasSparseJacobian<P>, SparseJacobian<ScalarOf<P>>, DenseJacobianOf<P>>;

template <HasValues P>
using HessianOf =
    std::conditional_t<HasSparseHessian<P>, SparseMatrix<ScalarOf<P>>, DenseHessianOf<P>>;

}  // namespace hestenes
