#pragma once

#include <algorithm>
#include <vector>

#include "hestenes/core/types.hpp"

namespace hestenes::semi_infinite {

/// The highest few of many numbered samples, highest first.
template <Real Scalar>
class Shortlist {
 public:
  struct Entry {
    Scalar value;
    Index sample;
  };

  explicit Shortlist(Index most) { entries_.reserve(static_cast<std::size_t>(most) + 1); }

  /// `length` is at most what the list was made for.
  void restart(Index length) {
    entries_.clear();
    length_ = static_cast<std::size_t>(length);
  }

  void offer(Scalar value, Index sample) {
    if (entries_.size() == length_ && value <= entries_.back().value) return;
    const auto higher = [value](const Entry& entry) { return entry.value >= value; };
    entries_.insert(std::partition_point(entries_.begin(), entries_.end(), higher),
                    {value, sample});
    if (entries_.size() > length_) entries_.pop_back();
  }

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
  std::size_t length_ = 0;
};

}  // namespace hestenes::semi_infinite
