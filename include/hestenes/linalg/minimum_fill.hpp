#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "hestenes/linalg/bucket_queue.hpp"
#include "hestenes/linalg/graph.hpp"

namespace hestenes::detail {

/// Greedy elimination on the quotient graph (George and Liu), with the degree bounds of Amestoy,
/// Davis and Duff. The next pivot is the one with the least estimated fill (Rothberg and
/// Eisenstat).
///
/// An eliminated node stands for the clique of its neighbours. A live node lists its cliques and
/// then its other neighbours. Nodes with equal lists merge into one of a greater weight.
class MinimumFill {
 public:
  /// Nodes with more than `dense` neighbours go last, unexamined. The `late` ones come just
  /// before them.
  MinimumFill(const Lists& graph, int dense, const Flags& late)
      : nodes_(graph.size()),
        queue_(graph.size(), 2 * graph.size() + 1),
        chains_(graph.size(), -1) {
    pool_.reserve(graph.items.size() * 3 / 2 + graph.size());
    for (int v = 0; v < graph.size(); ++v) {
      Node& node = nodes_[v];
      node.last = v;
      node.late = late[v] != 0;
      if (graph.length(v) > dense) continue;
      node.start = static_cast<int>(pool_.size());
      for (const int u : graph[v]) {
        if (graph.length(u) <= dense) pool_.push_back(u);
      }
      node.degree = node.length = static_cast<int>(pool_.size()) - node.start;
      node.score = std::max(0, 2 * node.degree - 2);
      node.weight = 1;
      ++left_;
    }
    order_.reserve(graph.size());
    for (const bool stage : {false, true}) {
      late_ = stage;
      for (int v = 0; v < graph.size(); ++v) {
        if (nodes_[v].weight > 0 && nodes_[v].late == late_) queue_.push(v, nodes_[v].score);
      }
      while (!queue_.empty()) eliminate(queue_.top());
    }
    for (int v = 0; v < graph.size(); ++v) {
      if (graph.length(v) > dense) order_.push_back(v);
    }
  }

  [[nodiscard]] Ints order() && { return std::move(order_); }

 private:
  struct Node {
    int start = 0;  ///< of its list in the pool
    int length = 0;
    int cliques = 0;
    int weight = 0;   ///< 0 once merged or eliminated; negated while in the newest clique
    int degree = 0;   ///< a bound on its neighbours' weight, or a clique's weight; −1 once absorbed
    int seen = -1;    ///< the pivot for which a clique's `outside` holds
    int outside = 0;  ///< a clique's weight beyond the newest one
    int mark = 0;
    int next = -1;  ///< of the nodes merged into this one
    int last = 0;
    int rival = -1;  ///< the next node with the same hash
    unsigned hash = 0;
    int score = 0;  ///< 2√(twice the fill)
    bool late = false;
  };

  std::span<int> list(const Node& node) {
    return {pool_.data() + node.start, static_cast<std::size_t>(node.length)};
  }

  void eliminate(int pivot) {
    queue_.remove(pivot);
    retire(pivot);
    form_clique(pivot);
    Node& clique = nodes_[pivot];
    for (const int v : list(clique)) {
      for (const int e : list(nodes_[v]).first(nodes_[v].cliques)) {
        Node& other = nodes_[e];
        other.outside = (other.seen == pivot ? other.outside : other.degree) + nodes_[v].weight;
        other.seen = pivot;
      }
    }
    for (const int v : list(clique)) update(v, pivot);
    for (const int v : list(clique)) merge_equals(v);
    int kept = 0;
    for (const int v : list(clique)) {
      Node& node = nodes_[v];
      if (node.weight == 0) continue;
      node.weight = -node.weight;
      pool_[clique.start + kept++] = v;
      // Neighbours inside the newest clique are already joined to each other.
      const double joined = clique.degree - node.weight;
      node.degree = std::min(node.degree + clique.degree, left_) - node.weight;
      const double d = node.degree;
      const double fill = std::max(0.0, d * (d - 1) - joined * (joined - 1));
      node.score = static_cast<int>(2 * std::sqrt(fill));
      if (node.late == late_) queue_.push(v, node.score);
    }
    clique.length = kept;
  }

