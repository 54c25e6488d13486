#include <functional>
#include <thread>

#include "hestenes/problem/by_hand.hpp"
#include "hestenes/problem/linear.hpp"
#include "problem/helpers.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace problem_tests::builder {

constexpr auto objective = [](const auto& x) { return x[0] * x[0] * x[1] + x[2]; };
constexpr auto pair = [](const auto& x) { return std::array{x[0] * x[2], x[1] * x[1] - x[2]}; };
constexpr auto pair_in_place = [](const auto& x, auto& c) { c << pair(x)[0], pair(x)[1]; };
constexpr auto gradient = [](const auto& x, auto& g) { g << 2 * x[0] * x[1], x[0] * x[0], 1; };
constexpr auto curvature = [](const auto& x, auto& h) {
  h.coeffRef(0, 0) = 2 * x[1], h.coeffRef(1, 0) = 2 * x[0];
};
constexpr auto jacobian = [](const auto& x, auto& j) {
  j.coeffRef(0, 0) = x[2], j.coeffRef(0, 2) = x[0];
  j.coeffRef(1, 1) = 2 * x[1], j.coeffRef(1, 2) = -1;
};
constexpr auto row_curvature = [](const auto&, const auto& y, auto& h) {
  h.coeffRef(2, 0) = y[0], h.coeffRef(1, 1) = 2 * y[1];
};

const VectorXd at = vector({1, 2, 3});
const Derivatives expected{.objective = 5,
                           .values = vector({3, 1}),
                           .gradient = vector({4, 1, 1}),
                           .product = vector({5.5, 9, -0.5}),
                           .jacobian = MatrixXd{{3, 0, 1}, {0, 4, -1}},
                           .hessian = MatrixXd{{2.8, 0, 0}, {1.4, 4, 0}, {0.5, 0, 0}}};

auto fixed() { return hs::minimize<3>(objective).subject_to(hs::equal(pair)); }
auto taped() {
  return hs::minimize(3, objective).subject_to(hs::equal(hs::in_place(2, pair_in_place)));
}

auto black_box() {
  return hs::minimize(3, [](const VectorXd& x) { return objective(x); })
      .subject_to(hs::equal(hs::black_box(pair)));
}

auto sparse_by_hand(const MatrixXd& shape = expected.jacobian) {
  const Eigen::SparseMatrix<double> rows = shape.sparseView(),
                                    lower = expected.hessian.sparseView();
  return hs::minimize(3, hs::with_gradient(objective, gradient).with_hessian(lower, curvature))
      .subject_to(hs::equal(hs::with_jacobian(pair, rows, jacobian).with_hessian(row_curvature)));
}

TEST_CASE("every source of derivatives gives the same problem") {
  CHECK(difference(derivatives_of(fixed(), at), expected) < 1e-15);
  CHECK(difference(derivatives_of(taped(), at), expected) < 1e-15);
  CHECK(difference(derivatives_of(sparse_by_hand(), at), expected) < 1e-15);
  CHECK(difference(derivatives_of(black_box(), at), expected) < 1e-9);

  const auto single = hs::minimize<3, float>(objective).subject_to(
      hs::equal(hs::in_place(2, pair_in_place), Eigen::Vector2d(1, 2)));
  CHECK(difference(derivatives_of(single, at), expected) < 1e-6);

  const auto dense = hs::minimize<3>(hs::with_gradient(objective, gradient).with_hessian(curvature))
                         .subject_to(hs::equal(hs::with_jacobian(pair, jacobian)));
  CHECK(difference(derivatives_of(dense, at), expected) < 1e-15);

  const auto product = hs::minimize<3>(objective).subject_to(
      hs::equal(hs::with_product(pair, [](const auto& x, const auto& y, auto& out) {
        out << y[0] * x[2], 2 * y[1] * x[1], y[0] * x[0] - y[1];
      })));
  CHECK(difference(derivatives_of(product, at), expected) < 1e-15);

  static_assert(hs::HasDenseJacobian<decltype(fixed())> && hs::HasDenseHessian<decltype(fixed())>);
  static_assert(hs::HasSparseJacobian<decltype(taped())> &&
                hs::HasSparseHessian<decltype(taped())>);
  static_assert(hs::HasSparseHessian<decltype(sparse_by_hand())>);
  static_assert(!hs::HasHessian<decltype(black_box())> && !hs::HasHessian<decltype(dense)>);
  static_assert(hs::Problem<decltype(product)> && !hs::HasJacobian<decltype(product)>);
}

TEST_CASE("rows keep their order, bounds and names") {
  const MatrixXd matrix{{1, 0, 2}, {0, 3, 0}};
  auto problem = hs::minimize<3>(objective).subject_to(
      hs::at_most([&](const auto& x) { return matrix * x; }, 4).named("counted at set-up"),
      hs::at_least(objective, -1),
      hs::between(hs::linear(matrix), vector({1, 2}) * 2, 9.0f).named("linear"));
  VectorXd lower(5), upper(5);
  problem.row_bounds(lower, upper);
  CHECK(lower == vector({-hs::infinity, -hs::infinity, -1, 2, 4}));
  CHECK(upper == vector({4, 4, hs::infinity, 9, 9}));
  CHECK(problem.row_name(1) == "counted at set-up");
  CHECK(problem.row_name(2).empty());
  CHECK(problem.row_name(3) == "linear");

  const Derivatives all = derivatives_of(problem, at);
  CHECK(distance(all.values, {7, 6, 5, 7, 6}) == 0);
  CHECK(all.jacobian.topRows(2) == matrix);
  CHECK(all.jacobian.bottomRows(2) == matrix);

  problem.constraint<1>().lower = 3;
  problem.row_bounds(lower, upper);
  CHECK(lower[2] == 3);
}

