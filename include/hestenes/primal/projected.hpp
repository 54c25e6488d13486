#pragma once

#include "hestenes/core/reduce.hpp"
#include "hestenes/primal/concepts.hpp"
#include "hestenes/sets/concepts.hpp"

namespace hestenes {

namespace detail {

/// Keeps an optimizer's steps in a set so that exactly the stationary points stay fixed. The plain
/// projection does that on a box, or after a move along the gradient. A scaled move, as Adam's, is
/// projected in its own metric if the set can do so. Otherwise the optimizer is fed the gradient
/// mapping G = (x − Π(x − sd))/s: as −G points into the set, no positive scaling of it is normal to
/// the set unless G = 0.
template <Real Scalar, class Running, class S>
class Projector {
 public:
  static constexpr bool plain = BoxLike<S> || HasUniformMetric<Running>;
  static constexpr bool weighted =
      !plain && HasDiagonalMetric<Running, Scalar> && WeightedSet<S, Scalar>;
  static constexpr bool mapped = !plain && !weighted;

  explicit Projector(Index variables) : scratch_(plain ? 0 : variables) {}

  /// The gradient to give to the optimizer, in place of a finite `gradient`.
  template <Dense Point, Dense Gradient>
  const Vector<Scalar>& mapping(const Running& optimizer, const S& set, const Point& x,
                                const Gradient& gradient)
    requires mapped
  {
    // A shorter probe would lose the gradient in the rounding of x.
    const Scalar probe =
        std::max(static_cast<Scalar>(rate_of(optimizer)), std::cbrt(epsilon<Scalar>));
    scratch_ = x - probe * gradient;
    set.project(scratch_);
    scratch_ = (x - scratch_) / probe;
    return scratch_;
  }

  /// Returns the point that the optimizer has just proposed to the set.
  template <Dense Point>
  void project([[maybe_unused]] const Running& optimizer, const S& set, Point& x) {
    if constexpr (weighted) {
      optimizer.metric(scratch_);
      scratch_ = scratch_.cwiseMax(std::numeric_limits<Scalar>::min()).cwiseInverse();
      set.project(x, scratch_);
    } else {
      set.project(x);
    }
  }

 private:
  Vector<Scalar> scratch_;
};

}  // namespace detail

/// An optimizer that stays in a set, for a loop of your own or a `Trainer`. `solve` needs none: it
/// treats the problem's set in the same way.
template <class Optimizer, class S>
class Projected {
 public:
  Projected(Optimizer optimizer, S set) : optimizer_(std::move(optimizer)), set_(std::move(set)) {}

  template <Real Scalar>
    requires PrimalOptimizer<Optimizer, Scalar> && Set<S, Scalar>
  [[nodiscard]] auto prepare(Index variables) const {
    require_dimension("the set", set_, variables);
    return Running<Scalar>(optimizer_.template prepare<Scalar>(variables), set_, variables);
  }

 private:
  template <Real Scalar>
  class Running {
   public:
    using Inner = RunningOf<Optimizer, Scalar>;

    Running(Inner inner, S set, Index variables)
        : inner_(std::move(inner)), set_(std::move(set)), projector_(variables), size_(variables) {}

    /// False, with nothing changed, if the gradient is not finite.
    bool step(View<Scalar> x, const ConstView<Scalar>& gradient) {
      require_size("x", x.size(), size_);
      require_size("the gradient", gradient.size(), size_);
      if (!all_finite(gradient)) return false;
      if constexpr (decltype(projector_)::mapped) {
        inner_.step(x, projector_.mapping(inner_, set_, x, gradient));
      } else {
        inner_.step(x, gradient);
      }
      projector_.project(inner_, set_, x);
      return true;
    }

    void reset() { inner_.reset(); }
    [[nodiscard]] double rate() const { return rate_of(inner_); }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(inner_);
    }

   private:
    Inner inner_;
    S set_;
    detail::Projector<Scalar, Inner, S> projector_;
    Index size_;
  };

  Optimizer optimizer_;
  S set_;
};

}  // namespace hestenes
