#pragma once

#include <algorithm>
#include <vector>

namespace hestenes::detail {

/// Nodes in buckets by a small integer score. Among equals, the latest comes out first.
class BucketQueue {
 public:
  BucketQueue(int nodes, int scores) : links_(nodes + scores), nodes_(nodes) {
    for (int k = 0; k < nodes + scores; ++k) links_[k] = {k, k};
  }

  void push(int node, int score) {
    const int head = nodes_ + score;
    links_[node] = {head, links_[head].next};
    links_[links_[head].next].previous = node;
    links_[head].next = node;
    least_ = std::min(least_, score);
    ++size_;
  }

  /// Does nothing to a node that is not in the queue.
  void remove(int node) {
    const auto [previous, next] = links_[node];
    links_[previous].next = next;
    links_[next].previous = previous;
    links_[node] = {node, node};
    size_ -= next != node;
  }

  [[nodiscard]] int top() {
    while (links_[nodes_ + least_].next >= nodes_) ++least_;
    return links_[nodes_ + least_].next;
  }

  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  struct Link {
    int previous;
    int next;
  };

  std::vector<Link> links_;  ///< rings: the nodes, then one head for each score
  int nodes_;
  int least_ = 0;
  int size_ = 0;
};

}  // namespace hestenes::detail
