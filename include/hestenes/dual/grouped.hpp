#pragma once

#include <tuple>

#include "hestenes/core/require.hpp"
#include "hestenes/dual/adaptor.hpp"

namespace hestenes {

/// A run of consecutive rows and their updater.
template <class U>
struct Group : detail::Adaptor<U> {
  Group(Index size, U updater) : detail::Adaptor<U>(std::move(updater)), rows(size) {
    require(size >= 0, "a Group's rows must be at least 0, but is ", size);
  }

  Index rows;
};

/// A different updater, with its own schedules, for each group of rows in the order of declaration.
/// An updater sees rows counted from the start of its group. Observers see the first group's gain.
template <class... Updaters>
  requires(sizeof...(Updaters) > 0)
class Grouped {
 public:
  template <Real Scalar>
  struct Memory {
    std::tuple<MemoryOf<Updaters, Scalar>...> parts;

    template <class Archive>
    void serialize(Archive& archive) {
      std::apply([&](auto&... part) { archive(part...); }, parts);
    }
  };

  explicit Grouped(Group<Updaters>... groups) : groups_(std::move(groups)...) {}

  template <std::size_t Position = 0, Real Scalar>
  Scalar update(Scalar& multiplier, Memory<Scalar>& memory, Reading<Scalar> reading) const {
    const auto& group = std::get<Position>(groups_);
    if constexpr (Position + 1 < sizeof...(Updaters)) {
      if (reading.row >= group.rows) {
        reading.row -= group.rows;
        return update<Position + 1>(multiplier, memory, reading);
      }
    }
    return group.update(multiplier, std::get<Position>(memory.parts), reading);
  }

  template <Real Scalar>
  void observe(Reading<Scalar> reading) {
    for_each([&](auto& group) {
      if (reading.row >= 0 && reading.row < group.rows) group.observe(reading);
      reading.row -= group.rows;
    });
  }

  void advance() {
    for_each([](auto& group) { group.advance(); });
  }

  void reset() {
    for_each([](auto& group) { group.reset(); });
  }

  void require_rows(Index rows) const {
    std::apply(
        [&](const auto&... group) {
          require((group.rows + ...) == rows, "the groups cover ", (group.rows + ...),
                  " rows, but there are ", rows);
          (group.require_rows(group.rows), ...);
        },
        groups_);
  }

  [[nodiscard]] double rate() const { return std::get<0>(groups_).rate(); }
  [[nodiscard]] double gain() const { return std::get<0>(groups_).gain(); }

  [[nodiscard]] double slack() const {
    return std::apply([](const auto&... group) { return std::max({group.slack()...}); }, groups_);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    for_each([&](auto& group) { group.serialize(archive); });
  }

 private:
  template <class Visitor>
  void for_each(Visitor visit) {
    std::apply([&](auto&... group) { (visit(group), ...); }, groups_);
  }

  std::tuple<Group<Updaters>...> groups_;
};

}  // namespace hestenes
