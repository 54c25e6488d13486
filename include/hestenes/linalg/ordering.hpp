#pragma once

#include <cmath>

#include "hestenes/linalg/dissection.hpp"
#include "hestenes/linalg/elimination.hpp"
#include "hestenes/linalg/minimum_fill.hpp"

namespace hestenes::detail {

/// Nodes with more neighbours than this are ordered last, unexamined.
inline int dense_degree(const Lists& graph) {
  const double mean = static_cast<double>(graph.items.size()) / graph.size();
  return static_cast<int>(std::max(std::min(3 * std::sqrt(graph.size()), 1000.0), 10 * mean)) + 16;
}

/// Reversed breadth-first search from the middle of each component. It finds a hidden band, and
/// works inwards from both its ends, which gives the processor two chains to overlap.
/// Marks the `waist`: the nodes that halve a long, narrow graph.
inline Ints band_order(const Lists& graph, Flags& waist) {
  const int size = graph.size();
  const int dense = dense_degree(graph);
  Ints order(size + 1);
  Flags visits(size);
  int count = 0;
  for (int node = 0; node < size; ++node) {
    if (graph.length(node) <= dense) continue;
    order[count++] = node;
    visits[node] = 2;
  }
  const auto search = [&](int root, unsigned char pass) {
    int end = count;
    order[end++] = root;
    visits[root] = pass;
    for (int next = count; next < end; ++next) {
      if (pass == 1 && next == size / 2 && end - next <= std::min(12, size / 32)) {
        for (int k = next; k < end; ++k) waist[order[k]] = 1;
      }
      for (const int neighbour : graph[order[next]]) {
        if (visits[neighbour] >= pass) continue;
        visits[neighbour] = pass;
        order[end++] = neighbour;
      }
    }
    return end;
  };
  for (int node = 0; node < size; ++node) {
    if (visits[node] == 0) count = search(order[count + (search(node, 1) - count) / 2], 2);
  }
  order.pop_back();
  std::reverse(order.begin(), order.end());
  return order;
}

/// An order with little fill, at a cost in proportion to what it can save.
inline Elimination choose_elimination(const Lists& graph, std::int64_t most_entries) {
  // No order has fewer entries than the matrix, so a cheap one that comes close to that is kept.
  const auto least = static_cast<std::int64_t>(graph.items.size() / 2);
  if (2 * least == std::int64_t{graph.size()} * (graph.size() - 1))
    return eliminate_full(graph.size());
  const std::int64_t good = std::min(most_entries, least + least / 4);
  Flags waist(graph.size());
  Elimination best = eliminate(graph, band_order(graph, waist), good);
  if (best.entries <= good) return best;

  const int dense = dense_degree(graph);
  const auto greedy = [&](const Flags& late) {
    return eliminate(graph, MinimumFill(graph, dense, late).order(), most_entries);
  };
  best = greedy(waist);
  // Dissection costs about as much as ten factorisations of 1000 operations an entry. It gains
  // most where the work lies in one dense core, and least on a plane mesh, where it is spread out.
  // A core that is nearly full from the start has no cut.
  const double flops = best.flops();
  const double longest = *std::max_element(best.below.begin(), best.below.end());
  const double spread = flops / (longest * longest * longest / 3);
  const bool full = spread < 1.1 && static_cast<double>(least) > longest * longest / 20;
  if (full || flops < 500 * std::clamp(spread, 2.0, 8.0) * static_cast<double>(least)) return best;
  Elimination dissected = greedy(dissect(graph, dense));
  const bool better = dissected.entries <= most_entries &&
                      (dissected.flops() < flops || best.entries > most_entries);
  return std::move(better ? dissected : best);
}

}  // namespace hestenes::detail
