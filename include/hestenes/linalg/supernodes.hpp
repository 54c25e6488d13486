#pragma once

#include <cstdint>

#include "hestenes/linalg/factor_layout.hpp"
#include "hestenes/linalg/inertia.hpp"
#include "hestenes/linalg/panel_kernels.hpp"

namespace hestenes::detail {

/// Left-looking LDLᵀ of the panels, with D on their diagonals: each collects the products of the
/// earlier panels that reach its columns, and is then factored four columns at a time.
template <Real Scalar>
class Supernodes {
 public:
  /// Values that must follow the last panel.
  static constexpr int padding = 8;

  Supernodes() = default;

  explicit Supernodes(const FactorLayout& layout)
      : waiting_(layout.panels.size()),
        next_(layout.panels.size()),
        done_(layout.panels.size()),
        row_offset_(layout.panel_of.size()) {
    int widest = 0;
    for (const Panel& panel : layout.panels) widest = std::max(widest, panel.width);
    if (widest > 0)
      packed_.resize(static_cast<std::size_t>(widest) * (widest + 3 * tile_width) + 64);
  }

  void factor(const FactorLayout& layout, Scalar* values, PivotCount& pivots) {
    std::fill(waiting_.begin(), waiting_.end(), -1);
    int* const row_offset = row_offset_.data();
    const int thin = layout.thin;
    for (int p = 0; p < layout.panel_count(); ++p) {
      const auto [first, width, offset] = layout.panels[p];
      int height = 0;
      for (; height < width; ++height) row_offset[first - thin + height] = height * width;
      for (const int row : layout.rows[thin + p]) row_offset[row - thin] = height++ * width;
      Scalar* const target = values + offset;
      for (int q = waiting_[p]; q >= 0;) {
        const Panel& source = layout.panels[q];
        const int* rows = layout.rows[thin + q].data() + done_[q];
        const int count = layout.rows.length(thin + q) - done_[q];
        int columns = 1;
        while (columns < count && rows[columns] < first + width) ++columns;
        const Scalar* square = values + source.offset;
        subtract(Product{square, square + (source.width + done_[q]) * source.width, source.width,
                         source.width, count, columns, rows, first, thin, target});
        const int following = next_[q];
        enqueue(layout, q, done_[q] + columns);
        q = following;
      }
      for (int k = 0; k < width; k += 4) {
        // Eight columns take all that lies left of them at once, and then the second four the
        // first.
        const int depth = k % 8 == 0 ? k : 4;
        Scalar* const corner = target + k * width + k;
        if (depth > 0) {
          subtract(Product{corner - depth * (width + 1), corner - depth, width, depth, height - k,
                           std::min(width - k, k % 8 == 0 ? 8 : 4), nullptr, 0, 0, corner});
        }
        if (!factor_strip(corner, width, std::min(4, width - k), height - k, pivots)) return;
      }
      enqueue(layout, p, 0);
    }
  }

  /// x ← L⁻ᵀD⁻¹L⁻¹x, on the panels' rows.
  static void solve(const FactorLayout& layout, const Scalar* values, Scalar* x) {
    with_best_instructions([&]()
                               __attribute__((always_inline)) { solve_inline(layout, values, x); });
  }

 private:
  using Kernels = PanelKernels<Scalar>;
  using Tile = typename Kernels::Tile;
  static constexpr int lanes = Kernels::lanes;
  static constexpr int tile_width = 2 * lanes;

  /// target −= B·D·Cᵀ, where C is the first `columns` rows of B.
  struct Product {
    const Scalar* square;  ///< has D on its diagonal
    const Scalar* block;   ///< B
    Index stride;
    int depth;
    int count;  ///< rows of B
    int columns;
    const int* rows;  ///< of B in the factor, or null if B and the target are in one panel
    int first;        ///< the target's first column
    int thin;
    Scalar* target;
  };

  void subtract(const Product& product) {
    with_best_instructions([&]() __attribute__((always_inline)) { subtract_inline(product); });
  }

  [[gnu::always_inline]] void subtract_inline(const Product& product) {
    constexpr int step = Kernels::tile_rows;
    Tile tiles[widest_panel];
    const int tile_count = pack(product, tiles);
    Scalar spare[widest_panel + padding];  // takes the rows that fill the last tile
    if (product.count % step != 0) std::fill_n(spare, widest_panel + padding, Scalar(0));
    for (int i = 0; i < product.count; i += step) {
      const Scalar* sources[step];
      Scalar* targets[step];
#pragma GCC unroll 6
      for (int r = 0; r < step; ++r) {
        const int row = std::min(i + r, product.count - 1);
        const Index offset = product.rows == nullptr
                                 ? row * product.stride
                                 : row_offset_[product.rows[row] - product.thin];
        sources[r] = product.block + row * product.stride;
        targets[r] = row == i + r ? product.target + offset : spare;
      }
      const Scalar* right = packed();
      for (int t = 0; t < tile_count; ++t, right += product.depth * tile_width) {
        if (tiles[t].begin >= i + step) break;  // above the diagonal
        if (tiles[t].count > lanes) {
          Kernels::template subtract_tile<2>(sources, product.depth, right, tiles[t], targets);
        } else {
          Kernels::template subtract_tile<1>(sources, product.depth, right, tiles[t], targets);
        }
      }
    }
  }

