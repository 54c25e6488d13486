#include "hestenes/linalg/ldlt.hpp"

#include "linalg/saddle_matrices.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"

namespace hestenes::testing::factorisation {

template <Real Scalar = double>
void check_factorisation(const Saddle& saddle) {
  SparseMatrix<Scalar> lower = saddle.lower().cast<Scalar>();
  const Index size = lower.rows();
  const Vector<Scalar> expected = Vector<Scalar>::LinSpaced(size, -1, 2);
  Ldlt<Scalar> original;
  original.analyze(lower);
  original.factor(lower, 0);  // a run that stops early must leave nothing behind
  Ldlt<Scalar> ldlt = original;
  stored_values(lower) *= 3;
  Vector<Scalar> x = lower.template selfadjointView<Eigen::Lower>() * expected;
  Inertia inertia;
  CHECK(allocations_in([&] {
          inertia = ldlt.factor(lower, size - saddle.variables());
          ldlt.solve(x);
        }) == 0);
  CHECK(inertia.positive == saddle.variables());
  CHECK(inertia.negative == size - saddle.variables());
  CHECK(distance(x, expected) < 3000 * epsilon<Scalar>);
}

TEST_CASE("Ldlt solves every shape without allocating") {
  check_factorisation(Saddle(1, 0));
  check_factorisation(Saddle(40, 30));
  check_factorisation(banded_saddle(200, 3));
  check_factorisation(banded_saddle(200, 20));
  check_factorisation(banded_saddle(600, 2, 3));
  check_factorisation(control_saddle(20, 3, 2));
  check_factorisation(control_saddle(8, 12, 4));
  check_factorisation(grid_saddle(20, 2));
  check_factorisation(grid_saddle(7, 3));
  check_factorisation(random_saddle(500, 300, 3));
  check_factorisation(full_rows_saddle(150, 110));
  check_factorisation<float>(grid_saddle(12, 2));
}

TEST_CASE("Ldlt solves random patterns of every small size") {
  for (int n = 1; n < 120; ++n) check_factorisation(random_saddle(n, n * 7 % 31, 1 + n % 5, n));
}

TEST_CASE("Ldlt stops early") {
  const Saddle saddle =
      GENERATE(banded_saddle(6, 2), banded_saddle(60, 2), full_rows_saddle(40, 30));
  SparseMatrix<double> lower = saddle.lower();
  Ldlt<double> ldlt;
  ldlt.analyze(lower);
  SECTION("after too many negative pivots") { CHECK(ldlt.factor(lower, 2).negative == 3); }
  SECTION("at a zero pivot") {
    stored_values(lower).setZero();
    const Inertia inertia = ldlt.factor(lower, lower.rows());
    CHECK(inertia.positive + inertia.negative == 0);
  }
  SECTION("at an entry that is not finite") {
    lower.valuePtr()[1] = GENERATE(double{infinity}, std::nan(""));
    const Inertia inertia = ldlt.factor(lower, lower.rows());
    CHECK(inertia.positive + inertia.negative < lower.rows());
  }
}

TEST_CASE("Ldlt keeps a band and its dense rows thin") {
  const SparseMatrix<double> lower = banded_saddle(2000, 3, 2).lower();
  Ldlt<double> ldlt;
  ldlt.analyze(lower);
  CHECK(ldlt.factor_entries() < 2 * lower.nonZeros());
  CHECK(ldlt.factor_flops() > static_cast<double>(ldlt.factor_entries()));
}

TEST_CASE("Dissection is a permutation, and beats the greedy order on a solid mesh") {
  const Saddle saddle = grid_saddle(12, 3);
  const SparseMatrix<double> lower = saddle.lower();
  const detail::Lists graph = detail::symmetric_graph(static_cast<int>(lower.rows()),
                                                      lower.outerIndexPtr(), lower.innerIndexPtr());
  const auto flops = [&](const detail::Flags& late) {
    detail::Ints order = detail::MinimumFill(graph, 100, late).order();
    const double count = detail::eliminate(graph, order, detail::most_factor_entries).flops();
    std::sort(order.begin(), order.end());
    CHECK(order == detail::identity_order(graph.size()));
    return count;
  };
  CHECK(flops(detail::dissect(graph, 100)) < flops(detail::Flags(graph.size())));
  check_factorisation(saddle);
}

TEST_CASE("Ldlt names its misuse") {
  const SparseMatrix<double> lower = banded_saddle(30, 2).lower();
  Ldlt<double> ldlt;
  CHECK(rejects([&] { ldlt.factor(lower, 0); }, "pattern"));
  CHECK(rejects([&] { ldlt.analyze(SparseMatrix<double>(2, 3)); }, "square"));
  CHECK(rejects([&] { ldlt.analyze(SparseMatrix<double>(lower.transpose())); }, "lower triangle"));
  ldlt.analyze(lower);
  Eigen::VectorXd x(3);
  CHECK(rejects([&] { ldlt.solve(x); }, "right side"));
}

}  // namespace hestenes::testing::factorisation
