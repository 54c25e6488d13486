#pragma once

#include <algorithm>

#include "hestenes/core/types.hpp"

// Dense loops over row-major panels. Eigen's products allocate a workspace, cannot scatter their
// result and are fixed to the build's instruction set; these are inlined into a caller that is
// compiled once for each set. They read and rewrite up to two packs past a row's end, against
// zeros.

namespace hestenes::detail {

#if defined(__x86_64__) && !(defined(__AVX2__) && defined(__FMA__))
template <class Body>
[[gnu::target("avx2,fma")]] void with_avx2(const Body& body) {
  body();
}

/// Runs a body that is always inlined, with AVX2 and FMA if the processor has them.
template <class Body>
void with_best_instructions(const Body& body) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(body);
  body();
}
#else
template <class Body>
void with_best_instructions(const Body& body) {
  body();
}
#endif

template <Real Scalar>
struct Packs {
  using Pack = Scalar;
};

template <>
struct Packs<double> {
  using Pack [[gnu::vector_size(32)]] = double;
};

template <>
struct Packs<float> {
  using Pack [[gnu::vector_size(16)]] = float;
};

template <Real Scalar>
struct PanelKernels {
  using Pack = typename Packs<Scalar>::Pack;
  struct [[gnu::packed, gnu::may_alias]] Stored {
    Pack pack;
  };
  static constexpr int lanes = sizeof(Pack) / sizeof(Scalar);
  static constexpr int tile_rows = 6;

  /// Up to 2·lanes columns of a product. They land side by side from `column` on, or at `scatter`.
  struct Tile {
    int begin;  ///< among the product's columns
    int column;
    int count;
    const int* scatter;
  };

  [[gnu::always_inline]] static Stored& at(Scalar* entries) {
    return *reinterpret_cast<Stored*>(entries);
  }
  [[gnu::always_inline]] static const Stored& at(const Scalar* entries) {
    return *reinterpret_cast<const Stored*>(entries);
  }

  template <int Width, class Body>
  [[gnu::always_inline]] static void for_each(const Body& body) {
#pragma GCC unroll 12
    for (int k = 0; k < tile_rows * Width; ++k) body(k / Width, k % Width);
  }

  /// targets[r] −= sources[r]·right, with `right` packed as depth × 2·lanes.
  template <int Width>
  [[gnu::always_inline]] static void subtract_tile(const Scalar* const* sources, int depth,
                                                   const Scalar* right, const Tile& tile,
                                                   Scalar* const* targets) {
    Pack sums[tile_rows][Width] = {};
    for (int k = 0; k < depth; ++k, right += 2 * lanes) {
      for_each<Width>([&](int r, int w) __attribute__((always_inline)) {
        sums[r][w] += sources[r][k] * at(right + w * lanes).pack;
      });
    }
    if (tile.scatter == nullptr) {
      // A pack may overhang the next row. Loading all before storing any avoids a stall, and the
      // later row's store sets it right.
      const int column = tile.column;
      for_each<Width>([&](int r, int w) __attribute__((always_inline)) {
        sums[r][w] = at(targets[r] + column + w * lanes).pack - sums[r][w];
      });
      for_each<Width>([&](int r, int w) __attribute__((always_inline)) {
        at(targets[r] + column + w * lanes).pack = sums[r][w];
      });
      return;
    }
    Scalar entries[tile_rows][Width * lanes];
    for_each<Width>([&](int r, int w) __attribute__((always_inline)) {
      at(entries[r] + w * lanes).pack = sums[r][w];
    });
    for (int c = 0; c < tile.count; ++c) {
      const int column = tile.scatter[c] + tile.column;
#pragma GCC unroll 6
      for (int r = 0; r < tile_rows; ++r) targets[r][column] -= entries[r][c];
    }
  }

  /// Turns `Width` columns of the rows below a factored square into L: row ← row·L⁻ᵀD⁻¹.
  template <int Width>
  [[gnu::always_inline]] static void divide_rows(Scalar* square, Index stride, int rows) {
    Scalar factor[Width][Width];
#pragma GCC unroll 4
    for (int j = 0; j < Width; ++j) {
#pragma GCC unroll 4
      for (int k = 0; k < Width; ++k) factor[j][k] = square[j * stride + k];
    }
#pragma GCC unroll 4
    for (int j = 0; j < Width; ++j) factor[j][j] = 1 / factor[j][j];
    for (Scalar* row = square + Width * stride; rows > 0; --rows, row += stride) {
      Scalar entries[Width];
#pragma GCC unroll 4
      for (int j = 0; j < Width; ++j) {
        entries[j] = row[j];
#pragma GCC unroll 4
        for (int k = 0; k < j; ++k) entries[j] -= entries[k] * factor[j][k];
        row[j] = entries[j] * factor[j][j];
      }
    }
  }

  /// x[rows[r]] −= (row r)·known, for `Rows` rows. `known` is padded with zeros.
  template <int Rows>
  [[gnu::always_inline]] static void subtract_dots(const Scalar* block, Index width,
                                                   const Scalar* known, const int* rows,
                                                   Scalar* x) {
    Pack sums[Rows] = {};
    for (int k = 0; k < width; k += lanes) {
#pragma GCC unroll 4
      for (int r = 0; r < Rows; ++r) sums[r] += at(block + r * width + k).pack * at(known + k).pack;
    }
#pragma GCC unroll 4
    for (int r = 0; r < Rows; ++r) {
      if constexpr (lanes == 4) {
        x[rows[r]] -= (sums[r][0] + sums[r][2]) + (sums[r][1] + sums[r][3]);
      } else {
        x[rows[r]] -= sums[r];
      }
    }
  }

  /// sums −= Σ x[rows[r]]·(row r), for `Rows` rows. What lands past `width` means nothing.
  template <int Rows>
  [[gnu::always_inline]] static void subtract_rows(const Scalar* block, Index width,
                                                   const int* rows, const Scalar* x, Scalar* sums) {
    Scalar weights[Rows];
#pragma GCC unroll 4
    for (int r = 0; r < Rows; ++r) weights[r] = x[rows[r]];
    for (int k = 0; k < width; k += lanes) {
      Pack sum = weights[0] * at(block + k).pack;
#pragma GCC unroll 4
      for (int r = 1; r < Rows; ++r) sum += weights[r] * at(block + r * width + k).pack;
      at(sums + k).pack -= sum;
    }
  }
};

}  // namespace hestenes::detail
