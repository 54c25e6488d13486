#pragma once

#include <cmath>
#include <vector>

#include "hestenes/sets/concepts.hpp"

namespace hestenes {

/// A convex function with a cheap proximal map. `prox(x, step)` replaces x by the minimiser of
/// f(u) + ‖u − x‖²/(2·step), and `value(x)` returns f(x). Neither allocates. A function of one
/// particular size also has `dimension()`.
template <class F, class Scalar>
concept Proximal = Real<Scalar> && requires(F& function, View<Scalar> x, Scalar step) {
  function.prox(x, step);
  { function.value(x) } -> std::convertible_to<Scalar>;
};

/// A set counts as the function that is 0 on it and infinite elsewhere.
template <class F, class Scalar>
concept ProximalOrSet = Proximal<F, Scalar> || Set<F, Scalar>;

template <Real Scalar, ProximalOrSet<Scalar> F>
void apply_prox(F& function, View<Scalar> x, Scalar step) {
  if constexpr (Proximal<F, Scalar>) {
    function.prox(x, step);
  } else {
    function.project(x);
  }
}

/// For a point that `apply_prox` gave.
template <Real Scalar, ProximalOrSet<Scalar> F>
Scalar proximal_value([[maybe_unused]] F& function, [[maybe_unused]] View<Scalar> x) {
  if constexpr (Proximal<F, Scalar>) {
    return static_cast<Scalar>(function.value(x));
  } else {
    return 0;
  }
}

namespace detail {

/// Moves every entry towards 0 by `amount`, and no further.
template <Dense Point>
void soft_threshold(Point& x, EntryOf<Point> amount) {
  x -= x.cwiseMax(-amount).cwiseMin(amount);
}

}  // namespace detail

/// weight·‖x‖₁, or Σ weightᵢ|xᵢ|.
class L1Norm {
 public:
  explicit L1Norm(double weight = 1) : weight_(weight) {
    require_nonnegative("L1Norm weight", weight);
  }

  template <Dense Weights>
  explicit L1Norm(const Weights& weights) : weight_(1), weights_(weights.template cast<double>()) {
    require(weights_.size() > 0, "L1Norm weights must not be empty");
    for (const double weight : weights_) require_nonnegative("L1Norm weight", weight);
  }

  template <Dense Point>
  void prox(Point&& x, detail::EntryOf<Point> step) const {
    using Scalar = detail::EntryOf<Point>;
    if (weights_.size() == 0) return detail::soft_threshold(x, step * static_cast<Scalar>(weight_));
    require_dimension("L1Norm weights", *this, x.size());
    const auto amounts = step * weights_.cast<Scalar>();
    x -= x.cwiseMax(-amounts).cwiseMin(amounts);
  }

  template <Dense Point>
  [[nodiscard]] double value(const Point& x) const {
    if (weights_.size() == 0) return weight_ * x.cwiseAbs().sum();
    require_dimension("L1Norm weights", *this, x.size());
    return weights_.dot(x.cwiseAbs().template cast<double>());
  }

  [[nodiscard]] Index dimension() const { return weights_.size() > 0 ? weights_.size() : dynamic; }

 private:
  double weight_;
  Vector<double> weights_;
};

/// l1·‖x‖₁ + l2·‖x‖²/2.
class ElasticNet {
 public:
  ElasticNet(double l1, double l2) : l1_(l1), l2_(l2) {
    require_nonnegative("ElasticNet l1", l1);
    require_nonnegative("ElasticNet l2", l2);
  }

  template <Dense Point>
  void prox(Point&& x, detail::EntryOf<Point> step) const {
    using Scalar = detail::EntryOf<Point>;
    detail::soft_threshold(x, static_cast<Scalar>(step * l1_));
    x /= static_cast<Scalar>(1 + step * l2_);
  }

  template <Dense Point>
  [[nodiscard]] double value(const Point& x) const {
    return l1_ * x.cwiseAbs().sum() + l2_ * x.squaredNorm() / 2;
  }

 private:
  double l1_;
  double l2_;
};

/// weight·Σ ‖group‖₂, over consecutive groups of one size or of the listed sizes.
class GroupNorm {
 public:
  GroupNorm(double weight, Index size) : GroupNorm(weight, std::vector<Index>{size}) {
    dimension_ = dynamic;
  }

  GroupNorm(double weight, std::vector<Index> sizes) : weight_(weight), sizes_(std::move(sizes)) {
    require_nonnegative("GroupNorm weight", weight);
    require(!sizes_.empty(), "GroupNorm sizes must not be empty");
    for (const Index size : sizes_) {
      require(size >= 1, "a GroupNorm size must be at least 1, but is ", size);
      dimension_ += size;
    }
  }

