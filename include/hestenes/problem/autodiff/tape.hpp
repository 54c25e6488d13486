#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "hestenes/core/require.hpp"
#include "hestenes/problem/autodiff/operators.hpp"

namespace hestenes::autodiff {

/// Reverse differentiation: the record of one evaluation, from which a gradient costs about as much
/// as that evaluation, however many variables there are. Node 0 stands for every constant, nodes 1
/// to n are the variables, and each later node has two earlier operands. Memory is kept between
/// recordings.
template <Real Scalar>
class Tape {
 public:
  /// `scale` times a node, so that linear functions of one number need no node.
  struct Link {
    int node = 0;
    Scalar scale = 0;
  };

  struct Entry {
    int variable;
    Scalar value;
  };

  explicit Tape(Index variables) : variables_(static_cast<int>(variables)), run_(variables) {
    // Reserved memory costs nothing until it is used.
    reserve(static_cast<std::size_t>(4096 + variables + std::min<Index>(32 * variables, 1 << 22)));
    grow(64 + variables);
    for (auto* list : {&left_, &right_}) list->reserve(static_cast<std::size_t>(variables));
  }

  void restart(bool with_curvature) {
    size_ = variables_ + 1;
    bends_.clear();
    with_curvature_ = with_curvature;
    branched_ = false;
  }

  Link record(Link a, Link b, Scalar by_a, Scalar by_b) {
    if (size_ == capacity_) [[unlikely]] {
      grow(Index{capacity_} + capacity_ / 4);
    }
    nodes_[size_] = {a.node, b.node, by_a * a.scale, by_b * b.scale};
    return {size_++, 1};
  }

  Link record(Link a, Link b, const Partials<Scalar>& by) {
    if (with_curvature_) {
      bends_.push_back({size_, !by.linear_in_a, !by.linear_in_b, by.aa * a.scale * a.scale,
                        by.ab * a.scale * b.scale, by.bb * b.scale * b.scale});
    }
    return record(a, b, by.a, by.b);
  }

  /// A comparison read a variable, so another point may give other nodes.
  void note_branch() { branched_ = true; }
  [[nodiscard]] bool branched() const { return branched_; }

  /// Adds `weight` times an output to the sum that the next sweep differentiates.
  void seed(Link output, Scalar weight) {
    if (weight != 0) adjoints_[output.node] += weight * output.scale;
  }

  /// Calls visit(variable, value) for every entry of the seeded sum's gradient.
  template <class Visitor>
  void sweep(Visitor visit) {
    for (int k = size_ - 1; k > variables_; --k) pull(k, std::exchange(adjoints_[k], 0));
    for (int j = 0; j < variables_; ++j) visit(j, std::exchange(adjoints_[j + 1], 0));
  }

  void add_gradient(Scalar* gradient) {
    sweep([gradient](int j, Scalar slope) { gradient[j] += slope; });
  }

  /// The gradient of one output, in time proportional to the nodes that it depends on. It lists, in
  /// no order, every variable that the recording links to the output, even with the slope 0.
  const std::vector<Entry>& gradient(Link output) {
    collect(output, left_);
    return left_;
  }

  /// Calls add(row, column, value), with row ≥ column and maybe more than once, for the Hessian of
  /// the seeded sum: Σ adjoint·(∇a ∇b)·curvature·(∇a ∇b)ᵀ over the nonlinear nodes. `all` visits
  /// the nodes with the adjoint 0 too, which gives the pattern.
  template <class Add>
  void add_hessian(Add add, bool all = false) {
    auto next = bends_.rbegin();
    for (int k = size_ - 1; k > variables_; --k) {
      const Scalar adjoint = std::exchange(adjoints_[k], 0);
      pull(k, adjoint);
      if (next != bends_.rend() && next->node == k) (next++)->adjoint = adjoint;
    }
    std::fill_n(adjoints_.begin(), variables_ + 1, Scalar(0));
    for (const Bend& bend : bends_) {
      if (bend.adjoint != 0 || all) add_bend(bend, add);
    }
  }

  /// How often `add_hessian` calls `add` for the pattern. Counting stops past `limit`.
  Index hessian_work(Index limit) {
    Index work = 0;
    for (auto bend = bends_.begin(); bend != bends_.end() && work <= limit; ++bend) {
      const Node& node = nodes_[bend->node];
      const Index a = std::ssize(gradient({node.a, 1}));
      const Index b = node.a == node.b ? 0 : std::ssize(gradient({node.b, 1}));
      work += a * b + (bend->has_aa || node.a == node.b ? a * (a + 1) / 2 : 0) +
              (bend->has_bb ? b * (b + 1) / 2 : 0);
    }
    return work;
  }

 private:
  struct Node {
    int a, b;
    Scalar by_a, by_b;
  };

  /// The second derivatives of a node.
  struct Bend {
    int node;
    bool has_aa, has_bb;
    Scalar aa, ab, bb;
    Scalar adjoint = 0;
  };

