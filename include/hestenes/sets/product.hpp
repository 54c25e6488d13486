#pragma once

#include <tuple>
#include <utility>

#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// A set for `size` consecutive entries of x.
template <class S>
struct Block {
  Block(Index entries, S held) : size(entries), set(std::move(held)) {
    require(size >= 0, "Block size must be at least 0, but is ", size);
    require_dimension("The set of a Block", set, size);
  }

  Index size;
  S set;
};

/// One set after another: `Product(Block(3, Simplex()), Block(2, Ball(1.0)))`. It has weights,
/// extents or box bounds when all its sets do.
template <class... Sets>
class Product {
 public:
  explicit Product(Block<Sets>... blocks) : blocks_(std::move(blocks)...) {}

  template <Dense Point>
    requires(Set<Sets, detail::EntryOf<Point>> && ...)
  void project(Point&& x) const {
    require_dimension("Product", *this, x.size());
    for_each([&](const auto& block, Index first) {
      View<detail::EntryOf<Point>> part = x.segment(first, block.size);
      block.set.project(part);
    });
  }

  template <Dense Point, Dense Weights>
    requires(WeightedSet<Sets, detail::EntryOf<Point>> && ...)
  void project(Point&& x, const Weights& weights) const {
    require_dimension("Product", *this, x.size());
    require_size("weights", weights.size(), x.size());
    for_each([&](const auto& block, Index first) {
      View<detail::EntryOf<Point>> part = x.segment(first, block.size);
      block.set.project(part, weights.segment(first, block.size));
    });
  }

  [[nodiscard]] Index dimension() const {
    return for_each([](const auto& /*block*/, Index /*first*/) {});
  }

  [[nodiscard]] Interval extent(Index entry) const
    requires(HasExtent<Sets> && ...)
  {
    return ask<Interval>(entry, [](const auto& set, Index i) { return set.extent(i); });
  }

  [[nodiscard]] double lower(Index entry) const
    requires(BoxLike<Sets> && ...)
  {
    return ask<double>(entry, [](const auto& set, Index i) { return set.lower(i); });
  }

  [[nodiscard]] double upper(Index entry) const
    requires(BoxLike<Sets> && ...)
  {
    return ask<double>(entry, [](const auto& set, Index i) { return set.upper(i); });
  }

 private:
  /// Visits each block with the index of its first entry, and returns the total size.
  template <class Visit>
  Index for_each(Visit visit) const {
    Index first = 0;
    std::apply([&](const auto&... block) { ((visit(block, first), first += block.size), ...); },
               blocks_);
    return first;
  }

  /// Puts a question to the set that holds the entry.
  template <class Answer, class Question>
  Answer ask(Index entry, Question question) const {
    Answer answer{};
    const Index size = for_each([&](const auto& block, Index first) {
      if (entry >= first && entry < first + block.size) answer = question(block.set, entry - first);
    });
    require(entry < size, "Product has ", size, " entries, but entry ", entry, " is asked for");
    return answer;
  }

  std::tuple<Block<Sets>...> blocks_;
};

}  // namespace hestenes
