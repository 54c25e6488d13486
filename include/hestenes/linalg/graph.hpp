#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace hestenes::detail {

using Ints = std::vector<int>;
using Flags = std::vector<unsigned char>;

/// 0, 1, …, size − 1.
inline Ints identity_order(int size) {
  Ints order(size);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

inline Ints inverse_order(const Ints& order) {
  Ints place(order.size());
  for (int k = 0; k < static_cast<int>(order.size()); ++k) place[order[k]] = k;
  return place;
}

/// Lists of integers, end to end: the neighbours of each node of a graph, say.
struct Lists {
  Ints starts;
  Ints items;

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] int length(int list) const { return starts[list + 1] - starts[list]; }
  [[nodiscard]] std::span<const int> operator[](int list) const {
    return {items.data() + starts[list], items.data() + starts[list + 1]};
  }
};

/// Runs `produce(add)` twice, to count and then to store each `add(list, item)`, in order.
template <class Producer>
Lists collect_lists(int size, Producer produce) {
  Lists lists{Ints(size + 2), {}};
  int* next = lists.starts.data() + 1;
  produce([next](int list, int /*item*/) { ++next[list + 1]; });
  std::partial_sum(next, next + size + 1, next);
  lists.items.resize(next[size]);
  produce([next, items = lists.items.data()](int list, int item) { items[next[list]++] = item; });
  lists.starts.pop_back();
  return lists;
}

/// The graph of a symmetric matrix, from the compressed columns of its lower triangle.
inline Lists symmetric_graph(int size, const int* starts, const int* rows) {
  return collect_lists(size, [=](auto add) {
    for (int j = 0; j < size; ++j) {
      for (int p = starts[j]; p < starts[j + 1]; ++p) {
        if (rows[p] <= j) continue;
        add(j, rows[p]);
        add(rows[p], j);
      }
    }
  });
}

}  // namespace hestenes::detail
