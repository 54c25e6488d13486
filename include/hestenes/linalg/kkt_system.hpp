#pragma once

#include <cmath>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/sparse.hpp"
#include "hestenes/linalg/ldlt.hpp"

namespace hestenes {

/// The regularised KKT matrix  [ H  Jᵀ ; J  0 ] + diag(d),  with d > 0 on the n variables and d < 0
/// on the m rows, so that it factors in a fixed order. Only `analyze` allocates.
template <Real Scalar>
class KktSystem {
 public:
  /// Takes the patterns, both compressed. Entries of H above the diagonal are ignored. `Size` is
  /// n + m, if that is known. The ordering is copied from `like`, if that has the same pattern.
  template <int Size = dynamic>
  void analyze(const SparseMatrix<Scalar>& hessian, const SparseJacobian<Scalar>& jacobian,
               const KktSystem* like = nullptr) {
    variables_ = hessian.cols();
    const Index size = variables_ + jacobian.rows();
    require(size + hessian.nonZeros() + jacobian.nonZeros() < std::numeric_limits<int>::max(),
            "the KKT matrix has more than 2^31 entries");
    matrix_.resize(size, size);
    int* next = matrix_.outerIndexPtr() + 1;  // counts, then each column's next free slot
    for (Index j = 0; j < variables_; ++j) {
      for (Entry entry(hessian, j); entry; ++entry) next[j] += entry.row() > j ? 1 : 0;
    }
    for (Index k = 0; k < jacobian.nonZeros(); ++k) ++next[jacobian.innerIndexPtr()[k]];
    int entries = 0;
    for (Index j = 0; j < size; ++j) entries += std::exchange(next[j], entries) + 1;
    matrix_.resizeNonZeros(entries);
    stored_values(matrix_).setZero();

    int* rows = matrix_.innerIndexPtr();
    for (Index j = 0; j < size; ++j) rows[next[j]++] = static_cast<int>(j);
    for (Index j = 0; j < variables_; ++j) {
      for (Entry entry(hessian, j); entry; ++entry) {
        if (entry.row() > j) rows[next[j]++] = entry.index();
      }
    }
    jacobian_slots_.resize(jacobian.nonZeros());
    for (Index i = 0; i < jacobian.rows(); ++i) {
      for (int k = jacobian.outerIndexPtr()[i]; k < jacobian.outerIndexPtr()[i + 1]; ++k) {
        jacobian_slots_[k] = next[jacobian.innerIndexPtr()[k]]++;
        rows[jacobian_slots_[k]] = static_cast<int>(variables_ + i);
      }
    }
    hessian_diagonal_.setZero(size);
    residual_.resize(size);
    if constexpr (Size == dynamic) {
      if (like != nullptr && Pattern(like->matrix_).matches(matrix_)) {
        factors_ = like->factors_;
        return;
      }
    }
    factors_.template analyze<Size>(matrix_);
  }

  void set_hessian(const SparseMatrix<Scalar>& hessian) {
    for (Index j = 0; j < variables_; ++j) {
      Scalar* below = matrix_.valuePtr() + matrix_.outerIndexPtr()[j] + 1;
      for (Entry entry(hessian, j); entry; ++entry) {
        if (entry.row() == j) hessian_diagonal_[j] = entry.value();
        if (entry.row() > j) *below++ = entry.value();
      }
    }
  }

  /// Row i of J is multiplied by row_scales[i].
  void set_jacobian(const SparseJacobian<Scalar>& jacobian, const Vector<Scalar>& row_scales) {
    for (Index i = 0; i < jacobian.rows(); ++i) {
      for (int k = jacobian.outerIndexPtr()[i]; k < jacobian.outerIndexPtr()[i + 1]; ++k) {
        matrix_.valuePtr()[jacobian_slots_[k]] = row_scales[i] * jacobian.valuePtr()[k];
      }
    }
  }

  /// True if there are exactly n positive and m negative pivots, which says that H is positive
  /// definite along the (regularised) constraints.
  [[nodiscard]] bool factor(const Vector<Scalar>& diagonal) {
    for (Index j = 0; j < diagonal.size(); ++j) {
      matrix_.valuePtr()[matrix_.outerIndexPtr()[j]] = hessian_diagonal_[j] + diagonal[j];
    }
    const Index rows = diagonal.size() - variables_;
    const Inertia inertia = factors_.factor(matrix_, rows);
    return inertia.positive == variables_ && inertia.negative == rows;
  }

  void solve(Vector<Scalar>& in_place) { factors_.solve(in_place); }

  /// Solves, and refines while ‖residual‖∞/‖right side‖∞ is above `accuracy` and falls. Returns
  /// that ratio, which is infinite for a solution that is not finite.
  Scalar solve(const Vector<Scalar>& right_side, Vector<Scalar>& solution, Scalar accuracy) {
    solution = right_side;
    solve(solution);
    const Scalar size = std::max(max_norm(right_side), std::numeric_limits<Scalar>::min());
    Scalar error = infinite<Scalar>;
    for (int round = 0;; ++round) {
      if (!subtract_product(right_side, solution)) return infinite<Scalar>;
      const Scalar before = std::exchange(error, max_norm(residual_) / size);
      if (error <= accuracy || round == most_refinements || error > before / 2) return error;
      solve(residual_);
      solution += residual_;
    }
  }

  /// Adds K·vector, without d, to `sum`.
  void add_product(const Vector<Scalar>& vector, Vector<Scalar>& sum) const {
    accumulate(vector, sum, [&](Index j, Scalar /*stored*/) { return hessian_diagonal_[j]; }, 1);
  }

  [[nodiscard]] const Vector<Scalar>& hessian_diagonal() const { return hessian_diagonal_; }
  [[nodiscard]] const Ldlt<Scalar>& factors() const { return factors_; }
  [[nodiscard]] const SparseMatrix<Scalar>& matrix() const { return matrix_; }

 private:
  using Entry = typename SparseMatrix<Scalar>::InnerIterator;
  static constexpr int most_refinements = 6;

  bool subtract_product(const Vector<Scalar>& right_side, const Vector<Scalar>& solution) {
    residual_ = right_side;
    accumulate(solution, residual_, [](Index /*j*/, Scalar stored) { return stored; }, -1);
    return all_finite(residual_);
  }

  template <class Diagonal>
  void accumulate(const Vector<Scalar>& vector, Vector<Scalar>& sum, Diagonal diagonal,
                  Scalar sign) const {
    const int* starts = matrix_.outerIndexPtr();
    const int* rows = matrix_.innerIndexPtr();
    const Scalar* values = matrix_.valuePtr();
    for (Index j = 0; j < vector.size(); ++j) {
      const Scalar signed_entry = sign * vector[j];
      Scalar total = diagonal(j, values[starts[j]]) * vector[j];
      for (int k = starts[j] + 1; k < starts[j + 1]; ++k) {
        total += values[k] * vector[rows[k]];
        sum[rows[k]] += values[k] * signed_entry;
      }
      sum[j] += sign * total;
    }
  }

  Index variables_ = 0;
  SparseMatrix<Scalar> matrix_;  ///< lower triangle; each column starts with its diagonal entry
  Vector<int> jacobian_slots_;
  Vector<Scalar> hessian_diagonal_;
  Vector<Scalar> residual_;
  Ldlt<Scalar> factors_;
};

}  // namespace hestenes
