#pragma once

#include <Eigen/OrderingMethods>
#include <cmath>
#include <utility>
#include <vector>

#include "hestenes/core/sparse.hpp"

namespace hestenes {

/// The signs of the pivots. They sum to less than the size if the factorisation stopped early.
struct Inertia {
  Index positive = 0;
  Index negative = 0;
};

/// LDLᵀ of a symmetric, roughly quasi-definite matrix, in an order that the pattern alone fixes.
template <Real Scalar>
class Ldlt {
 public:
  void analyze(const SparseMatrix<Scalar>& lower) {
    size_ = static_cast<int>(lower.rows());
    Eigen::PermutationMatrix<dynamic, dynamic, int> order;
    Eigen::AMDOrdering<int>()(lower.template selfadjointView<Eigen::Lower>(), order);
    order_.assign(order.indices().data(), order.indices().data() + size_);
    std::vector<int> place(size_);
    for (int k = 0; k < size_; ++k) place[order_[k]] = k;
    const int* starts = lower.outerIndexPtr();
    const int* rows = lower.innerIndexPtr();
    row_starts_.assign(size_ + 1, 0);
    for (int j = 0; j < size_; ++j) {
      for (int p = starts[j]; p < starts[j + 1]; ++p)
        ++row_starts_[std::max(place[j], place[rows[p]]) + 1];
    }
    for (int k = 0; k < size_; ++k) row_starts_[k + 1] += row_starts_[k];
    std::vector<int> next = row_starts_;
    columns_.resize(starts[size_]);
    sources_.resize(starts[size_]);
    for (int j = 0; j < size_; ++j) {
      for (int p = starts[j]; p < starts[j + 1]; ++p) {
        const int slot = next[std::max(place[j], place[rows[p]])]++;
        columns_[slot] = std::min(place[j], place[rows[p]]);
        sources_[slot] = p;
      }
    }
    parent_.assign(size_, -1);
    mark_.assign(size_, -1);
    stack_.resize(size_);
    starts_.assign(size_ + 1, 0);
    for (int k = 0; k < size_; ++k) {
      mark_[k] = k;
      for (int p = row_starts_[k]; p < row_starts_[k + 1]; ++p) {
        for (int i = columns_[p]; mark_[i] != k; i = parent_[i]) {
          if (parent_[i] < 0) parent_[i] = k;
          ++starts_[i + 1];
          mark_[i] = k;
        }
      }
    }
    flops_ = 0;
    for (int k = 0; k < size_; ++k) {
      flops_ += static_cast<double>(starts_[k + 1]) * static_cast<double>(starts_[k + 1] + 2);
      starts_[k + 1] += starts_[k];
    }
    ends_ = starts_;
    rows_.resize(starts_[size_]);
    values_.resize(starts_[size_]);
    inverse_.resize(size_);
    work_.resize(size_);
  }

  Inertia factor(const SparseMatrix<Scalar>& lower, Index most_negative) {
    Inertia inertia;
    std::fill(work_.begin(), work_.end(), Scalar(0));
    for (int k = 0; k < size_; ++k) {
      int top = size_;
      mark_[k] = k;
      ends_[k] = starts_[k];
      for (int p = row_starts_[k]; p < row_starts_[k + 1]; ++p) {
        work_[columns_[p]] += lower.valuePtr()[sources_[p]];
        int length = 0;
        for (int i = columns_[p]; mark_[i] != k; i = parent_[i]) {
          stack_[length++] = i;
          mark_[i] = k;
        }
        while (length > 0) stack_[--top] = stack_[--length];
      }
      Scalar pivot = std::exchange(work_[k], 0);
      for (; top < size_; ++top) {
        const int i = stack_[top];
        const Scalar entry = std::exchange(work_[i], 0);
        for (Index p = starts_[i]; p < ends_[i]; ++p) work_[rows_[p]] -= values_[p] * entry;
        rows_[ends_[i]] = k;
        values_[ends_[i]] = entry * inverse_[i];
        pivot -= values_[ends_[i]++] * entry;
      }
      if (pivot == 0 || !std::isfinite(pivot)) break;
      ++(pivot > 0 ? inertia.positive : inertia.negative);
      if (inertia.negative > most_negative) break;
      inverse_[k] = 1 / pivot;
    }
    return inertia;
  }

  void solve(View<Scalar> right_side) {
    for (int k = 0; k < size_; ++k) work_[k] = right_side[order_[k]];
    for (int k = 0; k < size_; ++k) {
      for (Index p = starts_[k]; p < starts_[k + 1]; ++p) work_[rows_[p]] -= values_[p] * work_[k];
    }
    for (int k = size_ - 1; k >= 0; --k) {
      Scalar sum = work_[k] * inverse_[k];
      for (Index p = starts_[k]; p < starts_[k + 1]; ++p) sum -= values_[p] * work_[rows_[p]];
      right_side[order_[k]] = work_[k] = sum;
    }
  }

  [[nodiscard]] double factor_flops() const { return flops_; }
  [[nodiscard]] Index factor_entries() const { return static_cast<Index>(values_.size()); }

 private:
  int size_ = 0;
  double flops_ = 0;
  std::vector<int> order_, row_starts_, columns_, sources_, parent_, mark_, stack_, rows_;
  std::vector<Index> starts_, ends_;
  std::vector<Scalar> values_, inverse_, work_;
};

}  // namespace hestenes
