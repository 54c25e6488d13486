#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "hestenes/core/scramble.hpp"
#include "hestenes/linalg/graph.hpp"

namespace hestenes::detail {

/// Finds a symmetric pattern from probes that tell which rows have an entry in a group of columns.
///
/// Each row keeps the blocks of columns that it may reach. A level splits every block in four and
/// hashes the parts into a few groups; a part stays with a row only if its group's probe showed
/// that row. That takes O(d log n) probes for d entries in a row. A row with far more blocks than
/// the others is dropped, as symmetry gives its entries; what dropped rows share is searched anew.
class PatternSearch {
 public:
  /// Sets `hit[row]` to a number that depends on which of the row's entries lie in the columns, and
  /// is 0 if none does. False ends the search.
  using Probe = std::function<bool(std::span<const int> columns, std::vector<double>& hit)>;

  PatternSearch(int size, int most_in_row, Probe probe)
      : hit_(size), most_in_row_(most_in_row), probe_(std::move(probe)) {}

  /// The graph among the ascending `nodes`. Nothing if a probe failed or rows typically have more
  /// than `most_in_row` entries.
  std::optional<Lists> run(Ints nodes) {
    if (!nodes.empty() && !probe_(nodes, hit_)) return std::nullopt;
    std::erase_if(nodes, [&](int node) { return hit_[node] == 0; });
    if (!remove_diagonal_rows(nodes) || looks_dense(nodes)) return std::nullopt;
    while (nodes.size() > 1) {
      if (!search(nodes)) return std::nullopt;
    }
    return collect_lists(static_cast<int>(hit_.size()), [&](auto add) {
      for (const auto& [i, j] : edges_) {
        add(i, j);
        add(j, i);
      }
    });
  }

 private:
  static int count(const Ints& items) { return static_cast<int>(items.size()); }

  /// Any two nodes differ in some bit of their place, and one probe for each bit shows if a row
  /// notices the other side. `hit_` holds the probe of all nodes. Stops if most rows do.
  bool remove_diagonal_rows(Ints& nodes) {
    if (count(nodes) <= 8) return true;
    const std::vector<double> whole = hit_;
    Flags coupled(hit_.size());
    Ints columns;
    for (int bit = 1; bit < count(nodes); bit *= 2) {
      columns.clear();
      for (int k = bit; k < count(nodes); k = (k + 1) | bit) columns.push_back(nodes[k]);
      if (!probe_(columns, hit_)) return false;
      int total = 0;
      for (int k = 0; k < count(nodes); ++k) {
        const int row = nodes[k];
        total += coupled[row] |= hit_[row] != ((k & bit) != 0 ? whole[row] : 0);
      }
      if (total > count(nodes) / 4) return true;
    }
    std::erase_if(nodes, [&](int node) { return coupled[node] == 0; });
    return true;
  }

  /// Whether most of five single columns are too long.
  bool looks_dense(const Ints& nodes) {
    int long_columns = 0;
    for (int k = 0; k < 5 && k - long_columns < 3 && count(nodes) > most_in_row_; ++k) {
      if (!probe_({&nodes[static_cast<int>(scrambled(k) * count(nodes))], 1}, hit_)) return true;
      long_columns += std::ssize(hit_) - std::count(hit_.begin(), hit_.end(), 0) > most_in_row_;
    }
    return long_columns >= 3;
  }

  /// Adds the edges of the rows that it can follow, and leaves the others in `nodes`.
  bool search(Ints& nodes) {
    const int size = count(nodes);
    Lists rows{{0, size}, identity_order(size)};  // that may reach each block
    Flags dropped(size);
    int typical = 2;
    for (int width = size; width > 1;) {
      const int parts = rows.size() > 1 ? 4 : size <= 32 ? size : 8;
      // Widths are powers of four from the first split on, so that blocks divide evenly.
      int finer = 1;
      while (finer * parts < width) finer *= 4;
      if (!refine(nodes, rows, std::exchange(width, finer), finer,
                  std::max(parts, 4 * typical + 1)))
        return false;
      typical = drop_long_rows(rows, dropped, size);
      if (typical > 2 * most_in_row_) return false;
    }
    if (size > std::max(32, 4 * typical + 1) && !refine(nodes, rows, 1, 1, 2 * typical + 1))
      return false;
    for (int j = 0; j < size; ++j) {
      for (const int i : rows[j]) {
        if (dropped[j] != 0 || (i > j && std::binary_search(rows[i].begin(), rows[i].end(), j))) {
          edges_.emplace_back(nodes[i], nodes[j]);
        }
      }
    }
    int next = 0;
    std::erase_if(nodes, [&](int /*node*/) { return dropped[next++] == 0; });
    return true;
  }

  bool refine(const Ints& nodes, Lists& rows, int width, int finer, int groups) {
    const int blocks = (count(nodes) + finer - 1) / finer;
    // Adjacent blocks rarely share a group, which suits a band; distant ones do so at random.
    const std::uint64_t seed = ++levels_ << 32;
    const Lists members = collect_lists(groups, [&](auto add) {
      for (int first = 0; first < blocks; first += groups) {
        const int shift = static_cast<int>(scrambled(seed + first / groups / 32) * groups);
        for (int k = 0; k < std::min(groups, blocks - first); ++k)
          add((k + shift) % groups, first + k);
      }
    });
    std::vector<std::pair<int, int>> kept;
    Ints columns;
    for (int group = 0; group < groups; ++group) {
      columns.clear();
      for (const int block : members[group]) {
        const int end = std::min(count(nodes), (block + 1) * finer);
        for (int k = block * finer; k < end; ++k) columns.push_back(nodes[k]);
      }
      if (!columns.empty() && !probe_(columns, hit_)) return false;
      for (const int block : members[group]) {
        for (const int row : rows[block * finer / width]) {
          if (hit_[nodes[row]] != 0) kept.emplace_back(block, row);
        }
      }
    }
    rows = collect_lists(blocks, [&](auto add) {
      for (const auto& [block, row] : kept) add(block, row);
    });
    return true;
  }

  /// Returns the number of blocks that nine rows in ten stay within.
  static int drop_long_rows(Lists& rows, Flags& dropped, int size) {
    Ints lengths(size);
    for (const int row : rows.items) ++lengths[row];
    Ints sorted = lengths;
    std::erase(sorted, 0);
    if (sorted.empty()) return 2;
    const auto ninth = sorted.begin() + (count(sorted) - 1) * std::int64_t{9} / 10;
    std::nth_element(sorted.begin(), ninth, sorted.end());
    const int typical = std::max(2, *ninth);
    for (int row = 0; row < size; ++row) dropped[row] |= lengths[row] > 2 * typical + 4;
    rows = collect_lists(rows.size(), [&](auto add) {
      for (int block = 0; block < rows.size(); ++block) {
        for (const int row : rows[block]) {
          if (dropped[row] == 0) add(block, row);
        }
      }
    });
    return typical;
  }

  std::vector<double> hit_;
  int most_in_row_;
  Probe probe_;
  std::vector<std::pair<int, int>> edges_;
  std::uint64_t levels_ = 0;
};

}  // namespace hestenes::detail
