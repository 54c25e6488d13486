#pragma once

#include <vector>

#include "hestenes/linalg/kkt_system.hpp"
#include "hestenes/methods/quadratic/program.hpp"

namespace hestenes::detail {

/// A quadratic program in which the first row that holds one variable alone has become a bound on
/// that variable, so that it needs no slack and no row of the KKT matrix.
template <Real S>
class BoundedForm {
 public:
  using Scalar = S;
  using Program = QuadraticProgram<Scalar>;

  struct Bounds {
    Vector<Scalar> lowest;
    Vector<Scalar> highest;

    void project(View<Scalar> x) const { x = x.cwiseMax(lowest).cwiseMin(highest); }
    [[nodiscard]] double lower(Index entry) const { return lowest[entry]; }
    [[nodiscard]] double upper(Index entry) const { return highest[entry]; }
  };

  explicit BoundedForm(const Program& program)
      : program_(&program),
        owners_(Vector<int>::Constant(program.variables(), -1)),
        bounds_{program.linear(), program.linear()} {
    const int* starts = program.matrix().outerIndexPtr();
    const int* columns = program.matrix().innerIndexPtr();
    for (int i = 0; i < program.rows(); ++i) {
      if (starts[i + 1] - starts[i] == 1 && owners_[columns[starts[i]]] < 0) {
        owners_[columns[starts[i]]] = i;
      } else {
        kept_.push_back(i);
      }
    }
    matrix_ = select_rows(program.matrix(), kept_);
    load(program);
  }

  /// Tells where the program is now, since its owner can be moved.
  void bind(const Program& program) { program_ = &program; }

  void load(const Program& program) {
    bind(program);
    copy_rows(program.matrix(), kept_, matrix_);
    bounds_.lowest.setConstant(-infinite<Scalar>);
    bounds_.highest.setConstant(infinite<Scalar>);
    for (Index j = 0; j < variables(); ++j) {
      const Scalar factor = coefficient(j);
      if (factor == 0) continue;
      const Scalar first = program.lower()[owners_[j]] / factor;
      const Scalar second = program.upper()[owners_[j]] / factor;
      bounds_.lowest[j] = std::min(first, second);
      bounds_.highest[j] = std::max(first, second);
    }
  }

  /// From one entry for each row of the program to one for each row here.
  void restrict(const ConstView<Scalar>& all, Vector<Scalar>& kept) const {
    for (Index k = 0; k < rows(); ++k) kept[k] = all[kept_[k]];
  }

  /// The multipliers of all rows: a bound takes up what is left of `gradient` + Aᵀy, if it can.
  void extend(const ConstView<Scalar>& kept, Vector<Scalar>& gradient, Vector<Scalar>& all) const {
    gradient.noalias() += matrix_.transpose() * kept;
    for (Index k = 0; k < rows(); ++k) all[kept_[k]] = kept[k];
    for (Index j = 0; j < variables(); ++j) {
      if (owners_[j] < 0) continue;
      const Scalar bound = gradient[j] < 0 ? bounds_.highest[j] : bounds_.lowest[j];
      all[owners_[j]] = std::isfinite(bound) ? -gradient[j] / coefficient(j) : 0;
    }
  }

  [[nodiscard]] Index variables() const { return owners_.size(); }
  [[nodiscard]] Index rows() const { return std::ssize(kept_); }
  [[nodiscard]] const Bounds& set() const { return bounds_; }
  static Structure structure() { return Program::structure(); }
  [[nodiscard]] const SparseJacobian<Scalar>& jacobian_pattern() const { return matrix_; }
  [[nodiscard]] const auto& hessian_pattern() const { return program_->quadratic(); }

  void row_bounds(Vector<Scalar>& lower, Vector<Scalar>& upper) const {
    restrict(program_->lower(), lower);
    restrict(program_->upper(), upper);
  }

  Scalar evaluate(const Vector<Scalar>& x, Vector<Scalar>& constraints) const {
    constraints.noalias() = matrix_ * x;
    return program_->objective(x);
  }

  void derivatives(const Vector<Scalar>& x, Vector<Scalar>& gradient,
                   SparseJacobian<Scalar>& jacobian) const {
    program_->gradient(x, gradient);
    stored_values(jacobian) = stored_values(matrix_);
  }

  void hessian(const Vector<Scalar>& x, Scalar weight, const Vector<Scalar>& multipliers,
               SparseMatrix<Scalar>& result) const {
    program_->hessian(x, weight, multipliers, result);
  }

  /// Read once, at set-up. ADMM's system also leaves out the bounds, so its pattern is often ours.
  const KktSystem<Scalar>* similar_system = nullptr;

 private:
  [[nodiscard]] Scalar coefficient(Index variable) const {
    const auto& matrix = program_->matrix();
    return owners_[variable] < 0 ? 0 : matrix.valuePtr()[matrix.outerIndexPtr()[owners_[variable]]];
  }

  const Program* program_;
  Vector<int> owners_;  ///< the row that bounds each variable, or −1
  std::vector<int> kept_;
  SparseJacobian<Scalar> matrix_;
  Bounds bounds_;
};

}  // namespace hestenes::detail
