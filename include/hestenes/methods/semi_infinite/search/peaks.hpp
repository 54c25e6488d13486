#pragma once

#include <tuple>
#include <utility>
#include <vector>

#include "hestenes/methods/semi_infinite/search/oracle.hpp"

namespace hestenes::semi_infinite {

inline constexpr Index none = -1;

/// A point of W in the working set. A leader is a local maximiser, and is ascended anew at every x.
/// Any other point stays where it is, as a cut, and follows the leader that it once was.
template <Real Scalar>
struct Peak {
  Vector<Scalar> w;
  Vector<Scalar> gradient;  ///< in x
  Scalar value = 0;
  Scalar multiplier = 0;
  Scalar step = 0;  ///< the ascent's last step size, or 0 without one
  Index leader = none;
  Index ascended = none;  ///< where it went in the set of the next x
  Index held = none;      ///< its copy at the same w in that set
  bool needed = false;    ///< a multiplier rests on it, so a higher point may not take its place
};

/// One family's working set at one x.
template <Real Scalar>
class Peaks {
 public:
  /// Room for that many leaders, and as many other points.
  Peaks(Index leaders, Index dimension, Index variables)
      : slots_(static_cast<std::size_t>(2 * leaders)), most_leaders_(leaders) {
    for (Peak<Scalar>& slot : slots_) {
      slot.w.resize(dimension);
      slot.gradient.resize(variables);
    }
  }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index capacity() const { return static_cast<Index>(slots_.size()); }
  [[nodiscard]] bool full() const { return size_ == capacity(); }
  void clear() { size_ = 0; }

  Peak<Scalar>& operator[](Index i) { return slots_[static_cast<std::size_t>(i)]; }
  const Peak<Scalar>& operator[](Index i) const { return slots_[static_cast<std::size_t>(i)]; }
  auto begin() { return slots_.begin(); }
  auto end() { return slots_.begin() + size_; }
  [[nodiscard]] auto begin() const { return slots_.begin(); }
  [[nodiscard]] auto end() const { return slots_.begin() + size_; }
  [[nodiscard]] bool leads(Index i) const { return (*this)[i].leader == i; }

  /// The highest point, of a set that is not empty.
  [[nodiscard]] const Peak<Scalar>& top() const {
    return *std::max_element(begin(), end(),
                             [](const auto& a, const auto& b) { return a.value < b.value; });
  }

  Peak<Scalar>& top() { return (*this)[&std::as_const(*this).top() - slots_.data()]; }

  [[nodiscard]] Scalar highest() const { return size_ == 0 ? -infinite<Scalar> : top().value; }

  /// Adds a point that follows `leader`, or that leads. The set must not be full.
  Index append(const Peak<Scalar>& point, Index leader = none) {
    return write(size_++, point, leader);
  }

  /// Adds a leader, unless one is there already or the set is full of higher ones. Returns the
  /// position of the leader at that place, or `none`.
  Index offer(const Peak<Scalar>& point, const Oracle<Scalar>& oracle) {
    Index leaders = 0;
    Index lowest = none;
    for (Index i = 0; i < size_; ++i) {
      if (!leads(i)) continue;
      Peak<Scalar>& other = (*this)[i];
      if (oracle.length(other.w - point.w) <= same_place) {
        if (point.value > other.value + oracle.noise(other.value)) copy(point, other);
        return i;
      }
      ++leaders;
      if (lowest == none || rank(other) < rank((*this)[lowest])) lowest = i;
    }
    if (leaders < most_leaders_ && !full()) return append(point);
    const Peak<Scalar>& loser = (*this)[lowest];
    return point.value > (loser.needed ? highest() : loser.value) ? write(lowest, point) : none;
  }

  /// As `append`, but in a full set it takes the place of the least useful cut, if that has no
  /// multiplier or the point is the new top. Returns `none` otherwise.
  Index insert(const Peak<Scalar>& point, Index leader = none) {
    if (!full()) return append(point, leader);
    const auto use = [&](Index i) {
      return std::tuple(leads(i), (*this)[i].multiplier, (*this)[i].value);
    };
    Index least = 0;
    for (Index i = 1; i < size_; ++i) least = use(i) < use(least) ? i : least;
    if (point.value > highest()) return write(least, point);
    return leads(least) || (*this)[least].multiplier > 0 ? none : write(least, point, leader);
  }

  void keep_leaders() {
    Index kept = 0;
    for (Index i = 0; i < size_; ++i) {
      if (leads(i)) write(kept++, (*this)[i]);
    }
    size_ = kept;
  }

  /// In widths of W.
  static constexpr Scalar same_place =
      sizeof(Scalar) < sizeof(double) ? Scalar(1e-4) : Scalar(1e-7);

 private:
  static std::pair<bool, Scalar> rank(const Peak<Scalar>& point) {
    return {point.needed, point.value};
  }

  Index write(Index position, const Peak<Scalar>& point, Index leader = none) {
    Peak<Scalar>& slot = (*this)[position];
    copy(point, slot);
    slot.multiplier = 0;
    slot.leader = leader == none ? position : leader;
    slot.ascended = slot.held = none;
    slot.needed = false;
    return position;
  }

  static void copy(const Peak<Scalar>& from, Peak<Scalar>& to) {
    to.w = from.w;
    to.value = from.value;
    to.step = from.step;
  }

  std::vector<Peak<Scalar>> slots_;
  Index most_leaders_;
  Index size_ = 0;
};

}  // namespace hestenes::semi_infinite
