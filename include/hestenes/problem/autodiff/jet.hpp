#pragma once

#include <utility>

#include "hestenes/problem/autodiff/eigen.hpp"
#include "hestenes/problem/autodiff/math.hpp"

namespace hestenes::autodiff {

/// The number of entries in the lower triangle of a matrix, or above its row `size`.
constexpr int triangle(int size) { return size * (size + 1) / 2; }

/// Calls visit(k) for k = 0 … Count − 1, unrolled at every optimisation level.
template <int Count, class Visitor>
void unrolled(Visitor visit) {
  [&]<int... K>(std::integer_sequence<int, K...>) {
    (visit(K), ...);
  }(std::make_integer_sequence<int, Count>{});
}

/// Calls visit(k) for k = 0 … count − 1, unrolled if `Count` fixes that to a few.
template <int Count, class Visitor>
void for_each_index(Index count, Visitor visit) {
  if constexpr (Count >= 1 && Count <= 8) {
    unrolled<Count>(visit);
  } else {
    for (Index k = 0; k < count; ++k) visit(k);
  }
}

/// Forward differentiation: a value with its gradient in `Width` variables and, at second order,
/// the lower triangle of its Hessian, row by row.
///
/// Every loop is unrolled, and products with an entry that the compiler knows to be zero are
/// dropped. Once a function is inlined, what remains is close to derivatives written by hand.
template <Real Scalar, int Width, int Order = 1>
class Jet : public Math<Jet<Scalar, Width, Order>, Scalar> {
  static_assert(Width >= 1 && (Order == 1 || Order == 2));
  static constexpr int entries = Width + (Order == 2 ? triangle(Width) : 0);

 public:
  using Underlying = Scalar;

  Jet() = default;

  template <Plain Number>
  Jet(Number constant) : value_(static_cast<Scalar>(constant)) {}

  static Jet variable(Scalar value, int index) {
    Jet result(value);
    result.entries_[index] = 1;
    return result;
  }

  [[nodiscard]] Scalar value() const { return value_; }
  [[nodiscard]] Scalar compared() const { return value_; }
  [[nodiscard]] Scalar gradient(int i) const { return entries_[i]; }

  /// For row ≥ column.
  [[nodiscard]] Scalar hessian(int row, int column) const
    requires(Order == 2)
  {
    return entries_[Width + triangle(row) + column];
  }

  /// Calls visit(index, value) for the gradient. It may leave out zeros.
  template <class Visitor>
  void for_each_slope(Visitor visit) const {
    unrolled<Width>([&](int k) {
      if (!known_zero(entries_[k])) visit(k, entries_[k]);
    });
  }

  /// Calls visit(row, column, value) for the Hessian's lower triangle. It may leave out zeros.
  template <class Visitor>
  void for_each_curvature(Visitor visit) const
    requires(Order == 2)
  {
    const auto offer = [&](int row, int packed) {
      const Scalar entry = entries_[Width + packed];
      if (!known_zero(entry)) visit(row, packed - triangle(row), entry);
    };
    [&]<int... K>(std::integer_sequence<int, K...>) {
      (offer(packed_row<K>, K), ...);
    }(std::make_integer_sequence<int, triangle(Width)>{});
  }

  template <std::integral Whole>
  explicit operator Whole() const {
    return static_cast<Whole>(value_);
  }

  [[nodiscard]] Jet linear(Scalar value, Scalar slope) const {
    return make(value, [&](int k) { return times(slope, entries_[k]); });
  }

  [[nodiscard]] Jet curved(Scalar value, Scalar slope, Scalar curvature) const {
    const Jet left = linear(value, curvature);
    return make(
        value, [&](int k) { return times(slope, entries_[k]); },
        [&](int i, int j) { return times(left.entries_[i], entries_[j]); });
  }

  [[nodiscard]] Jet steep(Scalar value, Scalar slope) const {
    return make(value, [&](int k) {
      return k >= Width || entries_[k] == 0 ? Scalar(0) : slope * entries_[k];
    });
  }

  static Jet sum(const Jet& a, const Jet& b, Scalar sign) {
    return make(a.value_ + sign * b.value_,
                [&](int k) { return plus(a.entries_[k], times(sign, b.entries_[k])); });
  }

  static Jet product(const Jet& a, const Jet& b) {
    return make(
        a.value_ * b.value_,
        [&](int k) { return mix(b.value_, a.entries_[k], a.value_, b.entries_[k]); },
        [&](int i, int j) {
          return mix(a.entries_[i], b.entries_[j], a.entries_[j], b.entries_[i]);
        });
  }

  static Jet curved(const Jet& a, const Jet& b, Scalar value, const Partials<Scalar>& by) {
    const auto blend = [&](Scalar of_a, Scalar of_b, int k) {
      return mix(of_a, a.entries_[k], of_b, b.entries_[k]);
    };
    return make(
        value, [&](int k) { return blend(by.a, by.b, k); },
        [&](int i, int j) {
          return mix(blend(by.aa, by.ab, i), a.entries_[j], blend(by.ab, by.bb, i), b.entries_[j]);
        });
  }

  static Jet either(bool first, const Jet& a, const Jet& b) { return first ? a : b; }

 private:
  static bool known_zero(Scalar x) { return __builtin_constant_p(x) && x == 0; }
  static Scalar times(Scalar a, Scalar b) { return known_zero(a) || known_zero(b) ? 0 : a * b; }
  static Scalar plus(Scalar a, Scalar b) { return known_zero(a) ? b : known_zero(b) ? a : a + b; }
  static Scalar mix(Scalar a, Scalar b, Scalar c, Scalar d) {
    return plus(times(a, b), times(c, d));
  }

  static constexpr int row_of(int packed) {
    int row = 0;
    while (triangle(row + 1) <= packed) ++row;
    return row;
  }

  /// Entry k is chain(k), plus cross(i, j) where it is entry (i, j) of the Hessian.
  template <class Chain, class... Cross>
  static Jet make(Scalar value, Chain chain, Cross... cross) {
    Jet result(value);
    [&]<int... K>(std::integer_sequence<int, K...>) {
      ((result.entries_[K] = chain(K)), ...);
    }(std::make_integer_sequence<int, entries>{});
    (result.add_to_hessian(cross, std::make_integer_sequence<int, entries - Width>{}), ...);
    return result;
  }

  template <class Cross, int... K>
  void add_to_hessian([[maybe_unused]] Cross cross, std::integer_sequence<int, K...>) {
    ((entries_[Width + K] =
          plus(entries_[Width + K], cross(packed_row<K>, K - triangle(packed_row<K>)))),
     ...);
  }

  template <int Packed>
  static constexpr int packed_row = row_of(Packed);

  Scalar entries_[entries] = {};
  Scalar value_ = 0;
};

/// The variables value(0) … value(Width − 1), ready to be differentiated.
template <Real Scalar, int Width, int Order, class Values>
Vector<Jet<Scalar, Width, Order>, Width> jets(const Values& value) {
  Vector<Jet<Scalar, Width, Order>, Width> result;
  unrolled<Width>(
      [&](int k) { result.data()[k] = Jet<Scalar, Width, Order>::variable(value(k), k); });
  return result;
}

}  // namespace hestenes::autodiff