  [[gnu::always_inline]] static void solve_inline(const FactorLayout& layout, const Scalar* values,
                                                  Scalar* x) {
    Scalar own[widest_panel + padding] = {};
    for (int p = 0; p < layout.panel_count(); ++p) {
      const auto [first, width, offset] = layout.panels[p];
      const Scalar* row = values + offset;
      for (int i = 0; i < width; ++i, row += width) {
        Scalar sum = x[first + i];
        for (int k = 0; k < i; ++k) sum -= row[k] * own[k];
        own[i] = sum;
        x[first + i] = sum / row[i];
      }
      std::fill_n(own + width, lanes, Scalar(0));
      const int* rows = layout.rows[layout.thin + p].data();
      int count = layout.rows.length(layout.thin + p);
      for (; count >= 4; count -= 4, rows += 4, row += 4 * width) {
        Kernels::template subtract_dots<4>(row, width, own, rows, x);
      }
      for (; count > 0; --count, row += width) {
        Kernels::template subtract_dots<1>(row, width, own, rows++, x);
      }
    }
    for (int p = layout.panel_count() - 1; p >= 0; --p) {
      const auto [first, width, offset] = layout.panels[p];
      for (int k = 0; k < width; k += lanes) Kernels::at(own + k).pack = typename Kernels::Pack{};
      const int* rows = layout.rows[layout.thin + p].data();
      int count = layout.rows.length(layout.thin + p);
      const Scalar* row = values + offset + (width + count) * width;
      while (count >= 4) {
        Kernels::template subtract_rows<4>(row -= 4 * width, width, rows + (count -= 4), x, own);
      }
      while (count > 0)
        Kernels::template subtract_rows<1>(row -= width, width, rows + --count, x, own);
      for (int i = width - 1; i >= 0; --i) {
        row -= width;
        const Scalar entry = x[first + i] += own[i];
        for (int k = 0; k < i; k += lanes)
          Kernels::at(own + k).pack -= entry * Kernels::at(row + k).pack;
      }
    }
  }

  /// The start of a cache line, so that no load straddles two.
  [[gnu::always_inline]] Scalar* packed() {
    return packed_.data() + -reinterpret_cast<std::uintptr_t>(packed_.data()) % 64 / sizeof(Scalar);
  }

  /// Hands a panel to the next one that its rows from `done` on reach.
  void enqueue(const FactorLayout& layout, int p, int done) {
    const auto rows = layout.rows[layout.thin + p];
    if (done == static_cast<int>(rows.size())) return;
    done_[p] = done;
    next_[p] = std::exchange(waiting_[layout.panel_of[rows[done] - layout.thin]], p);
  }

  /// Packs D·Cᵀ tile by tile. Gaps between the target's columns are filled with zeros, unless the
  /// product is so deep that closing them and scattering the result costs less.
  [[gnu::always_inline]] int pack(const Product& product, Tile* tiles) {
    const auto column = [&](int c) { return product.rows ? product.rows[c] - product.first : c; };
    const int span = column(product.columns - 1) - column(0) + 1;
    const bool scatter = product.depth * (span - product.columns) > 12 * product.columns;
    Scalar* right = packed();
    int count = 0;
    for (int c = 0; c < product.columns; right += product.depth * tile_width) {
      Tile& tile = tiles[count++];
      tile =
          scatter ? Tile{c, -product.first, 0, product.rows + c} : Tile{c, column(c), 0, nullptr};
      std::fill_n(right, product.depth * tile_width, Scalar(0));
      for (; c < product.columns; ++c) {
        const int lane = scatter ? tile.count : column(c) - tile.column;
        if (lane >= tile_width) break;
        const Scalar* row = product.block + c * product.stride;
        for (int k = 0; k < product.depth; ++k) {
          right[k * tile_width + lane] = row[k] * product.square[k * (product.stride + 1)];
        }
        tile.count = lane + 1;
      }
    }
    return count;
  }

  [[gnu::always_inline]] static bool factor_strip(Scalar* corner, Index stride, int width,
                                                  int height, PivotCount& pivots) {
    for (int k = 0; k < width; ++k) {
      const Scalar pivot = corner[k * stride + k];
      if (!pivots.accept(pivot)) return false;
      for (int j = k + 1; j < width; ++j) {
        const Scalar ratio = corner[j * stride + k] / pivot;
        for (int i = j; i < width; ++i) corner[i * stride + j] -= ratio * corner[i * stride + k];
        corner[j * stride + k] = ratio;
      }
    }
    if (width == 1) Kernels::template divide_rows<1>(corner, stride, height - 1);
    if (width == 2) Kernels::template divide_rows<2>(corner, stride, height - 2);
    if (width == 3) Kernels::template divide_rows<3>(corner, stride, height - 3);
    if (width == 4) Kernels::template divide_rows<4>(corner, stride, height - 4);
    return true;
  }

  Ints waiting_;     ///< the first panel that has yet to update this one
  Ints next_;        ///< the next in that queue
  Ints done_;        ///< rows that earlier targets have used up
  Ints row_offset_;  ///< of each row of the factor, in the current target
  std::vector<Scalar> packed_;
};

}  // namespace hestenes::detail
