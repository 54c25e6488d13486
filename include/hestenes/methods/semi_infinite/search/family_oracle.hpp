#pragma once

#include <optional>

#include "hestenes/methods/semi_infinite/search/oracle.hpp"
#include "hestenes/problem/finite_differences.hpp"
#include "hestenes/problem/for_all.hpp"
#include "hestenes/problem/gradient.hpp"

namespace hestenes::semi_infinite {

/// The oracle of a declared `Family`. Each gradient comes from the function's own member
/// `gradient_x(x, w, out)` or `gradient_w(x, w, out)`, or else automatically if that argument is
/// generic, or else from finite differences.
template <class Finite, class Declared>
class FamilyOracle final : public Oracle<ScalarOf<Finite>> {
  using Scalar = ScalarOf<Finite>;
  using Point = Vector<Scalar>;
  using S = decltype(Declared::set);
  using Function = decltype(Declared::function);
  using X = PointOf<Finite>;
  using W = Vector<Scalar, (Declared::fixed_dimension <= detail::most_fixed_variables
                                ? Declared::fixed_dimension
                                : dynamic)>;

  static_assert(std::is_invocable_r_v<Scalar, const Function&, const X&, const W&>,
                "a family's function must be callable as f(x, w) with two vectors, return one "
                "number, and not be mutable");

  static constexpr bool exact = !std::same_as<decltype(Declared::maximizer), detail::NoMaximizer>;
  static constexpr bool given_x =
      requires(const Function& f, const X& x, const W& w, X& out) { f.gradient_x(x, w, out); };
  static constexpr bool given_w =
      requires(const Function& f, const X& x, const W& w, W& out) { f.gradient_w(x, w, out); };
  static constexpr bool generic = !detail::takes_plain_only<Function>;
  /// `[](const auto& x, const Eigen::Vector2d& w)`
  static constexpr bool plain_w = !generic || requires { &Function::template operator()<X>; };
  static constexpr bool automatic_x = !given_x && generic;
  static constexpr bool automatic_w = !given_w && !plain_w && !given_x;

 public:
  FamilyOracle(Finite& finite, const Declared& family, Budget& budget)
      : Oracle<Scalar>(family.dimension, Declared::is_objective, BoxLike<S>, budget),
        finite_(finite),
        family_(family),
        x_(X::Zero(finite.variables())),
        w_(W::Zero(family.dimension)),
        by_x_(x_),
        by_w_(w_),
        x_derivative_(automatic_x ? x_.size() : 1),
        w_derivative_(automatic_w ? w_.size() : 1),
        w_differences_(w_.size(), 1) {
    if constexpr (!given_x && !automatic_x) x_differences_.emplace(x_.size(), 1);
    if constexpr (automatic_x && !plain_w) constant_w_.resize(w_.size());
    if constexpr (automatic_w) constant_x_.resize(x_.size());
  }

  void restart() override {
    require_size("the set W", family_.dimension, w_.size());
    require_dimension("the set W", family_.set, w_.size());
    this->promise = exact ? Promise::exact : family_.is_concave ? Promise::concave : Promise::none;
    this->name = family_.name;
    this->magnitude = 0;
    this->failure = {};
    for (Index j = 0; j < w_.size(); ++j) {
      const Interval extent = extent_of(j);
      this->lower[j] = static_cast<Scalar>(extent.lower);
      this->upper[j] = static_cast<Scalar>(extent.upper);
      const Scalar span = this->upper[j] - this->lower[j];
      require(std::isfinite(span) || this->promise != Promise::none, "W is unbounded in entry ", j,
              ", so it cannot be searched: bound it, or use concave() or maximized_by()");
      this->width[j] = span > 0 && std::isfinite(span) ? span : 1;
    }
    // Only a box keeps its projection under a scaling of the entries.
    if (!this->on_box) this->width.setConstant(this->width.maxCoeff());
  }

  void move_to(const Point& x) override { x_ = x; }
  void project(Point& w) const override { family_.set.project(w); }

 private:
  /// The number type that a `Differentiator` passes for a vector of this type.
  template <class Of>
  using Active = std::conditional_t<detail::SmallPoint<Of>,
                                    autodiff::Jet<Scalar, std::max(1, int{Of::SizeAtCompileTime})>,
                                    autodiff::Taped<Scalar>>;

  Interval extent_of(Index entry) {
    if constexpr (BoxLike<S>) {
      return {family_.set.lower(entry), family_.set.upper(entry)};
    } else if constexpr (HasExtent<S>) {
      return family_.set.extent(entry);
    } else {
      // The projection of a far point along an axis is nearly the set's extreme point there.
      const auto reach = [&](Scalar far) {
        w_.setZero();
        w_[entry] = far;
        family_.set.project(w_);
        return std::abs(w_[entry]) < std::abs(far) / 100 ? w_[entry] : far * infinity;
      };
      const Scalar far = 1 / std::sqrt(epsilon<Scalar> / 100);
      return {reach(-far), reach(far)};
    }
  }

  Scalar call(const Point& w) override {
    w_ = w;
    return static_cast<Scalar>(family_.function(std::as_const(x_), std::as_const(w_)));
  }

