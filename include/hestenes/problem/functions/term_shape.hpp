#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <utility>
#include <vector>

#include "hestenes/problem/functions/part.hpp"

namespace hestenes::detail {

/// Which of a term's variables each of its rows uses, and which pairs meet in a nonlinear
/// operation, in any term of a list. A term with one row is taken to use all that it names.
template <int Width, int Height>
class TermShape {
 public:
  /// For each variable of a term, its place among the stored entries of one row, or −1.
  using Places = std::array<std::int8_t, Width>;

  /// Adds what one recorded term uses. After a branch on a variable, that may be anything.
  template <class Tape, class Rows>
  void include(Tape& tape, const Rows& rows) {
    for (int i = 0; i < Height; ++i) {
      if (Height == 1 || tape.branched()) used_[i].set();
      for (const auto& entry : tape.gradient(rows[i].link())) used_[i].set(entry.variable);
    }
    const auto pair = [&](Index i, Index j, auto...) {
      if (!curved_[i][j]) pairs_.emplace_back(i, j);
      curved_[i].set(j);
    };
    tape.add_hessian(pair, true);
    if (tape.branched()) visit_triangle(Width, pair);
    full_ = tape.branched() || (Height == 1 && std::ssize(pairs_) == Width * (Width + 1) / 2);
  }

  /// No further term can add to it.
  [[nodiscard]] bool full() const { return full_; }
  [[nodiscard]] bool in_row(Index row, Index variable) const { return used_[row][variable]; }
  [[nodiscard]] const auto& curved_pairs() const { return pairs_; }

  /// The places for every row of every term: a row stores its distinct variables in rising order.
  [[nodiscard]] std::vector<Places> places(const std::vector<std::array<int, Width>>& terms) const {
    std::vector<Places> all;
    all.reserve(terms.size() * Height);
    for (const auto& named : terms) {
      for (const auto& used : used_) all.push_back(places_in(named, used));
    }
    return all;
  }

 private:
  static Places places_in(const std::array<int, Width>& named, const std::bitset<Width>& used) {
    Places places{};
    for (int other = 0; other < Width; ++other) {
      bool first = used[other];
      for (int j = 0; j < other; ++j) first = first && !(used[j] && named[j] == named[other]);
      for (int j = 0; j < Width && first; ++j) places[j] += named[other] < named[j] ? 1 : 0;
    }
    for (int j = 0; j < Width; ++j) {
      if (!used[j]) places[j] = -1;
    }
    return places;
  }

  std::array<std::bitset<Width>, Height> used_{};
  std::array<std::bitset<Width>, Width> curved_{};
  std::vector<std::pair<int, int>> pairs_;
  bool full_ = false;
};

}  // namespace hestenes::detail
