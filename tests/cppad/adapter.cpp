#include "hestenes/interop/cppad.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/solve.hpp"
#include "problem/helpers.hpp"
#include "support/catch.hpp"

namespace problem_tests::cppad {

constexpr Index n = 200;

/// A chain with a branch in its objective, and data that may change.
struct Chain {
  double factor = 1;

  template <class Wrap>
  auto problem(Wrap wrap) const {
    const auto objective = [this](const auto& x) {
      NumberOf<decltype(x)> total = factor * x[0];
      for (Index j = 0; j < n; ++j) total += (x[j] > 0 ? 1.0 : 3.0) * (x[j] - 1) * (x[j] - 1);
      return total;
    };
    const auto links = [](const auto& x, auto& c) {
      using std::exp;
      for (Index k = 0; k + 1 < n; ++k) c[k] = x[k] * exp(x[k + 1]);
    };
    return hs::minimize(n, wrap(objective))
        .subject_to(hs::at_most(wrap(hs::in_place(n - 1, links)), 1));
  }
};

constexpr auto with_cppad = [](auto function) { return hs::cppad(function); };

TEST_CASE("CppAD follows branches and changed data") {
  Chain chain;
  const auto actual = chain.problem(with_cppad);
  const auto expected = chain.problem([](auto function) { return function; });
  CHECK(actual.jacobian_pattern().nonZeros() == 2 * (n - 1));
  CHECK(actual.hessian_pattern().nonZeros() == 2 * n - 1);
  for (const double factor : {1.0, 4.0}) {
    chain.factor = factor;
    for (const double first : {0.0, -3.0, 2.0, 0.0}) {
      const VectorXd x = VectorXd::LinSpaced(n, first, 1);
      CHECK(difference(derivatives_of(actual, x), derivatives_of(expected, x)) < 1e-12);
    }
  }
}

TEST_CASE("a problem differentiated by CppAD is solved") {
  const Chain chain;
  const auto problem = chain.problem(with_cppad);
  const auto result = hs::solve(problem, VectorXd::Constant(n, 0.1), hs::NewtonMultipliers{});
  CHECK(result.solved());
  CHECK(std::abs(result.x[n / 2] * std::exp(result.x[n / 2 + 1]) - 1) < 1e-5);
}

}  // namespace problem_tests::cppad
