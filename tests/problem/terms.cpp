#include "hestenes/problem/terms.hpp"

#include "hestenes/problem/linear.hpp"
#include "problem/helpers.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace problem_tests::terms {

using Triple = std::array<Index, 3>;

constexpr auto cost = [](const auto& v, Index k) {
  using std::exp;
  return exp(0.1 * k * v[0]) * v[1] + v[2];
};
constexpr auto link = [](const auto& v) {
  using std::sin;
  return std::array{v[0] * v[1] - v[2], sin(v[2]) * v[2]};
};
constexpr auto corner = [](const auto& x) { return x[0] * x[x.size() - 1]; };

auto from_terms(Index n, const std::vector<Triple>& triples) {
  const auto named = [&](Index k) { return triples[k]; };
  const Index count = std::ssize(triples);
  return hs::minimize(n, hs::sum(count, named, cost) + corner)
      .subject_to(hs::equal(hs::each(count, named, link)),
                  hs::at_most(hs::sum(count, named, cost)));
}

auto as_a_whole(Index n, const std::vector<Triple>& triples) {
  const auto pick = [&](const auto& x, Index k) {
    return std::array{x[triples[k][0]], x[triples[k][1]], x[triples[k][2]]};
  };
  const Index count = std::ssize(triples);
  const auto total = [=](const auto& x) {
    NumberOf<decltype(x)> sum = 0;
    for (Index k = 0; k < count; ++k) sum += cost(pick(x, k), k);
    return sum;
  };
  const auto rows = [=](const auto& x, auto& c) {
    for (Index k = 0; k < 2 * count; ++k) c[k] = link(pick(x, k / 2))[k % 2];
  };
  return hs::minimize(n, [=](const auto& x) { return total(x) + corner(x); })
      .subject_to(hs::equal(hs::in_place(2 * count, rows)), hs::at_most(total));
}

std::vector<Triple> chain(Index n) {
  std::vector<Triple> triples;
  for (Index k = 0; k + 2 < n; ++k) triples.push_back(hs::window<3>()(k));
  return triples;
}

TEST_CASE("terms on any variables, also repeated ones, match the function as a whole") {
  for (int seed = 0; seed < 30; ++seed) {
    support::Random random(seed);
    const Index n = 2 + random.index(seed % 2 == 0 ? 4 : 40);
    std::vector<Triple> triples(static_cast<std::size_t>(random.index(12)));
    for (Triple& triple : triples) triple = {random.index(n), random.index(n), random.index(n)};
    const VectorXd x = random.uniform_vector(n);
    INFO("seed " << seed);
    CHECK(difference(derivatives_of(from_terms(n, triples), x),
                     derivatives_of(as_a_whole(n, triples), x)) < 1e-12);
  }
}

TEST_CASE("the patterns of a chain grow linearly and leave out linear variables") {
  constexpr Index n = 2000;
  const std::vector<Triple> triples = chain(n);
  const auto check = [](const auto& problem) {
    CHECK(problem.hessian_is_cheap());
    CHECK(problem.jacobian_pattern().nonZeros() == 4 * (n - 2) + n);
    CHECK(problem.hessian_pattern().nonZeros() == 2 * n - 1);
  };
  check(from_terms(n, triples));
  check(as_a_whole(n, triples));
}

TEST_CASE("terms allocate nothing after set-up") {
  const auto problem = from_terms(20, chain(20));
  VectorXd x = VectorXd::Ones(20), gradient = x, rows = VectorXd::Ones(problem.rows());
  auto jacobian = problem.jacobian_pattern();
  auto hessian = problem.hessian_pattern();
  CHECK(hs::testing::allocations_in([&] {
          problem.evaluate(x, rows);
          problem.derivatives(x, gradient, jacobian);
          problem.lagrangian_gradient(x, rows, gradient);
          problem.hessian(x, 1, rows, hessian);
        }) == 0);
}

TEST_CASE("a branch on a variable keeps the entries of both sides") {
  const auto either = [](const auto& v) { return v[0] > 0 ? v[0] : v[1] * v[1]; };
  const auto larger = [](const auto& x) {
    using std::max;
    return std::array{max(x[0], x[1] * x[2]), x[3]};
  };
  const auto branchy = [=](const auto& x) { return std::array{either(x), x[3]}; };
  const auto problem = hs::minimize(30, corner)
                           .subject_to(hs::equal(hs::each(1, hs::window<2>(), either)),
                                       hs::equal(larger), hs::equal(branchy));
  const Derivatives all = derivatives_of(problem, VectorXd::Constant(30, -2));
  CHECK(distance(all.jacobian.col(1), {-4, -2, 0, -4, 0}) == 0);
  CHECK(all.hessian(1, 1) == 2 * (weights_for(5)[0] + weights_for(5)[3]));
  CHECK(problem.jacobian_pattern().nonZeros() == 2 + 4 + 60);
}

