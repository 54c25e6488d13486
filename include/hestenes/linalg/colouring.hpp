#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "hestenes/linalg/graph.hpp"

namespace hestenes::detail {

/// Colours the given nodes of a symmetric pattern so that products with one vector for each colour
/// show every entry alone: (i, j) with colour(j) ≤ colour(i) is row i of the product for colour(j).
/// Neighbours differ, and no node has two neighbours of one colour below its own. So a dense row
/// costs one colour. Other nodes get −1.
inline Ints colour_symmetric(const Lists& graph, Ints nodes) {
  std::stable_sort(nodes.begin(), nodes.end(),
                   [&](int a, int b) { return graph.length(a) > graph.length(b); });
  Ints colours(graph.size(), -1);
  std::vector<std::uint64_t> barred;  // to the node's neighbours, among this pass's 64 colours
  for (int base = 0; !nodes.empty(); base += 64) {
    barred.assign(graph.size(), 0);
    std::size_t left = 0;
    for (const int node : nodes) {
      std::uint64_t taken = 0;
      for (const int neighbour : graph[node]) taken |= barred[neighbour];
      const int colour = std::countr_one(taken);
      if (colour == 64) {
        nodes[left++] = node;
        continue;
      }
      const std::uint64_t bit = std::uint64_t{1} << colour;
      colours[node] = base + colour;
      barred[node] = (barred[node] & (bit - 1)) | bit;
      for (const int neighbour : graph[node]) {
        if (colours[neighbour] < 0 || colours[neighbour] > base + colour) barred[neighbour] |= bit;
      }
    }
    nodes.resize(left);
  }
  return colours;
}

/// How to read a symmetric matrix from its products with one vector for each group of columns.
struct ColouredPattern {
  /// An entry is one row of a product, over the vector's entry for one column.
  struct Source {
    int row;
    int column;
  };

  ColouredPattern() = default;

  /// The graph's edges and the diagonal, among the ascending `nodes`.
  ColouredPattern(const Lists& graph, const Ints& nodes) {
    const Ints colours = colour_symmetric(graph, nodes);
    const int count = *std::max_element(colours.begin(), colours.end()) + 1;
    groups = collect_lists(count, [&](auto add) {
      for (const int j : nodes) add(colours[j], j);
    });
    lower = collect_lists(graph.size(), [&](auto add) {
      for (const int i : nodes) {
        add(i, i);
        for (const int j : graph[i]) {
          if (j < i) add(j, i);
        }
      }
    });
    for (const int j : nodes) {
      for (const int i : lower[j])
        sources.push_back(colours[j] <= colours[i] ? Source{i, j} : Source{j, i});
    }
    entries = collect_lists(count, [&](auto add) {
      for (int p = 0; p < lower.starts.back(); ++p) add(colours[sources[p].column], p);
    });
  }

  Lists groups{{0}, {}};
  Lists lower;                  ///< the rows of each column of the lower triangle
  Lists entries;                ///< that each group's product yields
  std::vector<Source> sources;  ///< of each entry
};

}  // namespace hestenes::detail
