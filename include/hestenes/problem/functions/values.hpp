#pragma once

#include <tuple>
#include <utility>

#include "hestenes/core/require.hpp"
#include "hestenes/problem/functions/dangling.hpp"
#include "hestenes/problem/shared_state.hpp"

// Calling a user's function, whatever it returns: a number, an Eigen vector, matrix or expression,
// a std::array or a std::vector.

namespace hestenes {

template <class Function>
struct InPlace {
  Index rows;
  Function function;
};

/// A vector function that writes its rows instead of returning them, so that it need not allocate:
/// `in_place(m, [](const auto& x, auto& c) { c[0] = ...; })`. The rows arrive as zeros.
template <class Function>
InPlace<Function> in_place(Index rows, Function function) {
  require(rows >= 0, "in_place rows must be at least 0, but is ", rows);
  return {rows, std::move(function)};
}

namespace detail {

template <class F>
inline constexpr bool writes_in_place = false;

template <class F>
inline constexpr bool writes_in_place<InPlace<F>> = true;

/// A function with one signature, which therefore cannot take numbers that carry derivatives.
template <class F>
inline constexpr bool takes_plain_only = std::is_pointer_v<F> || requires { &F::operator(); };

template <class F>
inline constexpr bool takes_plain_only<InPlace<F>> = takes_plain_only<F>;

template <class T>
concept Sequence = requires(const T& values) { values.size(); };

/// The number of rows in a result of this type.
template <class Result>
constexpr int rows_in() {
  if constexpr (Dense<Result>) {
    return Result::SizeAtCompileTime;
  } else if constexpr (requires { std::tuple_size<Result>::value; }) {
    return std::tuple_size_v<Result>;
  } else {
    return Sequence<Result> ? dynamic : 1;
  }
}

template <class Function, class Point>
constexpr int rows_of() {
  if constexpr (writes_in_place<Function>) {
    return dynamic;
  } else {
    static_assert(std::is_invocable_v<const Function&, const Point&>,
                  "a function must be callable as f(const vector&), and must not be mutable");
    using Result = std::remove_cvref_t<std::invoke_result_t<const Function&, const Point&>>;
    static_assert(!std::is_void_v<Result>, "a function must return its value");
    return rows_in<Result>();
  }
}

/// Copies a result to `rows` contiguous numbers.
template <class Result, class Number>
void store(const Result& result, Number* out, Index rows) {
  if constexpr (Sequence<Result>) {
    require_size("a function's result", static_cast<Index>(result.size()), rows);
  }
  if constexpr (Dense<Result>) {
    using Shape = Matrix<Number, Result::RowsAtCompileTime, Result::ColsAtCompileTime>;
    Eigen::Map<Shape>(out, result.rows(), result.cols()).noalias() =
        result.matrix().template cast<Number>();
  } else if constexpr (Sequence<Result>) {
    for (const auto& entry : result) *out++ = static_cast<Number>(entry);
  } else {
    *out = static_cast<Number>(result);
  }
}

template <class Function, class Point>
void write_values(const Function& function, const Point& x, typename Point::Scalar* out,
                  Index rows) {
  if constexpr (writes_in_place<Function>) {
    Eigen::Map<Vector<typename Point::Scalar>> values(out, rows);
    values.setZero();
    function.function(x, values);
  } else {
    store(function(x), out, rows);
  }
}

/// Throws if the function returns an expression of its own local variables.
template <class Function, class Point>
void require_live_result(const Function& function, const Point& x) {
  require(!result_dangles(function, x),
          "a function returns an Eigen expression that refers to a temporary or local matrix: "
          "write `return (...).eval();`");
}

template <class Function, class Point>
concept ReturnsExpression =
    Dense<std::invoke_result_t<const Function&, const Point&>> &&
    !OwnsEntries<std::remove_cvref_t<std::invoke_result_t<const Function&, const Point&>>>;

/// A dense matrix for one call: on the stack if its size is fixed, else kept between calls.
template <class Storage>
class Scratch {
  static constexpr bool fixed = Storage::SizeAtCompileTime != dynamic;

 public:
  template <class Use>
  void with(Index rows, Index columns, Use use) const {
    if constexpr (fixed) {
      Storage matrix;
      use(matrix);
    } else {
      pool_.borrow([&](Storage& matrix) {
        matrix.resize(rows, columns);
        use(matrix);
      });
    }
  }

  void prepare(Index rows, Index columns) const {
    with(rows, columns, [](Storage&) {});
  }

 private:
  [[no_unique_address]] std::conditional_t<fixed, std::tuple<>, Pool<Storage>> pool_;
};

/// The half of a part (see part.hpp) that calls the user's function on plain numbers.
template <class Function, class Point>
class PlainValues {
 public:
  using Scalar = typename Point::Scalar;
  static constexpr int fixed_rows = rows_of<Function, Point>();

  explicit PlainValues(Function function) : function_(std::move(function)) {}

  /// Without another source for the number of rows, it calls the function once.
  template <class Site>
  [[nodiscard]] Index count_rows(const Site& site) const {
    if constexpr (ReturnsExpression<Function, Point>) require_live_result(function_, site.probe());
    if constexpr (writes_in_place<Function>) {
      return function_.rows;
    } else if constexpr (fixed_rows == dynamic) {
      return site.rows != dynamic ? site.rows : static_cast<Index>(function_(site.probe()).size());
    } else {
      return fixed_rows;
    }
  }

  template <class Site>
  void values(const Site& site, const Point& x, Scalar* out) const {
    write_values(function_, x, out, site.rows);
  }

 protected:
  Function function_;
};

}  // namespace detail

}  // namespace hestenes
