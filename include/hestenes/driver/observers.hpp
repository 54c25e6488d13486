#pragma once

#include "hestenes/driver/concepts.hpp"

namespace hestenes::detail {

template <class O, class Scalar>
constexpr bool is_observer() {
  static_assert(Observer<O, Scalar>,
                "an observer takes `const Progress<Scalar>&`, and returns nothing or a `Control`");
  return true;
}

/// `Observer`, with a compiler error that says what is missing.
template <class O, class Scalar>
concept StatedObserver = is_observer<O, Scalar>();

/// Calls every observer, in order. True if any of them asks to stop.
template <class Steps, Real Scalar, class... Observers>
bool tell_observers([[maybe_unused]] Steps& stepper, const Progress<Scalar>& now,
                    Observers&... observers) {
  bool stop = false;
  const auto tell = [&](auto& observer) {
    if constexpr (std::is_void_v<decltype(observer(now))>) {
      observer(now);
    } else if (observer(now) == Control::stop) {
      stop = true;
    }
  };
  if constexpr (requires { stepper.abandon(""); }) {
    try {
      (tell(observers), ...);
    } catch (const std::exception& error) {
      stepper.abandon(error.what());
      throw;
    } catch (...) {
      stepper.abandon("unknown exception");
      throw;
    }
  } else {
    (tell(observers), ...);
  }
  return stop;
}

}  // namespace hestenes::detail
