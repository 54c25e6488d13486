#pragma once

#include "hestenes/methods/admm/blocks/block.hpp"

namespace hestenes {

/// minimise f(x) + g(z)  subject to  Ax + Bz = c
///
/// Each of f and g is a proximal map, a set, a `Quadratic`, a `LeastSquares`, or a smooth problem
/// without rows. Each of A and B is dense, sparse or an `Identity`.
template <class F, class G, Real S = typename detail::FirstScalar<F, G>::type>
class Split {
  static_assert(Term<F, S> && Term<G, S>,
                "a term of Split needs prox(x, step) and value(x), or project(x), or must be a "
                "Quadratic, a LeastSquares or a smooth problem, all of one scalar type");

 public:
  using Scalar = S;

  template <LinearOperator Left, LinearOperator Right>
  Split(F first, G second, const Left& left, const Right& right, const ConstView<Scalar>& offset)
      : first_(std::move(first)),
        second_(std::move(second)),
        left_("A", left),
        right_("B", right),
        offset_(left_.rows()) {
    require(right_.rows() == left_.rows(), "B has ", right_.rows(), " rows, but A has ",
            left_.rows());
    update_offset(offset);
    require_sizes();
  }

  /// Ax = z
  template <LinearOperator Left>
  Split(F first, G second, const Left& left)
      : Split(std::move(first), std::move(second), left, -Identity(rows_of(left)),
              Vector<Scalar>::Zero(rows_of(left))) {}

  /// x = z
  Split(F first, G second) : Split(common_size(first, second), first, second) {}

  void update_offset(const ConstView<Scalar>& offset) {
    require_size("c", offset.size(), offset_.size());
    require_finite("c", offset);
    offset_ = offset;
  }

  [[nodiscard]] F& first() { return first_; }
  [[nodiscard]] G& second() { return second_; }
  [[nodiscard]] const F& first() const { return first_; }
  [[nodiscard]] const G& second() const { return second_; }
  [[nodiscard]] const LinearMap<Scalar>& left() const { return left_; }
  [[nodiscard]] const LinearMap<Scalar>& right() const { return right_; }
  [[nodiscard]] const Vector<Scalar>& offset() const { return offset_; }

  void require_sizes() const {
    detail::require_term_size("the first term's argument", first_, left_.cols());
    detail::require_term_size("the second term's argument", second_, right_.cols());
  }

 private:
  Split(Identity identity, F& first, G& second)
      : Split(std::move(first), std::move(second), identity) {}

  static Index rows_of(const Identity& identity) { return identity.size; }
  static Index rows_of(const AnyMatrix auto& matrix) { return std::max(matrix.rows(), Index(1)); }

  static Identity common_size(const F& first, const G& second) {
    const Index size = detail::term_size(first);
    require(size != dynamic || detail::term_size(second) != dynamic,
            "neither term has a size: pass Identity(size) as the third argument of Split");
    return Identity(size != dynamic ? size : detail::term_size(second));
  }

  F first_;
  G second_;
  LinearMap<Scalar> left_;
  LinearMap<Scalar> right_;
  Vector<Scalar> offset_;
};

template <class F, class G, class... Coupling>
Split(F, G, const Coupling&...)
    -> Split<F, G, typename detail::FirstScalar<F, G, Coupling...>::type>;

/// `constraints` holds Ax + Bz, and `multipliers` the y of L = f + g + yᵀ(Ax + Bz − c).
template <Real Scalar>
struct SplitResult : Result<Scalar> {
  Vector<Scalar> z;
};

}  // namespace hestenes
