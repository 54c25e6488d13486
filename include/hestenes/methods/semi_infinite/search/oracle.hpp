#pragma once

#include <string_view>

#include "hestenes/core/budget.hpp"
#include "hestenes/core/reduce.hpp"

namespace hestenes::semi_infinite {

/// What a family promises about w ↦ ψ(x, w).
enum class Promise { none, concave, exact };

/// A method's only way to one family ψ(x, w), w ∈ W. It hides the function's type, so that the
/// methods are compiled once. Every call pays for one evaluation. A call that returns false has
/// found a value that is not finite or an exhausted budget.
template <Real Scalar>
class Oracle {
 public:
  using Point = Vector<Scalar>;

  Oracle(Index dimension, bool objective, bool box, Budget& budget)
      : is_objective(objective),
        on_box(box),
        lower(dimension),
        upper(dimension),
        width(dimension),
        failed_at(dimension),
        budget_(&budget) {}

  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  virtual ~Oracle() = default;

  const bool is_objective;
  const bool on_box;
  Promise promise = Promise::none;
  std::string_view name;
  Point lower;  ///< with `upper`, a box around W
  Point upper;
  Point width;               ///< the unit of length for each entry of w
  Scalar magnitude = 0;      ///< the size of ψ's terms, which sets its rounding error
  std::string_view failure;  ///< what was last not finite
  Point failed_at;

  /// Reads the family anew, since it may change between solves.
  virtual void restart() = 0;
  /// Sets the x of the calls that follow.
  virtual void move_to(const Point& x) = 0;
  virtual void project(Point& w) const = 0;

  [[nodiscard]] bool value(const Point& w, Scalar& result) {
    if (!budget_->spend()) return false;
    result = call(w);
    return admit(w, result);
  }

  [[nodiscard]] bool slope(const Point& w, Scalar& result, Point& gradient) {
    if (!budget_->spend()) return false;
    result = differentiate_w(w, gradient);
    if (budget_->exhausted() || !admit(w, result)) return false;
    if (result == floor) gradient.setZero();
    return all_finite(gradient) || fail("the gradient in w", w);
  }

  [[nodiscard]] bool gradient(const Point& w, Point& result) {
    if (!budget_->spend()) return false;
    differentiate_x(w, result);
    return !budget_->exhausted() && (all_finite(result) || fail("the gradient", w));
  }

  [[nodiscard]] bool maximize(Point& w, Scalar& result) {
    call_maximizer(w);
    if (!all_finite(w)) return fail("the maximiser", w);
    project(w);
    return value(w, result);
  }

  /// The values at `w` with its first entry at even steps across the box, projected onto W.
  [[nodiscard]] bool sweep(Point& w, View<Scalar> values) {
    if (!call_along(w, values)) return false;
    if (all_finite(values)) return true;
    for (Index i = 0; i < values.size(); ++i) {
      if (values[i] == -infinite<Scalar>) values[i] = floor;
      if (std::isfinite(values[i])) continue;
      w[0] = coordinate(0, static_cast<Scalar>(i) / static_cast<Scalar>(values.size() - 1));
      project(w);
      return fail("the value", w);
    }
    return true;
  }

  [[nodiscard]] Index dimension() const { return width.size(); }

  /// The place at this share of the box along one axis.
  [[nodiscard]] Scalar coordinate(Index axis, Scalar share) const {
    return share >= 1 ? upper[axis]
                      : std::min(upper[axis], lower[axis] + share * (upper[axis] - lower[axis]));
  }

  /// The largest entry of a move, in widths.
  template <Dense Move>
  [[nodiscard]] Scalar length(const Move& move) const {
    return max_norm(move.cwiseQuotient(width));
  }

  /// Values near this one that differ by less are equal but for rounding.
  [[nodiscard]] Scalar noise(Scalar near) const {
    return 16 * epsilon<Scalar> * (magnitude + std::abs(near));
  }

  void centre(Point& w) const {
    for (Index j = 0; j < w.size(); ++j) {
      w[j] = std::isfinite(upper[j] - lower[j]) ? coordinate(j, Scalar(0.5)) : 0;
    }
    project(w);
  }

  /// Records what was not finite, and returns false.
  bool fail(std::string_view what, const Point& w) {
    failure = what;
    failed_at = w;
    return false;
  }

  /// Stands for −∞, such as log 0, which satisfies the constraint. Sums of a few stay finite.
  static constexpr Scalar floor = std::numeric_limits<Scalar>::lowest() / 1024;

 protected:
  [[nodiscard]] Budget& budget() { return *budget_; }

 private:
  virtual Scalar call(const Point& w) = 0;
  virtual bool call_along(const Point& w, View<Scalar>& values) = 0;
  virtual Scalar differentiate_w(const Point& w, Point& gradient) = 0;
  virtual void differentiate_x(const Point& w, Point& gradient) = 0;
  virtual void call_maximizer(Point& w) = 0;

  bool admit(const Point& w, Scalar& result) {
    if (result == -infinite<Scalar>) result = floor;
    return std::isfinite(result) || fail("the value", w);
  }

  Budget* budget_;
};

}  // namespace hestenes::semi_infinite