  void retire(int v) {
    for (int member = v; member >= 0; member = nodes_[member].next) order_.push_back(member);
    left_ -= std::abs(nodes_[v].weight);
    nodes_[v].weight = 0;
  }

  /// The pivot's list becomes the union of its neighbours and its cliques, which it absorbs.
  void form_clique(int pivot) {
    Node& clique = nodes_[pivot];
    const auto start = static_cast<int>(pool_.size());
    clique.degree = 0;
    const auto take = [&](int first, int end) {
      for (int p = first; p < end; ++p) {
        const int v = pool_[p];
        if (nodes_[v].weight <= 0) continue;
        clique.degree += nodes_[v].weight;
        nodes_[v].weight *= -1;
        queue_.remove(v);
        pool_.push_back(v);
      }
    };
    for (int k = 0; k < clique.cliques; ++k) {
      Node& old = nodes_[pool_[clique.start + k]];
      if (old.degree >= 0) take(old.start, old.start + old.length);
      old.degree = -1;
    }
    take(clique.start + clique.cliques, clique.start + clique.length);
    clique.start = start;
    clique.length = static_cast<int>(pool_.size()) - start;
  }

  /// Prunes the list of a member of the new clique, and bounds its degree outside that clique.
  void update(int v, int pivot) {
    Node& node = nodes_[v];
    int* const items = pool_.data() + node.start;
    int length = 0;
    std::int64_t degree = 0;
    unsigned hash = 0;
    for (int k = 0; k < node.cliques; ++k) {
      Node& other = nodes_[items[k]];
      if (other.outside <= 0) other.degree = -1;
      if (other.degree < 0) continue;
      degree += other.outside;
      hash += items[length++] = items[k];
    }
    const int cliques = length;
    for (int k = node.cliques; k < node.length; ++k) {
      const int weight = nodes_[items[k]].weight;
      items[length] = items[k];
      degree += std::max(weight, 0);
      hash += weight > 0 ? items[k] : 0;
      length += weight > 0;
    }
    if (length == 0 && node.late == late_) {
      nodes_[pivot].degree += node.weight;
      return retire(v);
    }
    // The pivot, or a clique that it absorbed, has left the list, so there is room.
    items[length] = items[cliques];
    items[cliques] = pivot;
    node.cliques = cliques + 1;
    node.length = length + 1;
    node.degree = static_cast<int>(std::min<std::int64_t>(node.degree, degree));
    node.hash = hash % static_cast<unsigned>(chains_.size());
    node.rival = std::exchange(chains_[node.hash], v);
  }

  void merge_equals(int member) {
    if (nodes_[member].weight == 0) return;
    for (int v = std::exchange(chains_[nodes_[member].hash], -1); v >= 0; v = nodes_[v].rival) {
      Node& node = nodes_[v];
      if (node.weight == 0 || node.rival < 0) continue;
      ++mark_;
      for (const int item : list(node)) nodes_[item].mark = mark_;
      for (int u = node.rival; u >= 0; u = nodes_[u].rival) {
        Node& twin = nodes_[u];
        if (twin.weight == 0 || twin.length != node.length || twin.late != node.late) continue;
        const auto items = list(twin);
        if (!std::all_of(items.begin(), items.end(),
                         [&](int item) { return nodes_[item].mark == mark_; }))
          continue;
        node.weight += std::exchange(twin.weight, 0);
        nodes_[std::exchange(node.last, twin.last)].next = u;
      }
    }
  }

  std::vector<Node> nodes_;
  BucketQueue queue_;
  Ints chains_;  ///< the first node with each hash
  Ints pool_;
  Ints order_;
  int left_ = 0;
  int mark_ = 0;
  bool late_ = false;
};

}  // namespace hestenes::detail