  template <Dense Point>
  void prox(Point&& x, detail::EntryOf<Point> step) const {
    using Scalar = detail::EntryOf<Point>;
    const auto amount = static_cast<Scalar>(step * weight_);
    for_each_group(x, [&](auto group, Scalar norm) {
      group *= norm <= amount ? Scalar(0) : 1 - amount / norm;
    });
  }

  template <Dense Point>
  [[nodiscard]] double value(const Point& x) const {
    double sum = 0;
    for_each_group(x, [&](auto /*group*/, double norm) { sum += norm; });
    return weight_ * sum;
  }

  [[nodiscard]] Index dimension() const { return dimension_; }

 private:
  template <class Point, class Visitor>
  void for_each_group(Point& x, Visitor visit) const {
    require_dimension("GroupNorm sizes", *this, x.size());
    require(dimension_ != dynamic || x.size() % sizes_[0] == 0, "GroupNorm cannot cut ", x.size(),
            " entries into groups of ", sizes_[0]);
    std::size_t next = 0;
    for (Index first = 0; first < x.size();) {
      auto group = x.segment(first, sizes_[next]);
      const auto square = group.squaredNorm();
      visit(group, std::isnormal(square) ? std::sqrt(square) : group.hypotNorm());
      first += group.size();
      if (dimension_ != dynamic) ++next;
    }
  }

  double weight_;
  std::vector<Index> sizes_;
  Index dimension_ = 0;
};

/// weight·Σ max(0, 1 − xᵢ), the loss of a support vector machine on its margins.
class Hinge {
 public:
  explicit Hinge(double weight = 1) : weight_(weight) {
    require_nonnegative("Hinge weight", weight);
  }

  template <Dense Point>
  void prox(Point&& x, detail::EntryOf<Point> step) const {
    using Scalar = detail::EntryOf<Point>;
    x = x.array().max((x.array() + static_cast<Scalar>(step * weight_)).min(Scalar(1))).matrix();
  }

  template <Dense Point>
  [[nodiscard]] double value(const Point& x) const {
    return weight_ * (1 - x.array()).max(detail::EntryOf<Point>(0)).sum();
  }

 private:
  double weight_;
};

/// weight·Σ h(xᵢ), where h(t) is t²/2 up to |t| = threshold, and goes on along its tangent.
class Huber {
 public:
  explicit Huber(double threshold = 1, double weight = 1) : threshold_(threshold), weight_(weight) {
    require_positive("Huber threshold", threshold);
    require_nonnegative("Huber weight", weight);
  }

  template <Dense Point>
  void prox(Point&& x, detail::EntryOf<Point> step) const {
    using Scalar = detail::EntryOf<Point>;
    const auto shrink = static_cast<Scalar>(1 / (1 + step * weight_));
    const auto most = static_cast<Scalar>(step * weight_ * threshold_);
    x = (shrink * x.array()).max(x.array() - most).min(x.array() + most).matrix();
  }

  template <Dense Point>
  [[nodiscard]] double value(const Point& x) const {
    const auto near = x.array().abs().min(static_cast<detail::EntryOf<Point>>(threshold_));
    return weight_ * (near * (x.array().abs() - near / 2)).sum();
  }

 private:
  double threshold_;
  double weight_;
};

/// weight·‖x − target‖²/2.
template <Real S>
class SquaredDistance {
 public:
  using Scalar = S;

  template <Dense Target>
  explicit SquaredDistance(const Target& target, double weight = 1)
      : target_(target), weight_(static_cast<Scalar>(weight)) {
    require_finite("SquaredDistance target", target_);
    require_nonnegative("SquaredDistance weight", weight);
  }

  void prox(View<Scalar> x, Scalar step) const {
    require_dimension("SquaredDistance target", *this, x.size());
    x = target_ + (x - target_) / (1 + step * weight_);
  }

  [[nodiscard]] Scalar value(const ConstView<Scalar>& x) const {
    require_dimension("SquaredDistance target", *this, x.size());
    return weight_ * (x - target_).squaredNorm() / 2;
  }

  [[nodiscard]] Index dimension() const { return target_.size(); }
  [[nodiscard]] const Vector<Scalar>& target() const { return target_; }
  [[nodiscard]] Scalar weight() const { return weight_; }

 private:
  Vector<Scalar> target_;
  Scalar weight_;
};

template <Dense Target>
SquaredDistance(Target, double = 1) -> SquaredDistance<typename Target::Scalar>;

}  // namespace hestenes
