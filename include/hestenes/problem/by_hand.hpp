#pragma once

#include "hestenes/problem/functions/callbacks.hpp"

// Functions with derivatives written by hand. A callback writes to its last argument, which arrives
// as zeros of the right size or pattern, and returns nothing, so that no expression can dangle.

namespace hestenes {

namespace detail {

enum class FirstForm { gradient, jacobian, product };

template <FirstForm Form, class Function, class First, class Second, class Point>
class HandPart : public PlainValues<Function, Point> {
  using Base = PlainValues<Function, Point>;
  using Scalar = typename Point::Scalar;
  using Weights = Eigen::Map<const Vector<Scalar, Base::fixed_rows>>;
  static constexpr bool has_hessian = !std::is_same_v<Second, NoCallback>;
  static constexpr std::string_view first_name = Form == FirstForm::gradient   ? "the gradient"
                                                 : Form == FirstForm::jacobian ? "the Jacobian"
                                                                               : "the product";

 public:
  static constexpr bool sparse = OnPattern<First> || OnPattern<Second>;

  HandPart(Function function, First first, Second second)
      : Base(std::move(function)), first_(std::move(first)), second_(std::move(second)) {}

  void prepare(const auto& site) const {
    if constexpr (Form == FirstForm::gradient) {
      require_size("a function given with_gradient", site.rows, 1);
    }
    if constexpr (Form == FirstForm::jacobian) {
      first_.prepare(first_name, site.rows, site.variables);
    } else {
      first_.prepare(first_name, site.variables, 1);
    }
    // A dense Hessian that is too large to be used must not be allocated either.
    if constexpr (has_hessian) {
      if (OnPattern<Second> || site.variables <= most_dense_variables) {
        second_.prepare("the Hessian", site.variables, site.variables);
      }
    }
  }

  void jacobian(const auto& site, const Point& x, auto sink) const
    requires(Form != FirstForm::product)
  {
    if constexpr (Form == FirstForm::jacobian) {
      first_.fill(first_name, site.rows, site.variables, sink, x);
    } else {
      const auto as_row = [&](Index j, Index, Scalar slope) { sink(0, j, slope); };
      first_.fill(first_name, site.variables, 1, as_row, x);
    }
  }

  void add_product(const auto& site, const Point& x, const Scalar* weights, Point& sum) const
    requires(Form == FirstForm::product)
  {
    const auto add = [&](Index j, Index, Scalar entry) { sum[j] += entry; };
    first_.fill(first_name, site.variables, 1, add, x, Weights(weights, site.rows));
  }

  void hessian(const auto& site, const Point& x, const Scalar* weights, auto sink) const
    requires has_hessian
  {
    const Scalar factor = Form == FirstForm::gradient ? weights[0] : 1;
    if (factor == 0) return;
    const auto lower = [&](Index i, Index j, Scalar entry) {
      if (i >= j) sink(i, j, factor * entry);
    };
    if constexpr (Form == FirstForm::gradient) {
      second_.fill("the Hessian", site.variables, site.variables, lower, x);
    } else {
      second_.fill("the Hessian", site.variables, site.variables, lower, x,
                   Weights(weights, site.rows));
    }
  }

  void jacobian_pattern(const auto& /*site*/, auto visit) const
    requires OnPattern<First>
  {
    first_.visit_pattern(visit);
  }

  void hessian_pattern(const auto& /*site*/, auto visit) const
    requires OnPattern<Second>
  {
    second_.visit_pattern([&](Index i, Index j) {
      if (i >= j) visit(i, j);
    });
  }

  [[nodiscard]] Index hessian_entries(const auto& /*site*/) const
    requires OnPattern<Second>
  {
    return second_.entries();
  }

 private:
  First first_;
  [[no_unique_address]] Second second_;
};

}  // namespace detail

template <detail::FirstForm Form, class Function, class First, class Second = detail::NoCallback>
struct ByHand {
  Function function;
  First first;
  Second second{};

  /// After `with_gradient`, hessian(x, H) writes the lower triangle of ∇²f. Otherwise
  /// hessian(x, y, H) writes that of Σ yᵢ∇²cᵢ.
  template <class Callback>
  [[nodiscard]] auto with_hessian(Callback hessian) const {
    using Given = detail::DenseCallback<Callback>;
    return ByHand<Form, Function, First, Given>{function, first, Given{std::move(hessian)}};
  }

  template <Sparse Shape, class Callback>
  [[nodiscard]] auto with_hessian(Shape pattern, Callback hessian) const {
    using Given = detail::SparseCallback<Callback, Shape>;
    return ByHand<Form, Function, First, Given>{function, first,
                                                Given{std::move(hessian), std::move(pattern)}};
  }

  template <class Point>
  auto bind(Index /*variables*/) && {
    using Scalar = typename Point::Scalar;
    constexpr int size = Point::SizeAtCompileTime;
    using Rows = DenseJacobian<Scalar, detail::rows_of<Function, Point>(), size>;
    using Slopes = std::conditional_t<Form == detail::FirstForm::jacobian, Rows, Point>;
    auto slopes = std::move(first).template bind<Slopes, SparseJacobian<Scalar>>();
    auto curvatures =
        std::move(second).template bind<Matrix<Scalar, size, size>, SparseMatrix<Scalar>>();
    return detail::HandPart<Form, Function, decltype(slopes), decltype(curvatures), Point>(
        std::move(function), std::move(slopes), std::move(curvatures));
  }
};

/// A scalar function, and gradient(x, g).
template <class Function, class Callback>
auto with_gradient(Function function, Callback gradient) {
  return ByHand<detail::FirstForm::gradient, Function, detail::DenseCallback<Callback>>{
      std::move(function), {std::move(gradient)}};
}

/// A vector function, and jacobian(x, J) for a dense J.
template <class Function, class Callback>
auto with_jacobian(Function function, Callback jacobian) {
  return ByHand<detail::FirstForm::jacobian, Function, detail::DenseCallback<Callback>>{
      std::move(function), {std::move(jacobian)}};
}

/// A vector function, and jacobian(x, J) for a row-major sparse J with the entries of `pattern`.
template <class Function, Sparse Shape, class Callback>
auto with_jacobian(Function function, Shape pattern, Callback jacobian) {
  return ByHand<detail::FirstForm::jacobian, Function, detail::SparseCallback<Callback, Shape>>{
      std::move(function), {std::move(jacobian), std::move(pattern)}};
}

/// A vector function, and product(x, y, out), which writes Jᵀy. No Jacobian is ever formed.
template <class Function, class Callback>
auto with_product(Function function, Callback product) {
  return ByHand<detail::FirstForm::product, Function, detail::DenseCallback<Callback>>{
      std::move(function), {std::move(product)}};
}

}  // namespace hestenes
