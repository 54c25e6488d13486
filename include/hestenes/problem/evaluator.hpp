#pragma once

#include <optional>
#include <utility>

#include "hestenes/core/budget.hpp"
#include "hestenes/core/reduce.hpp"
#include "hestenes/core/start.hpp"
#include "hestenes/problem/concepts.hpp"

namespace hestenes {

/// The function that last gave NaN or infinity.
struct NonFinite {
  std::string_view what;     ///< empty while nothing has failed
  std::optional<Index> row;  ///< the constraint, if it was one
};

/// A method's only way to the user's functions: it counts calls, checks sizes and notices NaN.
/// `Held` is the problem's type, or a reference to borrow it. A call that returns false has found
/// a value that is not finite or an exhausted budget, and its outputs mean nothing.
template <Problem Held>
class Evaluator {
 public:
  using Scalar = ScalarOf<Held>;
  using Point = PointOf<Held>;
  using Rows = RowsOf<Held>;
  using Jacobian = JacobianOf<Held>;
  using Hessian = HessianOf<Held>;

  explicit Evaluator(Held&& problem)
      : problem_(std::forward<Held>(problem)),
        variables_(problem_.variables()),
        rows_(problem_.rows()) {
    require(variables_ >= 1, "variables() must be at least 1, but is ", variables_);
    require(rows_ >= 0, "rows() must be at least 0, but is ", rows_);
    if constexpr (fixed_variables<Held> != dynamic) {
      require_size("variables()", variables_, fixed_variables<Held>);
    }
    if constexpr (fixed_rows<Held> != dynamic) require_size("rows()", rows_, fixed_rows<Held>);
    lower_.resize(rows_);
    upper_.resize(rows_);
  }

  /// Reads the problem's bounds anew, checks the start, and copies it with x projected.
  void begin(const Start<Scalar>& start, Point& x, Rows& multipliers) {
    require(problem_.variables() == variables_ && problem_.rows() == rows_,
            "variables() or rows() changed after set-up");
    require_dimension("the set", set(), variables_);
    read_row_bounds();
    require_size("start", start.x.size(), variables_);
    if (!all_finite(start.x)) require_finite("start", start.x);
    if (start.warm) require_multipliers(start.multipliers);
    x = start.x;
    set().project(x);
    multipliers.setZero(rows_);
    if (start.warm) multipliers = start.multipliers;
    non_finite_ = {};
  }

  [[nodiscard]] bool evaluate(const Point& x, Scalar& objective, Rows& constraints) {
    if (!budget_.spend()) return false;
    objective = static_cast<Scalar>(problem_.evaluate(x, constraints));
    require_size("the constraint vector", constraints.size(), rows_);
    if (!all_finite(constraints)) [[unlikely]] {
      return fail("the value", [&](Index row) { return std::isfinite(constraints[row]); });
    }
    return std::isfinite(objective) || fail("the objective");
  }

  /// Storage for `derivatives`, with the pattern of a sparse Jacobian.
  Jacobian make_jacobian()
    requires HasJacobian<Held>
  {
    return make<Jacobian>(
        rows_, jacobian_pattern_, "jacobian_pattern()",
        [](auto& problem) -> decltype(auto) { return problem.jacobian_pattern(); });
  }

  Hessian make_hessian()
    requires HasHessian<Held>
  {
    return make<Hessian>(variables_, hessian_pattern_, "hessian_pattern()",
                         [](auto& problem) -> decltype(auto) { return problem.hessian_pattern(); });
  }

  [[nodiscard]] bool derivatives(const Point& x, Point& gradient, Jacobian& jacobian)
    requires HasJacobian<Held>
  {
    problem_.derivatives(x, gradient, jacobian);
    require_size("the gradient", gradient.size(), variables_);
    if (!checked(jacobian, rows_, jacobian_pattern_, "the Jacobian")) [[unlikely]] {
      return fail("the gradient", [&](Index row) {
        bool finite = true;
        for_each_in_row(jacobian, row,
                        [&](Index, Scalar entry) { finite &= std::isfinite(entry); });
        return finite;
      });
    }
    return all_finite(gradient) || fail("the objective's gradient");
  }

  /// Writes ∇f + Jᵀy. The caller tests it for NaN, so that the test can share a pass over memory.
  void lagrangian_gradient(const Point& x, const Rows& multipliers, Point& gradient)
    requires HasLagrangianGradient<Held>
  {
    problem_.lagrangian_gradient(x, multipliers, gradient);
    require_size("the gradient", gradient.size(), variables_);
  }

