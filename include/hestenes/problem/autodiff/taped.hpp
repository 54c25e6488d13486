#pragma once

#include "hestenes/problem/autodiff/eigen.hpp"
#include "hestenes/problem/autodiff/math.hpp"
#include "hestenes/problem/autodiff/tape.hpp"

namespace hestenes::autodiff {

/// A number that records on a `Tape` what is computed from it. A constant has no tape.
template <Real Scalar>
class Taped : public Math<Taped<Scalar>, Scalar> {
 public:
  using Underlying = Scalar;
  using Link = typename Tape<Scalar>::Link;

  Taped() = default;

  template <Plain Number>
  Taped(Number constant) : value_(static_cast<Scalar>(constant)) {}

  static Taped variable(Scalar value, Index index, Tape<Scalar>& tape) {
    return {value, {static_cast<int>(index) + 1, 1}, &tape};
  }

  [[nodiscard]] Scalar value() const { return value_; }
  [[nodiscard]] Link link() const { return link_; }

  [[nodiscard]] Scalar compared() const {
    if (tape_ != nullptr) tape_->note_branch();
    return value_;
  }

  template <std::integral Whole>
  explicit operator Whole() const {
    return static_cast<Whole>(compared());
  }

  [[nodiscard]] Taped linear(Scalar value, Scalar slope) const {
    return {value, {link_.node, link_.scale * slope}, tape_};
  }

  [[nodiscard]] Taped curved(Scalar value, Scalar slope, Scalar curvature) const {
    if (tape_ == nullptr) return value;
    return {value, tape_->record(link_, {}, {.a = slope, .aa = curvature}), tape_};
  }

  [[nodiscard]] Taped steep(Scalar value, Scalar slope) const {
    return curved(value, link_.scale == 0 ? 0 : slope, 0);
  }

  static Taped sum(const Taped& a, const Taped& b, Scalar sign) {
    const Scalar value = a.value_ + sign * b.value_;
    if (b.tape_ == nullptr) return a.linear(value, 1);
    if (a.tape_ == nullptr) return b.linear(value, sign);
    return {value, a.tape_->record(a.link_, b.link_, 1, sign), a.tape_};
  }

  static Taped product(const Taped& a, const Taped& b) {
    const Scalar value = a.value_ * b.value_;
    if (b.tape_ == nullptr) return a.linear(value, b.value_);
    if (a.tape_ == nullptr) return b.linear(value, a.value_);
    const Partials<Scalar> by{
        .a = b.value_, .b = a.value_, .ab = 1, .linear_in_a = true, .linear_in_b = true};
    return {value, a.tape_->record(a.link_, b.link_, by), a.tape_};
  }

  static Taped curved(const Taped& a, const Taped& b, Scalar value, const Partials<Scalar>& by) {
    if (b.tape_ == nullptr) {
      return by.linear_in_a ? a.linear(value, by.a) : a.curved(value, by.a, by.aa);
    }
    if (a.tape_ == nullptr) return b.curved(value, by.b, by.bb);
    return {value, a.tape_->record(a.link_, b.link_, by), a.tape_};
  }

  /// Links both numbers, so that the sparsity pattern does not depend on the choice.
  static Taped either(bool first, const Taped& a, const Taped& b) {
    const Taped& chosen = first ? a : b;
    const Taped& other = first ? b : a;
    return sum(chosen, {0, {other.link_.node, 0}, other.tape_}, 1);
  }

 private:
  Taped(Scalar value, Link link, Tape<Scalar>* tape) : value_(value), link_(link), tape_(tape) {}

  Scalar value_ = 0;
  Link link_;
  Tape<Scalar>* tape_ = nullptr;
};

}  // namespace hestenes::autodiff
