#pragma once

#include "hestenes/primal/concepts.hpp"
#include "hestenes/primal/sweep.hpp"
#include "hestenes/schedule/concepts.hpp"

namespace hestenes::detail {

/// Makes a `RunningOptimizer` of a rule that treats each entry alone. `Rule::advance()` begins a
/// step and returns `(entry, x, gradient) → new x` on lanes, which also updates the rule's memory.
template <Real Scalar, class Rule>
class Elementwise : public Rule {
 public:
  template <class... Settings>
  explicit Elementwise(Index size, const Settings&... settings)
      : Rule(checked(size), settings...), size_(size) {}

  /// Moves x. Entries of the gradient that are NaN or infinite count as 0, and give false.
  bool step(View<Scalar> x, const ConstView<Scalar>& gradient) {
    require_size("x", x.size(), size_);
    require_size("the gradient", gradient.size(), size_);
    return sweep<Scalar>(size_, [rule = Rule::advance(), point = x.data(), slope = gradient.data()](
                                    auto lanes, Index entry) {
      const auto raw = lanes.load(slope + entry);
      rule(entry, lanes.load(point + entry), raw.finite_part()).store(point + entry);
      return raw;
    });
  }

  /// Writes the new point over the gradient, so that x survives without a copy. False if that point
  /// is not finite, and then the memory needs a `reset()`.
  template <Dense Point>
  bool step_over(const Point& x, Point& gradient) {
    return sweep<Scalar>(x.size(), [rule = Rule::advance(), point = x.data(),
                                    slope = gradient.data()](auto lanes, Index entry) {
      const auto next = rule(entry, lanes.load(point + entry), lanes.load(slope + entry));
      next.store(slope + entry);
      return next;
    });
  }

  /// Writes the move over the gradient instead, and a diagonal metric to `metric` in the same pass.
  template <Dense Point>
  bool move_over(const Point& x, Point& gradient, Point& metric) {
    const auto begin = [&] {
      if constexpr (HasUniformMetric<Rule>) {
        return Rule::advance();
      } else {
        return Rule::template advance<true>(metric.data());
      }
    };
    return sweep<Scalar>(x.size(), [rule = begin(), point = x.data(), slope = gradient.data()](
                                       auto lanes, Index entry) {
      const auto here = lanes.load(point + entry);
      const auto move = rule(entry, here, lanes.load(slope + entry)) - here;
      move.store(slope + entry);
      return move;
    });
  }

 private:
  static Index checked(Index size) {
    require(size >= 0, "an optimizer's size must be at least 0, but is ", size);
    return size;
  }

  Index size_;
};

}  // namespace hestenes::detail