TEST_CASE("a branch that would fill a huge Jacobian is refused") {
  const auto rows = [](const auto& x, auto& c) { c = x[0] > 0 ? x[1] * x : x[2] * x; };
  const auto problem = hs::minimize(8000, corner).subject_to(hs::equal(hs::in_place(8000, rows)));
  CHECK(rejects([&] { (void)problem.jacobian_pattern(); }, "branches on a variable"));
}

TEST_CASE("data that changes a factor is used, and data that changes the pattern is refused") {
  double factor = 0;
  bool swapped = false;
  const auto rows = [&](const auto& x) {
    return std::array{x[0] + factor * x[1], x[swapped ? 3 : 2]};
  };
  const auto term = [&](const auto& v) {
    return std::array{v[swapped ? 1 : 0] + factor * v[2], v[1]};
  };
  const auto check = [&](const auto& constraint, Index column) {
    factor = 0, swapped = false;
    const auto problem = hs::minimize(30, corner).subject_to(constraint);
    auto jacobian = problem.jacobian_pattern();
    VectorXd x = VectorXd::Ones(30), gradient = x;
    factor = 5;
    problem.derivatives(x, gradient, jacobian);
    CHECK(jacobian.coeff(0, column) == 5);
    swapped = true;
    CHECK(rejects([&] { problem.derivatives(x, gradient, jacobian); }, "did not use at set-up"));
  };
  check(hs::equal(rows), 1);
  check(hs::equal(hs::each(1, hs::window<3>(), term)), 2);
}

TEST_CASE("a large full Hessian is not cheap, and a sparse linear function has none") {
  const auto coupled = [](const auto& x) { return x.norm(); };
  CHECK(hs::minimize(100, coupled).hessian_is_cheap());
  CHECK(!hs::minimize(5000, coupled).hessian_is_cheap());

  const auto ratio = [](const auto& x) { return x.mean() + x.sum() / x[0]; };
  CHECK(hs::minimize(5000, ratio).hessian_pattern().nonZeros() == 5000);

  Eigen::SparseMatrix<double> identity(5000, 5000);
  identity.setIdentity();
  const auto problem = hs::minimize(5000, hs::linear(VectorXd::Ones(5000).transpose()))
                           .subject_to(hs::at_least(hs::linear(identity)));
  CHECK(problem.jacobian_pattern().nonZeros() == 5000);
  CHECK(problem.hessian_pattern().nonZeros() == 0);
  CHECK(problem.structure().linear_rows);
}

TEST_CASE("dense least squares has its exact Hessian at every size") {
  const auto check = [](Index n, Index used, auto begin) {
    const MatrixXd matrix = support::Random(n).uniform_matrix(5, used);
    const auto problem =
        begin([&](const auto& x) { return (matrix * x.tail(used)).squaredNorm() + x[0] * x[1]; });
    MatrixXd expected = MatrixXd::Zero(n, n);
    expected.bottomRightCorner(used, used) = 2 * matrix.transpose() * matrix;
    expected(1, 0) += 1;
    expected.triangularView<Eigen::StrictlyUpper>().setZero();
    CHECK(distance(derivatives_of(problem, VectorXd::Ones(n)).hessian, 0.7 * expected) < 1e-13);
  };
  check(20, 20, [](auto f) { return hs::minimize<20>(f); });
  for (const Index used : {3, 17, 40}) check(40, used, [](auto f) { return hs::minimize(40, f); });
}

TEST_CASE("a term's variables must exist") {
  CHECK(rejects([] { from_terms(3, {{0, 1, 3}}); }, "term 0 names variable 3, but there are 3"));
  CHECK(rejects([] { from_terms(3, {{0, 1, 2}, {-1, 0, 1}}); }, "term 1 names variable -1"));
  CHECK(rejects([] { hs::sum(-1, hs::window<3>(), cost); }, "number of terms"));
}

}  // namespace problem_tests::terms
