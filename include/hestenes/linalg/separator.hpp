#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "hestenes/linalg/graph.hpp"

namespace hestenes::detail {

struct WeightedGraph {
  Lists neighbours;
  Ints edge_weights;
  Ints weights;

  [[nodiscard]] int size() const { return neighbours.size(); }
};

/// A graph's nodes as two sides with no edge between them, and the cut that parts them.
class Separator {
 public:
  using Sides = Flags;
  static constexpr unsigned char cut = 2;

  Separator(const WeightedGraph& graph, Sides sides)
      : graph_(&graph), sides_(std::move(sides)), gains_(graph.size()) {
    for (int v = 0; v < graph.size(); ++v) totals_[sides_[v]] += graph.weights[v];
  }

  /// Grows side 0 breadth first from a node to nearly half of the graph.
  static Separator grown_from(const WeightedGraph& graph, int root) {
    Separator result(graph, Sides(graph.size(), 1));
    Ints queue;
    for (std::size_t next = 0; result.totals_[0] + result.totals_[cut] / 2 < result.totals_[1];
         ++next) {
      if (next == queue.size()) {
        while (result.sides_[root] != 1) root = (root + 1) % graph.size();
        queue.push_back(root);
      }
      result.place(queue[next], 0);
      for (const int u : graph.neighbours[queue[next]]) {
        if (result.sides_[u] != 1) continue;
        result.place(u, cut);
        queue.push_back(u);
      }
    }
    return result;
  }

  /// Pushes the cut towards one side and then the other, while that helps.
  void refine() {
    unsigned char side = totals_[0] < totals_[1] ? 0 : 1;
    for (int pass = 0, failures = 0; pass < 4 && failures < 2; ++pass, side ^= 1) {
      failures = widen(side) ? 0 : failures + 1;
    }
  }

  /// The cut's weight, raised for unequal sides, and steeply beyond three to one.
  [[nodiscard]] double cost() const {
    const double skew =
        static_cast<double>(totals_[0] - totals_[1]) / (totals_[0] + totals_[1] + 1);
    return (totals_[cut] + 1) / (1 - skew * skew) +
           std::max(0.0, std::abs(skew) - 0.5) * (totals_[0] + totals_[1]);
  }

  [[nodiscard]] Sides sides() && { return std::move(sides_); }

 private:
  void place(int v, unsigned char side) {
    totals_[std::exchange(sides_[v], side)] -= graph_->weights[v];
    totals_[side] += graph_->weights[v];
  }

  void offer(int v) {
    heap_.emplace_back(gains_[v], v);
    std::push_heap(heap_.begin(), heap_.end());
  }

  /// One pass in the manner of Fiduccia and Mattheyses. A node of the cut joins the side, and its
  /// neighbours on the other side join the cut. Moves may lose for a while; the best state is kept.
  bool widen(unsigned char side) {
    const WeightedGraph& graph = *graph_;
    const unsigned char other = side ^ 1;
    heap_.clear();
    moves_.clear();
    for (int v = 0; v < graph.size(); ++v) {
      if (sides_[v] != cut) continue;
      gains_[v] = graph.weights[v];
      for (const int u : graph.neighbours[v])
        gains_[v] -= sides_[u] == other ? graph.weights[u] : 0;
      offer(v);
    }
    const int patience = std::clamp(static_cast<int>(heap_.size() / 2), 8, 300);
    double best = cost();
    std::size_t kept = 0;
    for (int losses = 0; !heap_.empty() && losses < patience;) {
      std::pop_heap(heap_.begin(), heap_.end());
      const auto [gain, v] = heap_.back();
      heap_.pop_back();
      if (sides_[v] != cut || gain != gains_[v]) continue;
      moves_.emplace_back(v, cut);
      place(v, side);
      for (const int u : graph.neighbours[v]) {
        if (sides_[u] != other) continue;
        moves_.emplace_back(u, other);
        place(u, cut);
        gains_[u] = graph.weights[u];
        for (const int w : graph.neighbours[u]) {
          if (sides_[w] == other) gains_[u] -= graph.weights[w];
          if (sides_[w] != cut) continue;
          gains_[w] += graph.weights[u];
          offer(w);
        }
        offer(u);
      }
      ++losses;
      if (cost() < best) {
        best = cost();
        kept = moves_.size();
        losses = 0;
      }
    }
    for (; moves_.size() > kept; moves_.pop_back())
      place(moves_.back().first, moves_.back().second);
    return kept > 0;
  }

  const WeightedGraph* graph_;
  Sides sides_;
  std::array<int, 3> totals_{};
  Ints gains_;  ///< what the cut loses in weight if the node leaves it
  std::vector<std::pair<int, int>> heap_;
  std::vector<std::pair<int, unsigned char>> moves_;  ///< each node with its former place
};

}  // namespace hestenes::detail
