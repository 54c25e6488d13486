#pragma once

#include "hestenes/linalg/ordering.hpp"
#include "hestenes/linalg/small_ldlt.hpp"
#include "hestenes/linalg/supernodes.hpp"
#include "hestenes/linalg/thin_columns.hpp"

namespace hestenes {

/// LDLᵀ of a symmetric, roughly quasi-definite matrix, in an order that the pattern alone fixes.
/// Short columns are eliminated one by one and the others as dense panels.
template <Real Scalar>
class Ldlt {
 public:
  /// Takes a compressed lower triangle. This is the only call that allocates. A size that is known
  /// to be small spares compiling the sparse code.
  template <int Size = dynamic>
  void analyze(const SparseMatrix<Scalar>& lower) {
    require(lower.rows() == lower.cols() && lower.isCompressed(),
            "Ldlt needs a square, compressed matrix");
    for (int j = 0; j < lower.cols(); ++j) {
      for (int p = lower.outerIndexPtr()[j]; p < lower.outerIndexPtr()[j + 1]; ++p) {
        require(lower.innerIndexPtr()[p] >= j,
                "Ldlt needs a lower triangle, but an entry lies above the diagonal");
      }
    }
    size_ = lower.rows();
    stored_ = lower.nonZeros();
    factor_sparse_ = nullptr;
    if constexpr (Size == dynamic || Size > largest_small) {
      if (size_ > largest_small) return analyze_sparse(lower);
    }
    values_.resize(size_ * size_);
    entries_ = size_ * (size_ - 1) / 2;
    flops_ = static_cast<double>(entries_ * (2 * size_ + 5)) / 3;
  }

  /// Takes new values in the analysed pattern. Stops at a pivot that is zero or not finite, or once
  /// more than `most_negative` pivots are negative.
  Inertia factor(const SparseMatrix<Scalar>& lower, Index most_negative) {
    require(lower.rows() == size_ && lower.nonZeros() == stored_,
            "Ldlt::factor needs the pattern that analyze saw");
    detail::PivotCount pivots{most_negative};
    if (factor_sparse_) {
      (this->*factor_sparse_)(lower.valuePtr(), pivots);
    } else {
      detail::factor_small(lower, values_.data(), pivots);
    }
    return pivots.inertia();
  }

  /// Solves in place, after a factorisation that ran to its end.
  void solve(View<Scalar> right_side) {
    require_size("the right side", right_side.size(), size_);
    if (factor_sparse_) return (this->*solve_sparse_)(right_side.data());
    detail::solve_small(values_.data(), size_, right_side.data());
  }

  /// Additions, multiplications and divisions in one factorisation.
  [[nodiscard]] double factor_flops() const { return flops_; }
  /// Entries of L below the diagonal.
  [[nodiscard]] Index factor_entries() const { return entries_; }

 private:
  static constexpr Index largest_small = 20;

  void analyze_sparse(const SparseMatrix<Scalar>& lower) {
    const int* starts = lower.outerIndexPtr();
    const int* rows = lower.innerIndexPtr();
    {
      const detail::Lists graph = detail::symmetric_graph(static_cast<int>(size_), starts, rows);
      detail::Elimination elimination =
          detail::choose_elimination(graph, detail::most_factor_entries);
      detail::require_factor_fits(elimination.entries + size_);
      entries_ = elimination.entries;
      flops_ = elimination.flops();
      layout_ = detail::FactorLayout(graph, std::move(elimination));
    }
    const detail::Ints place = detail::inverse_order(layout_.order);
    slots_.resize(stored_);
    for (int j = 0; j < size_; ++j) {
      for (int p = starts[j]; p < starts[j + 1]; ++p) {
        const int i = place[rows[p]];
        slots_[p] = layout_.slot(std::max(i, place[j]), std::min(i, place[j]));
      }
    }
    thin_ = detail::ThinColumns(layout_);
    supernodes_ = detail::Supernodes<Scalar>(layout_);
    values_.resize(layout_.values + supernodes_.padding);
    work_.resize(size_);
    factor_sparse_ = &Ldlt::factor_sparse;
    solve_sparse_ = &Ldlt::solve_sparse;
  }

  void factor_sparse(const Scalar* entries, detail::PivotCount& pivots) {
    std::fill(values_.begin(), values_.end(), Scalar(0));
    for (Index p = 0; p < stored_; ++p) values_[slots_[p]] = entries[p];
    if (thin_.factor(layout_, values_.data(), pivots)) {
      supernodes_.factor(layout_, values_.data(), pivots);
    }
  }

  void solve_sparse(Scalar* x) {
    for (Index k = 0; k < size_; ++k) work_[k] = x[layout_.order[k]];
    thin_.forward(layout_, values_.data(), work_.data());
    if (layout_.thin < size_) supernodes_.solve(layout_, values_.data(), work_.data());
    thin_.backward(layout_, values_.data(), work_.data());
    for (Index k = 0; k < size_; ++k) x[layout_.order[k]] = work_[k];
  }

  // Only `analyze_sparse` names these two, so nothing else instantiates them.
  void (Ldlt::*factor_sparse_)(const Scalar*, detail::PivotCount&) = nullptr;
  void (Ldlt::*solve_sparse_)(Scalar*) = nullptr;
  Index size_ = 0;
  Index stored_ = 0;
  Index entries_ = 0;
  double flops_ = 0;
  detail::FactorLayout layout_;
  detail::ThinColumns thin_;
  detail::Supernodes<Scalar> supernodes_;
  detail::Ints slots_;  ///< where each stored entry of the matrix goes
  std::vector<Scalar> values_;
  std::vector<Scalar> work_;
};

}  // namespace hestenes
