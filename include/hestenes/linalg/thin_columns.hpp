#pragma once

#include <array>

#include "hestenes/linalg/factor_layout.hpp"
#include "hestenes/linalg/inertia.hpp"

namespace hestenes::detail {

/// Eliminates the thin columns one by one. Where each product lands is worked out once, as offsets
/// from the column, so that the columns of a regular pattern share one list.
class ThinColumns {
 public:
  ThinColumns() = default;

  explicit ThinColumns(const FactorLayout& layout) : list_of_(layout.thin) {
    std::array<int, 256> recent{};
    std::array<int, longest_thin_column*(longest_thin_column + 1) / 2> list{};
    for (int k = 0; k < layout.thin; ++k) {
      const int length = find_targets(layout, k, list.data());
      unsigned hash = 0;
      for (int t = 0; t < length; ++t) hash += static_cast<unsigned>(list[t]);
      int& known = recent[hash * 2654435761U >> 24];
      const auto stored = static_cast<int>(targets_.size());
      if (known + length > stored ||
          !std::equal(list.data(), list.data() + length, targets_.data() + known)) {
        require_factor_fits(std::int64_t{stored} + length);
        known = stored;
        for (int t = 0; t < length; ++t) targets_.push_back(list[t]);
      }
      list_of_[k] = known;
    }
  }

  /// Leaves 1/D in each pivot's place. False if `pivots` called a halt.
  template <Real Scalar>
  bool factor(const FactorLayout& layout, Scalar* column, PivotCount& total) const {
    PivotCount pivots = total;
    int k = 0;
    for (; k < layout.thin && pivots.accept(*column); ++k) {
      const int length = layout.rows.length(k);
      const int* targets = targets_.data() + list_of_[k];
      with_length(length, [&](auto fixed) __attribute__((always_inline)) {
        eliminate_column(fixed, column, targets);
      });
      column += length + 1;
    }
    total = pivots;
    return k == layout.thin;
  }

  /// x ← D⁻¹L⁻¹x
  template <Real Scalar>
  static void forward(const FactorLayout& layout, const Scalar* column, Scalar* x) {
    const int* rows = layout.rows.items.data();
    for (int k = 0; k < layout.thin; ++k) {
      const int length = layout.rows.length(k);
      const Scalar entry = x[k];
      x[k] = entry * column[0];
      with_length(length, [&](int fixed) __attribute__((always_inline)) {
#pragma GCC unroll 8
        for (int i = 0; i < fixed; ++i) x[rows[i]] -= column[i + 1] * entry;
      });
      column += length + 1;
      rows += length;
    }
  }

  /// x ← L⁻ᵀx. The nearest row was computed last, so it is added last.
  template <Real Scalar>
  static void backward(const FactorLayout& layout, const Scalar* values, Scalar* x) {
    for (int k = layout.thin - 1; k >= 0; --k) {
      const Scalar* column = values + layout.thin_offset(k);
      const int* rows = layout.rows[k].data();
      Scalar sum = x[k];
      with_length(layout.rows.length(k), [&](int fixed) __attribute__((always_inline)) {
#pragma GCC unroll 8
        for (int i = fixed; i > 0; --i) sum -= column[i] * x[rows[i - 1]];
      });
      x[k] = sum;
    }
  }

 private:
  static constexpr int longest_unrolled = 8;

  /// Calls the body with a short length as a constant, so that its loops unroll. A tree of branches
  /// is predicted better than a jump table.
  template <int Least = 0, int Most = longest_unrolled + 1, class Body>
  [[gnu::always_inline]] static void with_length(int length, const Body& body) {
    constexpr int middle = (2 * Least + Most) / 3;
    if constexpr (Least > longest_unrolled) {
      body(length);
    } else if constexpr (Least == Most) {
      body(std::integral_constant<int, Least>());
    } else if (length <= middle) {
      with_length<Least, middle>(length, body);
    } else {
      with_length<middle + 1, Most>(length, body);
    }
  }

  template <int Length, Real Scalar>
  [[gnu::always_inline]] static void eliminate_column(std::integral_constant<int, Length> /*fixed*/,
                                                      Scalar* column, const int* targets) {
    const Scalar inverse = column[0] = 1 / column[0];
    Scalar entries[Length + 1];
#pragma GCC unroll 8
    for (int i = 1; i <= Length; ++i) entries[i] = column[i];
#pragma GCC unroll 8
    for (int j = 1; j <= Length; ++j) {
      const Scalar ratio = column[j] = entries[j] * inverse;
#pragma GCC unroll 8
      for (int i = j; i <= Length; ++i) column[*targets++] -= ratio * entries[i];
    }
  }

  template <Real Scalar>
  static void eliminate_column(int length, Scalar* column, const int* targets) {
    const Scalar inverse = column[0] = 1 / column[0];
    for (int j = 1; j <= length; ++j) {
      const Scalar ratio = column[j] * inverse;
      for (int i = j; i <= length; ++i) column[*targets++] -= ratio * column[i];
      column[j] = ratio;
    }
  }

  static int find_targets(const FactorLayout& layout, int k, int* list) {
    const int* const rows = layout.rows[k].data();
    const int length = layout.rows.length(k);
    const int origin = layout.thin_offset(k);
    int count = 0;
    for (int j = 0; j < length; ++j) {
      if (rows[j] < layout.thin) {
        const int* const others = layout.rows[rows[j]].data();
        const int pivot = list[count++] = layout.thin_offset(rows[j]) - origin;
        for (int i = j + 1, place = 0; i < length; ++i) {
          while (others[place++] != rows[i]) continue;
          list[count++] = pivot + place;
        }
      } else if (j > 0 &&
                 rows[j - 1] >= layout.panels[layout.panel_of[rows[j] - layout.thin]].first) {
        // The same panel as before: the same rows, further along.
        for (int i = j; i < length; ++i, ++count) {
          list[count] = list[count - (length - j)] + rows[j] - rows[j - 1];
        }
      } else {
        for (int i = j; i < length; ++i) list[count++] = layout.slot(rows[i], rows[j]) - origin;
      }
    }
    return count;
  }

  Ints targets_;
  Ints list_of_;
};

}  // namespace hestenes::detail