  [[nodiscard]] bool hessian(const Point& x, Scalar weight, const Rows& multipliers,
                             Hessian& hessian)
    requires HasHessian<Held>
  {
    // A Hessian that evaluates the problem pays for that from the same budget.
    if constexpr (requires { problem_.hessian(x, weight, multipliers, hessian, budget_); }) {
      problem_.hessian(x, weight, multipliers, hessian, budget_);
    } else {
      problem_.hessian(x, weight, multipliers, hessian);
    }
    return checked(hessian, variables_, hessian_pattern_, "the Hessian") || fail("the Hessian");
  }

  /// Records what was not finite, and returns false.
  bool fail(std::string_view what) {
    non_finite_ = {what, std::nullopt};
    return false;
  }

  bool fail_row(std::string_view what, Index row) {
    non_finite_ = {what, row};
    return false;
  }

  [[nodiscard]] std::string_view row_name([[maybe_unused]] Index row) const {
    if constexpr (requires { problem_.row_name(row); }) {
      static_assert(!std::is_same_v<decltype(problem_.row_name(row)), std::string>,
                    "row_name must return a view of text that the problem keeps");
      return problem_.row_name(row);
    } else {
      return {};
    }
  }

  [[nodiscard]] Index variables() const { return variables_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] const Rows& lower() const { return lower_; }
  [[nodiscard]] const Rows& upper() const { return upper_; }
  [[nodiscard]] decltype(auto) set() { return set_of(problem_); }
  [[nodiscard]] const NonFinite& non_finite() const { return non_finite_; }
  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] Held& problem() { return problem_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(budget_, lower_, upper_);
  }

 private:
  void read_row_bounds() {
    lower_.setConstant(-infinite<Scalar>);
    upper_.setConstant(infinite<Scalar>);
    problem_.row_bounds(lower_, upper_);
    require_size("the rows' lower bound", lower_.size(), rows_);
    require_size("the rows' upper bound", upper_.size(), rows_);
    for (Index i = 0; i < rows_; ++i) require_interval("constraint row", i, lower_[i], upper_[i]);
  }

  void require_multipliers(const ConstView<Scalar>& multipliers) const {
    require_size("start multipliers", multipliers.size(), rows_);
    require_finite("start multipliers", multipliers);
    for (Index i = 0; i < rows_; ++i) {
      const Scalar y = multipliers[i];
      require(y == 0 || std::isfinite(y > 0 ? upper_[i] : lower_[i]), "start multipliers[", i,
              "] is ", y, ", but the row has no ", y > 0 ? "upper" : "lower", " bound");
    }
  }

  template <class Storage, class Source>
  Storage make(Index rows, Pattern& pattern, std::string_view field, Source source) {
    if constexpr (Sparse<Storage>) {
      Storage matrix = source(problem_);
      require_shape(field, matrix, rows);
      matrix.makeCompressed();
      stored_values(matrix).setZero();
      pattern = Pattern(matrix);
      return matrix;
    } else {
      return Storage::Zero(rows, variables_);
    }
  }

  /// Throws on a changed shape or pattern, and says whether every entry is finite.
  template <class Storage>
  bool checked(Storage& matrix, Index rows, const Pattern& pattern, std::string_view field) const {
    require_shape(field, matrix, rows);
    if constexpr (Sparse<Storage>) {
      matrix.makeCompressed();
      require(pattern.matches(matrix), field,
              " no longer has its declared pattern: declare and keep every entry that can ever be "
              "nonzero");
      return all_finite(stored_values(matrix));
    } else {
      return all_finite(matrix);
    }
  }

  template <class Storage>
  void require_shape(std::string_view field, const Storage& matrix, Index rows) const {
    require(matrix.rows() == rows && matrix.cols() == variables_, field, " is ", matrix.rows(),
            " by ", matrix.cols(), ", but ", rows, " by ", variables_, " is expected");
  }

  template <class Test>
  bool fail(std::string_view what, Test is_finite) {
    Index row = 0;
    while (row + 1 < rows_ && is_finite(row)) ++row;
    return fail_row(what, row);
  }

  Held problem_;
  Index variables_;
  Index rows_;
  Rows lower_;
  Rows upper_;
  Pattern jacobian_pattern_;
  Pattern hessian_pattern_;
  Budget budget_;
  NonFinite non_finite_;
};

}  // namespace hestenes
