#pragma once

#include <span>
#include <vector>

#include "hestenes/methods/admm/blocks/block.hpp"
#include "hestenes/methods/admm/exchange.hpp"

namespace hestenes {

namespace detail {

/// Terms of one type and size that are solved side by side, and one term that joins them.
template <class F, class G>
class Sharded {
 public:
  using Scalar = typename FirstScalar<F, G>::type;
  static_assert(Term<F, Scalar> && Term<G, Scalar>,
                "a shard or joint term needs prox(x, step) and value(x), or project(x), or must be "
                "a Quadratic, a LeastSquares or a smooth problem, all of one scalar type");

  Sharded(std::vector<F> shards, G joint) : shards_(std::move(shards)), joint_(std::move(joint)) {
    require(!shards_.empty(), "at least 1 shard is needed");
    size_ = term_size(joint_);
    for (const F& shard : shards_) size_ = size_ != dynamic ? size_ : term_size(shard);
    require(size_ != dynamic, "neither the shards nor the joint term has a size");
    require_sizes();
  }

  [[nodiscard]] std::span<F> shards() { return shards_; }
  [[nodiscard]] std::span<const F> shards() const { return shards_; }
  [[nodiscard]] G& joint() { return joint_; }
  [[nodiscard]] const G& joint() const { return joint_; }
  /// Of each term's argument.
  [[nodiscard]] Index size() const { return size_; }

  void require_sizes() const {
    for (const F& shard : shards_) require_term_size("a shard's argument", shard, size_);
    require_term_size("the joint term's argument", joint_, size_);
  }

 private:
  std::vector<F> shards_;
  G joint_;
  Index size_ = 0;
};

}  // namespace detail

/// minimise Σ fᵢ(x) + g(x)
///
/// In the result, `multipliers` stacks each shard's yᵢ = −∇fᵢ(x), and `constraints` the move that
/// takes x into each shard's set.
template <class F, class G = Everywhere>
struct Consensus : detail::Sharded<F, G> {
  static constexpr bool shares = false;

  explicit Consensus(std::vector<F> shards, G joint = {})
      : detail::Sharded<F, G>(std::move(shards), std::move(joint)) {}
};

/// minimise Σ fᵢ(xᵢ) + g(Σ xᵢ)
///
/// In the result, `x` stacks the xᵢ, `constraints` is their sum and `multipliers` its price.
template <class F, class G>
struct Sharing : detail::Sharded<F, G> {
  static constexpr bool shares = true;

  Sharing(std::vector<F> agents, G joint)
      : detail::Sharded<F, G>(std::move(agents), std::move(joint)) {}
};

}  // namespace hestenes
