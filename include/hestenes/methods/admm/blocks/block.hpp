#pragma once

#include "hestenes/methods/admm/blocks/quadratic_blocks.hpp"
#include "hestenes/methods/admm/blocks/smooth_block.hpp"

namespace hestenes {

/// What ADMM takes as one term of the objective.
template <class F, class Scalar>
concept Term = std::same_as<F, Quadratic<Scalar>> || std::same_as<F, LeastSquares<Scalar>> ||
               Problem<F> || ProximalOrSet<F, Scalar>;

namespace detail {

/// The `Scalar` of the first type that has one, or double.
template <class... Types>
struct FirstScalar {
  using type = double;
};

template <class First, class... Others>
struct FirstScalar<First, Others...> : FirstScalar<Others...> {};

template <class First, class... Others>
  requires Real<typename First::Scalar>
struct FirstScalar<First, Others...> {
  using type = typename First::Scalar;
};

/// The size of a term's argument, or `dynamic` if any will do.
template <class F>
Index term_size(const F& term) {
  if constexpr (requires { term.variables(); }) {
    return term.variables();
  } else if constexpr (requires { term.dimension(); }) {
    return term.dimension();
  } else {
    return dynamic;
  }
}

template <class F>
void require_term_size(std::string_view field, const F& term, Index size) {
  if (term_size(term) != dynamic) require_size(field, term_size(term), size);
}

template <class F, Real Scalar, class Plain = std::remove_const_t<F>>
using BlockKind = std::conditional_t<
    std::same_as<Plain, Quadratic<Scalar>>, QuadraticBlock<Scalar>,
    std::conditional_t<
        std::same_as<Plain, LeastSquares<Scalar>>, LeastSquaresBlock<Scalar>,
        std::conditional_t<Problem<Plain>, SmoothBlock<F, Scalar>, ProximalBlock<F, Scalar>>>>;

/// A term f behind a linear map M, with the means to test a point. Each kind supplies:
///
///   start(M)                 reads the term's data anew
///   curvature()              a ρ that suits f, or 0
///   confine(x)               moves x into f's domain
///   minimize(t, ρ, x)        improves x for f + ρ/2‖Mx − t‖²; false if that failed
///   value(x)                 f(x), or NaN
///   forward_backward(x, s, p)   p ← the proximal map of s·f at p, with a smooth f linearised at x
template <class F, Real Number>
class Block : public BlockKind<F, Number> {
 public:
  using Scalar = Number;

  Block(F& term, const LinearMap<Scalar>& map)
      : BlockKind<F, Scalar>(term, map), moved_(map.cols()), slopes_(0) {}

  /// How far `force` is from −∂f(x), relative to `scale`. The step is 1/scale, and longer where
  /// the rounding of a large x would hide it.
  Scalar stationarity(const Vector<Scalar>& x, const Vector<Scalar>& force, Scalar scale,
                      Budget& budget) {
    const Scalar length = std::max(Scalar(1), std::sqrt(std::sqrt(epsilon<Scalar>)) * max_norm(x));
    moved_ = x - (length / scale) * force;
    if (!all_finite(moved_)) return infinite<Scalar>;
    this->forward_backward(x, length / scale, moved_, budget);
    return all_finite(moved_) ? max_norm(moved_ - x) / length : infinite<Scalar>;
  }

  /// True if `force`, measured against `unit`, only pushes x against the edge of f's domain.
  bool withstands(const Vector<Scalar>& x, const ConstView<Scalar>& force, Scalar unit) {
    const Scalar length = std::max(Scalar(1), max_norm(x));
    moved_ = x - (length / unit) * force;
    if (!all_finite(moved_)) return false;
    this->confine(moved_);
    return max_norm(moved_ - x) <= length * std::pow(epsilon<Scalar>, Scalar(0.6));
  }

  /// The change of f over a step of about one from x.
  Scalar slope(const Vector<Scalar>& x, Budget& budget) {
    Probe probe{this, &budget};
    slopes_.measure(probe, {x, this->value(x, budget), slopes_.rows(), slopes_.rows()}, moved_);
    return slopes_.objective();
  }

 private:
  /// The block as the evaluator that `Slopes` expects.
  struct Probe {
    using Scalar = Number;
    using Point = Vector<Scalar>;
    using Rows = Vector<Scalar>;

    Block* block;
    Budget* budget;

    [[nodiscard]] const Probe& set() const { return *this; }
    void project(Point& x) const { block->confine(x); }

    bool evaluate(const Point& x, Scalar& value, Rows& /*rows*/) const {
      value = block->value(x, *budget);
      return std::isfinite(value);
    }
  };

  Vector<Scalar> moved_;
  Slopes<Probe> slopes_;
};

/// The unit of stationarity for an objective of this slope. A constant has no scale to respect.
template <Real Scalar>
Scalar objective_unit(Scalar slope) {
  return slope > 0 ? std::min(Scalar(1), slope) : 1;
}

template <Real Scalar>
void require_start(const Start<Scalar>& start, Index variables, Index rows) {
  require_size("start", start.x.size(), variables);
  require_finite("start", start.x);
  if (!start.warm) return;
  require_size("start multipliers", start.multipliers.size(), rows);
  require_finite("start multipliers", start.multipliers);
}

/// Keeps a problem at one address, so that blocks may refer to its terms.
template <class Held>
class Pinned {
 public:
  explicit Pinned(Held&& problem) {
    if constexpr (std::is_reference_v<Held>) {
      problem_ = &problem;
    } else {
      problem_ = std::make_unique<Held>(std::move(problem));
    }
  }

  auto& operator*() const { return *problem_; }
  auto* operator->() const { return &*problem_; }

 private:
  std::conditional_t<std::is_reference_v<Held>, std::remove_reference_t<Held>*,
                     std::unique_ptr<std::remove_reference_t<Held>>>
      problem_;
};

}  // namespace detail

}  // namespace hestenes