  /// 0·∞ counts as 0: a steep function of something that does not change does not change.
  static Scalar times(Scalar a, Scalar b) { return a == 0 || b == 0 ? 0 : a * b; }

  void pull(int k, Scalar adjoint) {
    if (adjoint == 0) return;
    const Node& node = nodes_[k];
    if (node.by_a != 0) adjoints_[node.a] += adjoint * node.by_a;
    if (node.by_b != 0) adjoints_[node.b] += adjoint * node.by_b;
  }

  /// A sweep over the nodes below `output` only, latest first.
  void collect(Link output, std::vector<Entry>& entries) {
    entries.clear();
    const auto reach = [&](int node, Scalar amount) {
      if (node == 0) return;
      adjoints_[node] += amount;
      if (std::exchange(reached_[node], 1) != 0) return;
      if (node <= variables_) return entries.push_back({node - 1, 0});
      pending_.push_back(node);
      std::push_heap(pending_.begin(), pending_.end());
    };
    const auto take = [&](int node) {
      reached_[node] = 0;
      return std::exchange(adjoints_[node], 0);
    };
    reach(output.node, output.scale);
    while (!pending_.empty()) {
      std::pop_heap(pending_.begin(), pending_.end());
      const Node& node = nodes_[pending_.back()];
      const Scalar adjoint = take(pending_.back());
      pending_.pop_back();
      reach(node.a, times(adjoint, node.by_a));
      reach(node.b, times(adjoint, node.by_b));
    }
    for (Entry& entry : entries) entry.value = take(entry.variable + 1);
  }

  template <class Add>
  void add_bend(const Bend& bend, Add& add) {
    const auto put = [&](int i, int j, Scalar value) {
      add(std::max(i, j), std::min(i, j), std::isinf(value) ? 0 : value);
    };
    const auto square = [&](const std::vector<Entry>& side, Scalar curvature) {
      if (add_full_square(side, bend.adjoint * curvature, add)) return;
      for (auto i = side.begin(); i != side.end(); ++i) {
        const Scalar factor = times(times(bend.adjoint, curvature), i->value);
        for (auto j = side.begin(); j <= i; ++j) {
          put(i->variable, j->variable, times(factor, j->value));
        }
      }
    };
    const Node& node = nodes_[bend.node];
    collect({node.a, 1}, left_);
    if (node.a == node.b) return square(left_, bend.aa + 2 * bend.ab + bend.bb);
    collect({node.b, 1}, right_);
    if (bend.has_aa) square(left_, bend.aa);
    if (bend.has_bb) square(right_, bend.bb);
    for (const Entry& i : left_) {
      const Scalar factor = times(times(bend.adjoint, bend.ab), i.value);
      for (const Entry& j : right_) {
        put(i.variable, j.variable, times(factor, j.value) * (i.variable == j.variable ? 2 : 1));
      }
    }
  }

  /// Adds factor·v·vᵀ by whole columns, if v is a long run of variables and `add` takes runs.
  template <class Add>
  bool add_full_square(const std::vector<Entry>& side, Scalar factor, Add& add) {
    if constexpr (requires { add.add_run(0, 0, run_); }) {
      const Index size = std::ssize(side);
      if (size < 16) return false;
      int first = variables_;
      for (const Entry& entry : side) first = std::min(first, entry.variable);
      for (const Entry& entry : side) {
        if (entry.variable - first >= size) return false;
        run_[entry.variable - first] = entry.value;
      }
      if (!std::isfinite(factor * run_.head(size).squaredNorm())) return false;
      for (Index j = 0; j < size; ++j) {
        add.add_run(first + j, first + j, factor * run_[j] * run_.segment(j, size - j));
      }
      return true;
    }
    return false;
  }

  [[gnu::noinline]] void grow(Index capacity) {
    require(capacity <= std::numeric_limits<int>::max(),
            "a function has over 10^9 operations, which is too many to differentiate");
    capacity_ = static_cast<int>(capacity);
    const auto size = static_cast<std::size_t>(capacity);
    if (size > nodes_.capacity()) reserve(2 * size);
    nodes_.resize(size);
    adjoints_.resize(size);
    reached_.resize(size);
  }

  void reserve(std::size_t size) {
    nodes_.reserve(size);
    adjoints_.reserve(size);
    reached_.reserve(size);
    pending_.reserve(size);
    bends_.reserve(size);
  }

  int variables_;
  Vector<Scalar> run_;
  int size_ = 0;
  int capacity_ = 0;
  bool with_curvature_ = false;
  bool branched_ = false;
  std::vector<Node> nodes_;
  std::vector<Bend> bends_;
  std::vector<Scalar> adjoints_;  ///< zero between sweeps
  std::vector<short> reached_;
  std::vector<int> pending_;
  std::vector<Entry> left_;
  std::vector<Entry> right_;
};

}  // namespace hestenes::autodiff
