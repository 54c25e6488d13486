#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "hestenes/core/require.hpp"
#include "hestenes/core/sparse.hpp"

// Building sparse matrices from entries that come in any order, some more than once.

namespace hestenes::detail {

/// The matrix of zeros with an entry wherever enumerate(visit) calls visit(row, column). It
/// enumerates twice, to count and to fill, so time and memory are linear in the calls.
template <Sparse Storage, class Enumerate>
Storage assemble_pattern(std::string_view field, Index rows, Index columns, Enumerate enumerate) {
  constexpr Index most_entries = Index{1} << 29;
  Storage matrix(rows, columns);
  std::vector<int> ends(static_cast<std::size_t>(matrix.outerSize()) + 1);
  Index count = 0;
  enumerate([&](Index row, Index column) {
    require(++count <= most_entries, field, " has over ", most_entries, " entries");
    ++ends[(Storage::IsRowMajor ? row : column) + 1];
  });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> inner(static_cast<std::size_t>(count));
  enumerate([&](Index row, Index column) {
    require(--count >= 0, field, " changes between calls at one point");
    inner[ends[Storage::IsRowMajor ? row : column]++] =
        static_cast<int>(Storage::IsRowMajor ? column : row);
  });
  int kept = 0;
  for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
    const auto first = inner.begin() + (outer == 0 ? 0 : ends[outer - 1]);
    const auto last = inner.begin() + ends[outer];
    if (!std::is_sorted(first, last)) std::sort(first, last);
    std::for_each(first, std::unique(first, last), [&](int index) { inner[kept++] = index; });
    matrix.outerIndexPtr()[outer + 1] = kept;
  }
  matrix.resizeNonZeros(kept);
  std::copy_n(inner.begin(), kept, matrix.innerIndexPtr());
  stored_values(matrix).setZero();
  return matrix;
}

/// Refuses a Jacobian entry that the pattern has no place for.
inline void require_no_new_entry(double slope) {
  require(!(std::abs(slope) > 0),
          "a constraint now depends on a variable that it did not use at set-up: let changing data "
          "enter as a factor, not through a branch, or build the problem again");
}

/// Adds entries to a compressed matrix, from its row `first_row` on.
template <Sparse Storage>
class SparseSink {
 public:
  using Scalar = typename Storage::Scalar;

  SparseSink(Storage& matrix, Index first_row)
      : starts_(matrix.outerIndexPtr() + first_row),
        inner_(matrix.innerIndexPtr()),
        values_(matrix.valuePtr()) {}

  void operator()(Index row, Index column, Scalar value) const {
    const Index outer = Storage::IsRowMajor ? row : column;
    const Index wanted = Storage::IsRowMajor ? column : row;
    const int begin = starts_[outer], end = starts_[outer + 1];
    if (begin < end) {
      // Right at once in a run without gaps, such as a band or a full row.
      const Index guess = begin + wanted - inner_[begin];
      if (guess >= begin && guess < end && inner_[guess] == wanted) [[likely]] {
        values_[guess] += value;
        return;
      }
    }
    search(begin, end, wanted, value);
  }

  /// Adds to one column of a Hessian, from the row `first` down.
  template <Dense Values>
  void add_run(Index first, Index column, const Values& values) const
    requires(Storage::IsRowMajor == 0)
  {
    const int* end = inner_ + starts_[column + 1];
    const int* found = std::lower_bound(inner_ + starts_[column], end, first);
    const Index size = values.size();
    if (end - found >= size && found[size - 1] == first + size - 1) {
      Vector<Scalar>::Map(values_ + (found - inner_), size) += values;
    } else {
      for (Index k = 0; k < size; ++k) (*this)(first + k, column, values[k]);
    }
  }

  /// The stored entries of a Jacobian's row, by rising column.
  [[nodiscard]] Scalar* row(Index index) const
    requires(Storage::IsRowMajor != 0)
  {
    return values_ + starts_[index];
  }

 private:
  [[gnu::noinline]] void search(int begin, int end, Index wanted, Scalar value) const {
    const int* found = std::lower_bound(inner_ + begin, inner_ + end, wanted);
    if (found != inner_ + end && *found == wanted) {
      values_[found - inner_] += value;
    } else if constexpr (Storage::IsRowMajor) {  // a Hessian only steers, so it may lack an entry
      require_no_new_entry(value);
    }
  }

  const int* starts_;
  const int* inner_;
  Scalar* values_;
};

/// Zeroes a Jacobian or Hessian.
template <class Storage>
void clear_entries(Storage& matrix) {
  if constexpr (Sparse<Storage>) {
    stored_values(matrix).setZero();
  } else {
    matrix.setZero();
  }
}

/// A callable (row, column, value) that adds to a dense or sparse matrix.
template <class Storage>
auto sink_into(Storage& matrix, Index first_row = 0) {
  if constexpr (Sparse<Storage>) {
    return SparseSink<Storage>(matrix, first_row);
  } else {
    return [&matrix, first_row](Index row, Index column, typename Storage::Scalar value) {
      matrix(first_row + row, column) += value;
    };
  }
}

}  // namespace hestenes::detail
