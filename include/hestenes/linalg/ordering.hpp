#pragma once

#include <Eigen/OrderingMethods>
#include <cmath>

#include "hestenes/core/sparse.hpp"
#include "hestenes/linalg/elimination.hpp"

namespace hestenes::detail {

/// Nodes with more neighbours than this are ordered last, unexamined.
inline int dense_degree(const Lists& graph) {
  const double mean = static_cast<double>(graph.items.size()) / graph.size();
  return static_cast<int>(std::max(3 * std::sqrt(graph.size()), 10 * mean)) + 16;
}

/// Reversed breadth-first search from a far end of each component, which finds a hidden band.
inline Ints band_order(const Lists& graph) {
  const int size = graph.size();
  const int dense = dense_degree(graph);
  Ints order(size + 1);
  std::vector<unsigned char> visits(size);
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
      for (const int neighbour : graph[order[next]]) {
        if (visits[neighbour] >= pass) continue;
        visits[neighbour] = pass;
        order[end++] = neighbour;
      }
    }
    return end;
  };
  for (int node = 0; node < size; ++node) {
    if (visits[node] == 0) count = search(order[search(node, 1) - 1], 2);
  }
  order.pop_back();
  std::reverse(order.begin(), order.end());
  return order;
}

/// An order with little fill. No order has fewer entries than the matrix, so a cheap one that comes
/// close to that is kept.
template <Real Scalar>
Elimination choose_elimination(const SparseMatrix<Scalar>& lower, const Lists& graph,
                               std::int64_t most_entries) {
  const auto least = static_cast<std::int64_t>(graph.items.size() / 2);
  const std::int64_t good = std::min(most_entries, least + least / 4);
  Elimination best = eliminate(graph, band_order(graph), good);
  if (best.entries <= good) return best;
  Eigen::PermutationMatrix<dynamic, dynamic, int> order;
  Eigen::AMDOrdering<int>()(lower.template selfadjointView<Eigen::Lower>(), order);
  const int* nodes = order.indices().data();
  return eliminate(graph, Ints(nodes, nodes + graph.size()), most_entries);
}

}  // namespace hestenes::detail