TEST_CASE("misuse of the builder is named") {
  const auto start = hs::minimize<3>(objective);
  const auto whole = [](const auto& x) { return x.head(2).eval(); };
  CHECK(rejects([] { (void)hs::minimize(0, objective); }, "at least 1 variable"));
  CHECK(rejects([] { (void)hs::between(objective, 2, 1); }, "lower bound 2"));
  CHECK(rejects([] { (void)hs::equal(objective, NAN); }, "lower bound nan"));
  CHECK(rejects([&] { (void)start.subject_to(hs::equal(pair, at)); }, "bound has 3 entries"));
  CHECK(rejects([&] { (void)start.within(hs::Box(vector({0, 0}), 1.0)); }, "the set has 2"));
  CHECK(rejects([&] { (void)start.subject_to(hs::equal(hs::linear(MatrixXd::Ones(1, 2)))); },
                "matrix has 2 entries"));
  CHECK(rejects([&] { derivatives_of(start.subject_to(hs::equal(whole, at)), at); },
                "result has 2 entries, but 3"));
  CHECK(rejects([&] { (void)hs::minimize<3>(whole).rows(); }, "objective's result has 2"));
  const auto too_short = [](const auto&, VectorXd& g) { g.setZero(2); };
  CHECK(
      rejects([&] { derivatives_of(hs::minimize(3, hs::with_gradient(objective, too_short)), at); },
              "the gradient is 2 by 1"));
  CHECK(rejects([] { derivatives_of(sparse_by_hand(MatrixXd::Identity(2, 3)), at); },
                "no longer has its declared pattern"));
}

TEST_CASE("an expression of a temporary is refused before it is read") {
  const auto dangling = [](const auto& x) { return x - Eigen::Vector3d(1, 2, 3); };
  CHECK(rejects([&] { (void)hs::minimize<3>(objective).subject_to(hs::equal(dangling)).rows(); },
                ".eval()"));
}

TEST_CASE("finite differences stay inside the bounds and beside a domain's edge") {
  const hs::Box box(vector({0, 0, 0.5, 1, -9}), vector({1, 1, 0.5, 1 + 1e-6, 9}));
  bool outside = false;
  const auto watched = [&](const VectorXd& x) {
    for (Index j = 0; j < 5; ++j) outside |= x[j] < box.lower(j) || x[j] > box.upper(j);
    return x[4] < 0 ? NAN : x.array().exp().sum();
  };
  const auto all = derivatives_of(hs::minimize(5, watched).within(box), vector({0, 1, 0.5, 1, 0}));
  CHECK(distance(all.gradient, {1, std::exp(1), 0, std::exp(1), 1}) < 1e-7);
  CHECK(!outside);
}

TEST_CASE("derivatives allocate nothing after set-up") {
  const auto check = [](const auto& problem) {
    using P = decltype(problem);
    hs::Evaluator<P> evaluator(problem);
    hs::PointOf<P> x = at, slopes = at;
    hs::RowsOf<P> rows = vector({1, 1});
    auto first = evaluator.make_jacobian();
    CHECK(hs::testing::allocations_in([&] {
            problem.evaluate(x, rows);
            problem.derivatives(x, slopes, first);
            problem.lagrangian_gradient(x, rows, slopes);
          }) == 0);
    if constexpr (hs::HasHessian<P>) {
      auto second = evaluator.make_hessian();
      CHECK(hs::testing::allocations_in([&] { problem.hessian(x, 1, rows, second); }) == 0);
    }
  };
  check(fixed());
  check(taped());
  check(black_box());
  check(sparse_by_hand());
}

TEST_CASE("threads share one const problem") {
  const auto problem = taped();
  std::array<double, 4> errors{};
  std::vector<std::thread> threads;
  for (double& error : errors) {
    threads.emplace_back([&problem, &error] {
      for (int k = 0; k < 200; ++k) error += difference(derivatives_of(problem, at), expected);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const double error : errors) CHECK(error < 1e-12);
}

TEST_CASE("a function may use its own problem while it is being differentiated") {
  std::function<void()> inner;
  const auto problem = hs::minimize(3, [&](const auto& x) {
    const auto first = x[0] * x[0];
    if (hs::autodiff::Active<NumberOf<decltype(x)>> && inner) std::exchange(inner, nullptr)();
    return first * x[1] + x[2];
  });
  inner = [&] { CHECK(distance(derivatives_of(problem, 2 * at).gradient, {16, 4, 1}) == 0); };
  CHECK(distance(derivatives_of(problem, at).product, expected.gradient) == 0);
  CHECK(!inner);
}

}  // namespace problem_tests::builder
