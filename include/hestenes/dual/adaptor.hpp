#pragma once

#include "hestenes/dual/concepts.hpp"

namespace hestenes::detail {

/// Holds an updater and gives it every optional member of `DualUpdater`. An updater that wraps
/// another derives from this and replaces what it changes.
template <class U>
class Adaptor {
 public:
  template <Real Scalar>
  using Memory = MemoryOf<U, Scalar>;

  explicit Adaptor(U inner) : inner_(std::move(inner)) {}

  template <Real Scalar>
  Scalar update(Scalar& multiplier, Memory<Scalar>& memory, const Reading<Scalar>& reading) const {
    static_assert(DualUpdater<U, Scalar>,
                  "a dual updater needs `update(multiplier, memory, reading) const`");
    return static_cast<Scalar>(inner_.update(multiplier, memory, reading));
  }

  template <Real Scalar>
  void observe([[maybe_unused]] const Reading<Scalar>& reading) {
    if constexpr (requires { inner_.observe(reading); }) inner_.observe(reading);
  }

  void advance() {
    if constexpr (has_state) inner_.advance();
  }

  void reset() {
    if constexpr (has_state) inner_.reset();
  }

  void require_rows([[maybe_unused]] Index rows) const {
    if constexpr (requires { inner_.require_rows(rows); }) inner_.require_rows(rows);
  }

  [[nodiscard]] double rate() const {
    if constexpr (requires { inner_.rate(); }) return inner_.rate();
    return 0;
  }

  [[nodiscard]] double gain() const {
    if constexpr (requires { inner_.gain(); }) return inner_.gain();
    return 0;
  }

  [[nodiscard]] double slack() const {
    if constexpr (requires { inner_.slack(); }) return inner_.slack();
    return 0;
  }

  template <class Archive>
  void serialize([[maybe_unused]] Archive& archive) {
    if constexpr (has_state) archive(inner_);
  }

 private:
  static constexpr bool has_state = requires(U& updater) { updater.advance(); };

  U inner_;
};

/// Stores `updated` as the order demands, and returns the weight.
template <Real Scalar>
Scalar store_in_order(Order order, bool first, Scalar& multiplier, Scalar updated) {
  if (order == Order::simultaneous) return std::exchange(multiplier, updated);
  if (order == Order::dual_first || !first) multiplier = updated;
  return multiplier;
}

}  // namespace hestenes::detail
