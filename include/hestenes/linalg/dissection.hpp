#pragma once

#include "hestenes/core/scramble.hpp"
#include "hestenes/linalg/separator.hpp"

// Multilevel nested dissection (Karypis and Kumar): a graph is shrunk by merging neighbours, cut
// while it is small, and the cut is refined on the way back.

namespace hestenes::detail {

/// The graph of groups of nodes. Nodes of the group −1 are left out.
inline WeightedGraph contract(const WeightedGraph& graph, const Ints& group, int groups) {
  const Lists members = collect_lists(groups, [&](auto add) {
    for (int v = 0; v < graph.size(); ++v) {
      if (group[v] >= 0) add(group[v], v);
    }
  });
  const std::size_t room = graph.neighbours.items.size() + 1;
  WeightedGraph result{{Ints(groups + 1), Ints(room)}, Ints(room), Ints(groups)};
  Ints slots(groups, -1);
  int end = 0;
  for (int g = 0; g < groups; ++g) {
    const int first = end;
    for (const int v : members[g]) {
      result.weights[g] += graph.weights[v];
      for (int p = graph.neighbours.starts[v]; p < graph.neighbours.starts[v + 1]; ++p) {
        const int other = group[graph.neighbours.items[p]];
        if (other < 0 || other == g) continue;
        const bool fresh = slots[other] < first;
        const int slot = slots[other] = fresh ? end : slots[other];
        end += fresh;
        result.neighbours.items[slot] = other;
        result.edge_weights[slot] += graph.edge_weights[p];
      }
    }
    result.neighbours.starts[g + 1] = end;
  }
  result.neighbours.items.resize(end);
  return result;
}

/// Each node in turn, if still alone, joins the neighbour or group that it is most tightly tied to
/// for their weight. Returns the number of groups.
inline int find_groups(const WeightedGraph& graph, int heaviest, Ints& group) {
  group.assign(graph.size(), -1);
  Ints weights;
  const Lists turns = collect_lists(16, [&](auto add) {
    for (int v = 0; v < graph.size(); ++v) {
      add(std::min(15, graph.neighbours.length(v) / 2 + static_cast<int>(3 * scrambled(v))), v);
    }
  });
  for (const int v : turns.items) {
    if (group[v] >= 0) continue;
    int best = v;
    float tightest = 0;
    for (int p = graph.neighbours.starts[v]; p < graph.neighbours.starts[v + 1]; ++p) {
      const int u = graph.neighbours.items[p];
      const int weight = graph.weights[v] + (group[u] < 0 ? graph.weights[u] : weights[group[u]]);
      const float tie = static_cast<float>(graph.edge_weights[p]) / static_cast<float>(weight);
      if (weight > heaviest || tie <= tightest) continue;
      tightest = tie;
      best = u;
    }
    if (group[best] < 0) {
      group[best] = static_cast<int>(weights.size());
      weights.push_back(best != v ? graph.weights[best] : 0);
    }
    weights[group[v] = group[best]] += graph.weights[v];
  }
  return static_cast<int>(weights.size());
}

inline Separator::Sides bisect(const WeightedGraph& graph, int heaviest) {
  Ints group;
  const int groups = graph.size() > 80 ? find_groups(graph, heaviest, group) : graph.size();
  if (groups > graph.size() * 0.85) {
    const auto attempt = [&](int k) {
      Separator separator =
          Separator::grown_from(graph, static_cast<int>(scrambled(k) * graph.size()));
      separator.refine();
      return separator;
    };
    Separator best = attempt(0);
    for (int k = 1; k < 4; ++k) {
      Separator next = attempt(k);
      if (next.cost() < best.cost()) best = std::move(next);
    }
    return std::move(best).sides();
  }
  const Separator::Sides coarse = bisect(contract(graph, group, groups), heaviest);
  Separator::Sides sides(graph.size());
  for (int v = 0; v < graph.size(); ++v) sides[v] = coarse[group[v]];
  Separator separator(graph, std::move(sides));
  separator.refine();
  return std::move(separator).sides();
}

/// Marks a cut of the nodes on one side, and cuts of what that leaves, `levels` deep.
inline void dissect_side(const WeightedGraph& whole, const Ints& labels,
                         const Separator::Sides& where, int side, int levels, Flags& in_cut) {
  if (levels == 0) return;
  Ints place(whole.size(), -1);
  Ints own;
  for (int v = 0; v < whole.size(); ++v) {
    if (where[v] != side) continue;
    place[v] = static_cast<int>(own.size());
    own.push_back(labels[v]);
  }
  const auto size = static_cast<int>(own.size());
  if (size < 100) return;
  const WeightedGraph graph = contract(whole, place, size);
  const Separator::Sides sides = bisect(graph, size / 30 + 1);
  for (int v = 0; v < size; ++v) in_cut[own[v]] = sides[v] == Separator::cut;
  for (const int next : {0, 1}) dissect_side(graph, own, sides, next, levels - 1, in_cut);
}

/// Nodes that part the graph into as many as 64 pieces. Those with more than `dense` neighbours are
/// left out of account.
inline Flags dissect(const Lists& graph, int dense) {
  const WeightedGraph whole{graph, Ints(graph.items.size(), 1), Ints(graph.size(), 1)};
  Separator::Sides left_out(graph.size());
  for (int v = 0; v < graph.size(); ++v) left_out[v] = graph.length(v) > dense;
  Flags in_cut(graph.size());
  dissect_side(whole, identity_order(graph.size()), left_out, 0, 6, in_cut);
  return in_cut;
}

}  // namespace hestenes::detail
