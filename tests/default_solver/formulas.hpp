#pragma once

#include <functional>
#include <vector>

#include "hestenes/problem/builder.hpp"
#include "hestenes/solve.hpp"
#include "support/checks.hpp"

namespace default_solver {

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using hs::Index;
using hs::infinity;
using hs::Status;
using hs::testing::distance;
using hs::testing::rejects;
using hs::testing::vector;

/// A generic function behind one type, so that all the small problems here share one solver.
struct Formula {
  using Taped = hs::autodiff::Taped<double>;

  template <class Generic>
    requires(!std::same_as<Generic, Formula>)
  Formula(Generic generic)
      : plain([=](const double* x) -> double { return generic(x); }),
        taped([=](const Taped* x) -> Taped { return generic(x); }) {}

  double operator()(const double* x) const { return plain(x); }
  Taped operator()(const Taped* x) const { return taped(x); }

  std::function<double(const double*)> plain;
  std::function<Taped(const Taped*)> taped;
};

#define OF_X(...) Formula([=]([[maybe_unused]] const auto* x) { return __VA_ARGS__; })

struct Row {
  Formula formula;
  double lower;
  double upper;
};

inline Row equal(Formula formula, double value) { return {std::move(formula), value, value}; }
inline Row at_most(Formula formula, double most) { return {std::move(formula), -infinity, most}; }
inline Row at_least(Formula formula, double least) { return {std::move(formula), least, infinity}; }

using Bounds = hs::Box<VectorXd>;

inline Bounds cube(Index size, double lower = -infinity, double upper = infinity) {
  return {VectorXd::Constant(size, lower), VectorXd::Constant(size, upper)};
}

/// With `Exact` the derivatives are automatic, and without it they are finite differences.
template <bool Exact = true>
auto problem_of(const Bounds& box, const Formula& objective, const std::vector<Row>& rows = {}) {
  const Index count = std::ssize(rows);
  const VectorXd lower = VectorXd::NullaryExpr(count, [&](Index i) { return rows[i].lower; });
  const VectorXd upper = VectorXd::NullaryExpr(count, [&](Index i) { return rows[i].upper; });
  const auto wrap = [](auto function) {
    if constexpr (Exact) {
      return function;
    } else {
      return hs::black_box(function);
    }
  };
  const auto values = [rows](const auto& x, auto& c) {
    for (Index i = 0; i < c.size(); ++i) c[i] = rows[i].formula(x.data());
  };
  return hs::minimize(box.dimension(),
                      wrap([objective](const auto& x) { return objective(x.data()); }))
      .subject_to(hs::between(wrap(hs::in_place(count, values)), lower, upper).named("rule"))
      .within(box);
}

using Exact = decltype(problem_of(cube(1), std::declval<Formula>()));
using Solver = hs::Solver<const Exact&, hs::DefaultMethod<Exact>::type>;
using Result = hs::Result<double>;

inline Result solve(const Exact& problem, const hs::Start<double>& start,
                    const hs::Options& options = {}) {
  return Solver(problem, options).solve(start);
}

inline Result solve(const Formula& objective, const std::vector<Row>& rows,
                    std::initializer_list<double> start) {
  return solve(problem_of(cube(std::ssize(start)), objective, rows), vector(start));
}

auto square(const auto& x) { return x * x; }

/// Its solution is (1, 0, 3), with the objective 14 and the multipliers (4, 2, −6).
inline Exact three_rows() {
  return problem_of(
      cube(3), OF_X(square(x[0] - 3) + square(x[1] + 1) + square(x[2])),
      {at_most(OF_X(x[0] - 1), 0), at_most(OF_X(-x[1]), 0), equal(OF_X(x[2] - 3), 0)});
}

using std::exp, std::log, std::pow, std::sin, std::sqrt;

}  // namespace default_solver

/// The run must be solved, at the point that follows.
#define CHECK_SOLVED_AT(result, ...)                 \
  do {                                               \
    INFO(result);                                    \
    CHECK((result).status == Status::solved);        \
    CHECK(distance((result).x, __VA_ARGS__) < 1e-5); \
  } while (false)
