#pragma once

#include "hestenes/inner/line_search.hpp"
#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// What every inner solver stands on: a point of the set, the last step, and the line search. A
/// solver adds its choice of direction.
template <Real Scalar>
class Descent {
 public:
  explicit Descent(Index variables)
      : at(variables), direction(at.x), step(at.x), change(at.x), search_(variables) {}

  void reset() {
    scale = 0;
    magnitude = 0;
  }

  /// Evaluates `at.x`, which lies in the set. False if the function is not finite there.
  template <class Function, class S>
  [[nodiscard]] bool begin(Function& function, const S& set) {
    if (!at.evaluate(function, set)) return false;
    magnitude = std::max(magnitude, at.magnitude());
    return true;
  }

  /// Searches along `direction`, whose full length is tried first.
  template <class Function, class S>
  bool follow_direction(Function& function, const S& set, Scalar flatness) {
    at.confine(set, direction);
    if (!(at.reduced.dot(direction) < 0)) return false;
    // A little of the gradient's normal part keeps the step on the face.
    if constexpr (!BoxLike<S>) direction -= scale / 4 * (at.gradient - at.reduced);
    return search(function, set, flatness);
  }

  /// Searches along the projected gradient, which descends unless the point is stationary.
  template <class Function, class S>
  bool follow_gradient(Function& function, const S& set, Scalar flatness) {
    const Scalar norm = max_norm(at.reduced);
    if (norm == 0) return false;
    if (scale == 0) scale = std::max(Scalar(1), max_norm(at.x)) / (10 * norm);
    direction = -scale * at.gradient;
    return search(function, set, flatness);
  }

  /// Moves to `next`, which is left with the old point.
  template <class S>
  void move_to(const S& /*set*/, Sample<Scalar>& next) {
    at.swap(next);
    step = at.x - next.x;
    if constexpr (BoxLike<S>) {
      change = (step.array() == 0).select(Scalar(0), at.gradient - next.gradient);
    } else {
      change = at.reduced - next.reduced;
    }
    magnitude = std::max(at.magnitude(), magnitude * Scalar(0.99));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(at.x, at.gradient, at.value, at.reduced, step, change, scale, magnitude);
  }

  Sample<Scalar> at;
  Vector<Scalar> direction;
  Vector<Scalar> step;    ///< the last move
  Vector<Scalar> change;  ///< of the gradient along the face, over that move
  Scalar scale = 0;       ///< a step per unit of gradient that suits the function; 0 if unknown
  Scalar magnitude = 0;   ///< of the terms of recent values

 private:
  template <class Function, class S>
  bool search(Function& function, const S& set, Scalar flatness) {
    const Scalar length = search_.search(function, set, at, direction, flatness, magnitude);
    if (length == 0) return false;
    move_to(set, search_.found());
    const Scalar fitted = step.dot(change) / change.squaredNorm();
    scale = fitted > 0 && std::isnormal(fitted) ? fitted : std::min(scale * length, Scalar(1e30));
    return true;
  }

  LineSearch<Scalar> search_;
};

/// A small value whose `prepare<Scalar>(variables)` allocates a rule with `reset()` and
/// `step(function, set, descent)`. That moves `descent` once, or returns false if it cannot.
template <class I, class Scalar = double>
concept InnerSolver =
    std::copy_constructible<I> &&
    requires(decltype(std::declval<const I&>().template prepare<Scalar>(Index{})) rule,
             Scalar (&function)(const Vector<Scalar>&, Vector<Scalar>&), Descent<Scalar>& descent) {
      rule.reset();
      { rule.step(function, Everywhere(), descent) } -> std::same_as<bool>;
    };

}  // namespace hestenes