  bool call_along(const Point& start, View<Scalar>& values) override {
    // Local copies of small vectors let the compiler hoist what does not change along the line.
    const std::conditional_t<X::SizeAtCompileTime == dynamic, const X&, X> x = x_;
    std::conditional_t<W::SizeAtCompileTime == dynamic, W&, W> w = w_;
    const Index last = values.size() - 1;
    const Scalar first = this->lower[0];
    const Scalar end = this->upper[0];
    const Scalar spacing = (end - first) / static_cast<Scalar>(last);
    Scalar* out = values.data();
    Budget& limits = this->budget();
    w = start;
    for (Index i = 0; i <= last; ++i) {
      if (!limits.spend()) return false;
      if constexpr (!BoxLike<S>) w = start;
      w[0] = i == last ? end : std::min(end, first + static_cast<Scalar>(i) * spacing);
      if constexpr (!BoxLike<S>) family_.set.project(w);
      out[i] = static_cast<Scalar>(family_.function(x, std::as_const(w)));
    }
    return true;
  }

  /// Both arguments get the same number type, so that `auto` locals can mix them.
  template <class Variables, class Plain, class Storage>
  static decltype(auto) as_constants(const Plain& plain, Storage& storage) {
    using Number = typename std::remove_cvref_t<Variables>::Scalar;
    if constexpr (Plain::SizeAtCompileTime == dynamic) {
      storage = plain.template cast<Number>();
      return std::as_const(storage);
    } else {
      return Vector<Number, Plain::SizeAtCompileTime>(plain.template cast<Number>());
    }
  }

  Scalar differentiate_w(const Point& w, Point& gradient) override {
    Scalar result = 0;
    if constexpr (given_w) {
      result = call(w);
      family_.function.gradient_w(std::as_const(x_), std::as_const(w_), by_w_);
      require_size("gradient_w", by_w_.size(), w.size());
    } else if constexpr (automatic_w) {
      w_ = w;
      const auto of_w = [&](const auto& v) {
        return family_.function(as_constants<decltype(v)>(x_, constant_x_), v);
      };
      result = w_derivative_.value_and_gradient(of_w, w_, by_w_);
    }
    gradient = by_w_;
    // An infinite slope at the edge of W, as of √w, is replaced by a steep one.
    if ((given_w || automatic_w) && (all_finite(gradient) || !std::isfinite(result))) return result;
    return difference_w(w, gradient);
  }

  Scalar difference_w(const Point& w, Point& gradient) {
    const auto at = [&](const Point& v, Scalar* out) {
      w_ = v;
      family_.set.project(w_);
      *out = paid_call(x_);
    };
    w_differences_.move_to(w, at);
    for (Index j = 0; j < w.size(); ++j) {
      const Scalar stretch = std::min(Scalar(1), this->width[j] / (1 + std::abs(w[j])));
      if constexpr (BoxLike<S>) {
        gradient[j] = w_differences_.column(j, at, family_.set, stretch)[0];
      } else {
        gradient[j] = w_differences_.column(j, at, Everywhere{}, stretch)[0];
      }
    }
    return w_differences_.values()[0];
  }

  void differentiate_x(const Point& w, Point& gradient) override {
    w_ = w;
    if constexpr (given_x) {
      family_.function.gradient_x(std::as_const(x_), std::as_const(w_), by_x_);
      require_size("gradient_x", by_x_.size(), x_.size());
    } else if constexpr (automatic_x) {
      const auto of_x = [&](const auto& v) {
        if constexpr (plain_w) {
          return family_.function(v, std::as_const(w_));
        } else {
          return family_.function(v, as_constants<decltype(v)>(w_, constant_w_));
        }
      };
      x_derivative_.value_and_gradient(of_x, x_, by_x_);
    } else {
      static_assert(BoxLike<SetOf<Finite>>,
                    "finite differences can keep x inside a box only: make the family's function "
                    "generic in x, or give it a member gradient_x");
      const auto at = [&](const X& v, Scalar* out) { *out = paid_call(v); };
      x_differences_->move_to(x_, at);
      for (Index j = 0; j < x_.size(); ++j) {
        by_x_[j] = x_differences_->column(j, at, set_of(finite_))[0];
      }
    }
    gradient = by_x_;
  }

  Scalar paid_call(const X& x) {
    return this->budget().spend() ? static_cast<Scalar>(family_.function(x, std::as_const(w_))) : 0;
  }

  void call_maximizer([[maybe_unused]] Point& w) override {
    if constexpr (exact) {
      w_ = w;
      static_assert(std::is_void_v<decltype(family_.maximizer(std::as_const(x_), w_))>,
                    "maximized_by takes a function (x, w) that writes to w and returns nothing");
      family_.maximizer(std::as_const(x_), w_);
      require_size("the maximiser", w_.size(), w.size());
      w = w_;
    }
  }

  Finite& finite_;
  const Declared& family_;
  X x_;
  W w_;
  X by_x_;
  W by_w_;
  Differentiator<X> x_derivative_;
  Differentiator<W> w_derivative_;
  Vector<Active<W>> constant_x_;
  Vector<Active<X>> constant_w_;
  std::optional<FiniteDifferences<X>> x_differences_;
  FiniteDifferences<Point> w_differences_;
};

}  // namespace hestenes::semi_infinite
