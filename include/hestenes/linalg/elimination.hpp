#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "hestenes/linalg/graph.hpp"

namespace hestenes::detail {

/// An order of pivots, with the tree and the column lengths of the factor that it gives.
struct Elimination {
  Ints order;   ///< the node that is pivot k
  Ints parent;  ///< the first row below the diagonal in column k, or the size for a root
  Ints below;   ///< entries below the diagonal in column k
  std::int64_t entries = 0;

  [[nodiscard]] int size() const { return static_cast<int>(order.size()); }

  [[nodiscard]] double flops() const {
    double sum = 0;
    for (const double length : below) sum += length * (length + 2);
    return sum;
  }
};

/// Row k of the factor is the union of the tree's paths from the entries of row k up to k. Gives
/// up, with more `entries` than the limit, once the factor has more than `most_entries`.
inline Elimination eliminate(const Lists& graph, Ints order, std::int64_t most_entries) {
  const int size = graph.size();
  const Ints place = inverse_order(order);
  Elimination result{std::move(order), Ints(size, size), Ints(size)};
  Ints seen(size);
  int* parent = result.parent.data();
  int* below = result.below.data();
  std::int64_t entries = 0;
  for (int k = 0; k < size && entries <= most_entries; ++k) {
    seen[k] = k;
    for (const int neighbour : graph[result.order[k]]) {
      for (int j = std::min(place[neighbour], k); seen[j] != k; j = parent[j]) {
        parent[j] = std::min(parent[j], k);
        seen[j] = k;
        ++below[j];
        ++entries;
      }
    }
  }
  result.entries = entries;
  return result;
}

/// The same for a full matrix, on which every order is as good as the given one.
inline Elimination eliminate_full(int size) {
  Elimination result{identity_order(size), Ints(size), Ints(size),
                     std::int64_t{size} * (size - 1) / 2};
  std::iota(result.parent.begin(), result.parent.end(), 1);
  std::iota(result.below.rbegin(), result.below.rend(), 0);
  return result;
}

/// Moves pivot k to `place[k]`. The factor stays the same if children still precede parents.
inline void rearrange(Elimination& elimination, const Ints& place) {
  const int size = elimination.size();
  Elimination moved{Ints(size), Ints(size), Ints(size), elimination.entries};
  for (int k = 0; k < size; ++k) {
    const int parent = elimination.parent[k];
    moved.order[place[k]] = elimination.order[k];
    moved.parent[place[k]] = parent < size ? place[parent] : size;
    moved.below[place[k]] = elimination.below[k];
  }
  elimination = std::move(moved);
}

/// Puts first the thin columns, which are at most `longest` long like all their descendants, and
/// returns their number. The others follow subtree by subtree, each behind its longest child.
inline int put_thin_columns_first(Elimination& elimination, int longest) {
  const int size = elimination.size();
  const Ints& parent = elimination.parent;
  const Ints& below = elimination.below;
  Ints subtree(size + 1);  // columns that are not thin
  Ints height(size + 1);
  int thin = 0;
  for (int k = 0; k < size; ++k) {
    if (subtree[k] > 0 || below[k] > longest) {
      subtree[parent[k]] += ++subtree[k];
    } else {
      height[parent[k]] = std::max(height[parent[k]], height[k] + 1);
      ++thin;
    }
  }
  // Columns of equal height are independent, so the processor overlaps them. Far beyond the cache,
  // the given order's locality counts for more.
  const bool by_height = size <= 100'000;
  if (thin == size && !by_height) return thin;
  const Lists by_length = collect_lists(longest + 1, [&](auto add) {
    for (int k = 0; k < size; ++k) {
      if (subtree[k] == 0) add(by_height ? below[k] : 0, k);
    }
  });
  const Lists levels = collect_lists(size, [&](auto add) {
    for (const int k : by_length.items) add(by_height ? height[k] : 0, k);
  });
  Ints place(size);
  for (int k = 0; k < thin; ++k) place[levels.items[k]] = k;
  if (thin < size) {
    Ints last_child(size + 1, -1);
    for (int k = 0; k < size; ++k) {
      int& last = last_child[parent[k]];
      if (subtree[k] > 0 && (last < 0 || below[k] >= below[last])) last = k;
    }
    Ints& next = height;  // where the next child's subtree begins
    next[size] = thin;
    for (int k = size - 1; k >= 0; --k) {
      if (subtree[k] == 0) continue;
      if (last_child[parent[k]] == k) {
        place[k] = (parent[k] < size ? place[parent[k]] : size) - 1;
      } else {
        place[k] = (next[parent[k]] += subtree[k]) - 1;
      }
      next[k] = place[k] + 1 - subtree[k];
    }
  }
  rearrange(elimination, place);
  return thin;
}

}  // namespace hestenes::detail
