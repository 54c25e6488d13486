#pragma once

#include "hestenes/core/require.hpp"
#include "hestenes/linalg/elimination.hpp"

namespace hestenes::detail {

inline constexpr int longest_thin_column = 12;
inline constexpr int widest_panel = 96;
inline constexpr std::int64_t most_factor_entries = 2'000'000'000;

inline void require_factor_fits(std::int64_t entries) {
  require(entries <= most_factor_entries, "the sparse factor would have more than ",
          most_factor_entries, " entries: use a method that needs no factorisation");
}

/// Adjacent columns that share one list of rows. They are stored row by row: first the square on
/// the diagonal, then the rows below it.
struct Panel {
  int first;
  int width;
  int offset;  ///< of its values
};

/// Where each entry of the factor is stored. The thin columns come first, each as its pivot and the
/// entries below; then the panels.
struct FactorLayout {
  Ints order;  ///< the node that is pivot k
  int thin = 0;
  std::vector<Panel> panels;
  Ints panel_of;  ///< of column thin + k
  Lists rows;     ///< ascending rows below thin column k, and below panel p at thin + p
  int values = 0;

  FactorLayout() = default;

  FactorLayout(const Lists& graph, Elimination elimination)
      : thin(put_thin_columns_first(elimination, longest_thin_column)) {
    group_panels(elimination);
    find_rows(graph, elimination);
    order = std::move(elimination.order);
    std::int64_t offset = thin_offset(thin);
    for (int p = 0; p < panel_count(); ++p) {
      panels[p].offset = static_cast<int>(offset);
      offset += std::int64_t{panels[p].width} * (panels[p].width + rows.length(thin + p));
      require_factor_fits(offset);
    }
    values = static_cast<int>(offset);
  }

  [[nodiscard]] int panel_count() const { return static_cast<int>(panels.size()); }
  [[nodiscard]] int thin_offset(int column) const { return rows.starts[column] + column; }

  /// The place among the values of an entry on or below the diagonal.
  [[nodiscard]] int slot(int row, int column) const {
    if (column < thin) {
      int place = thin_offset(column);
      for (const int other : rows[column]) place += other <= row;
      return place;
    }
    const int p = panel_of[column - thin];
    return panels[p].offset + panel_row(p, row) * panels[p].width + column - panels[p].first;
  }

  [[nodiscard]] int panel_row(int p, int row) const {
    const Panel& panel = panels[p];
    if (row < panel.first + panel.width) return row - panel.first;
    const int* const begin = rows[thin + p].data();
    const int* found = begin;
    for (int length = rows.length(thin + p); length > 1; length -= length / 2) {
      found += found[length / 2] <= row ? length / 2 : 0;
    }
    return panel.width + static_cast<int>(found - begin);
  }

 private:
  /// A column joins the panel of its child or sibling while the work on the zeros that this stores
  /// stays under the cost of one more panel's updates.
  void group_panels(const Elimination& tree) {
    const int size = tree.size();
    panel_of.resize(size - thin);
    double waste = 0;
    double length = 0;  // of the open panel, below its square
    for (int k = thin; k < size; ++k) {
      const double own = tree.below[k];
      const int above = k > thin ? tree.parent[k - 1] : size;
      bool joins = above < size && (above == k || above == tree.parent[k]) &&
                   panels.back().width < widest_panel;
      if (joins) {
        const double joint = above == k ? own : tree.below[above] + 1;
        const double added = panels.back().width * ((joint + 1) * (joint + 1) - length * length) +
                             joint * joint - own * own;
        waste += added;
        joins = added <= 0 || waste <= 6 * length * length + 2500;
        length = joint;
      }
      if (joins) {
        ++panels.back().width;
      } else {
        panels.push_back({k, 1, 0});
        waste = 0;
        length = own;
      }
      panel_of[k - thin] = panel_count() - 1;
    }
  }

  void find_rows(const Lists& graph, const Elimination& tree) {
    const int size = tree.size();
    const int blocks = thin + panel_count();
    const auto block_of = [&](int k) { return k < thin ? k : thin + panel_of[k - thin]; };
    Ints block_parent(blocks);
    for (int k = 0; k < size; ++k) {
      if (tree.parent[k] < size) block_parent[block_of(k)] = block_of(tree.parent[k]);
    }
    Ints block_of_node(size);
    for (int k = 0; k < size; ++k) block_of_node[tree.order[k]] = block_of(k);
    Ints seen(blocks);
    bool counting = true;
    rows = collect_lists(blocks, [&](auto add) {
      // Without panels the lengths are known, and the first walk is spared.
      if (std::exchange(counting, false) && thin == size) {
        for (int k = 0; k < size; ++k) {
          for (int entry = 0; entry < tree.below[k]; ++entry) add(k, 0);
        }
        return;
      }
      for (int k = 0; k < size; ++k) {
        const int own = block_of(k);
        seen[own] = k;
        for (const int node : graph[tree.order[k]]) {
          for (int b = std::min(block_of_node[node], own); seen[b] != k; b = block_parent[b]) {
            seen[b] = k;
            add(b, k);
          }
        }
      }
    });
  }
};

}  // namespace hestenes::detail
