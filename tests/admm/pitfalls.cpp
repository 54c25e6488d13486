#include "support/pitfalls.hpp"

#include <Eigen/Cholesky>

#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/methods/quadratic/quadratic_method.hpp"
#include "support/repeated.hpp"
#include "terms.hpp"

namespace pitfall_tests {

using namespace hestenes;
using namespace hestenes::testing;
using admm_terms::AnyMap;
using admm_terms::Smooth;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Program = QuadraticProgram<double>;

/// A problem with a quadratic objective and linear rows, in the forms that ADMM takes.
struct Forms {
  explicit Forms(WithJacobian problem)
      : size(problem.variables()),
        count(problem.rows()),
        hessian(size, size),
        linear(size),
        rows(MatrixXd::Zero(count + size, size)),
        lower(count + size),
        upper(count + size) {
    VectorXd offsets(count);
    VectorXd gradient(size);
    DenseJacobian<double> jacobian(count, size);
    problem.evaluate(VectorXd::Zero(size), offsets);
    problem.derivatives(VectorXd::Zero(size), linear, jacobian);
    rows << jacobian, MatrixXd::Identity(size, size);
    problem.row_bounds(lower, upper);
    lower.head(count) -= offsets;
    upper.head(count) -= offsets;
    for (Index j = 0; j < size; ++j) {
      problem.derivatives(1024 * VectorXd::Unit(size, j), gradient, jacobian);
      hessian.col(j) = (gradient - linear) / 1024;
      lower[count + j] = problem.box.lower(j);
      upper[count + j] = problem.box.upper(j);
    }
    hessian.triangularView<Eigen::StrictlyUpper>() = hessian.transpose().eval();
  }

  [[nodiscard]] Program program() const { return {hessian, linear, rows, lower, upper}; }

  [[nodiscard]] auto split() const {
    return Split(Quadratic(hessian, linear), AnyMap(Box(lower, upper)), rows);
  }

  /// One shard holds the objective, and each other a row.
  [[nodiscard]] auto consensus() const {
    std::vector<AnyMap> shards(count + 1, Everywhere());
    shards[count].size = size;
    shards[count].prox = [*this](View<double> x, double step) {
      const MatrixXd system = MatrixXd::Identity(size, size) + step * hessian;
      x = system.llt().solve(VectorXd(x - step * linear));
    };
    shards[count].value = [*this](const View<double>& x) {
      return x.dot(hessian * x / 2 + linear);
    };
    for (Index i = 0; i < count; ++i) {
      shards[i].prox = [*this, i](View<double> x, double /*step*/) {
        const double value = rows.row(i).dot(x);
        const double excess = value - std::clamp(value, lower[i], upper[i]);
        if (excess != 0) x -= excess / rows.row(i).squaredNorm() * rows.row(i).transpose();
      };
    }
    return Consensus(shards, AnyMap(Box(lower.tail(size), upper.tail(size))));
  }

  Index size;
  Index count;
  MatrixXd hessian;
  VectorXd linear;
  MatrixXd rows;  ///< the problem's, and then one for each variable
  VectorXd lower;
  VectorXd upper;
};

std::vector<Pitfall<>> quadratic_pitfalls() {
  auto list = pitfalls();
  std::erase_if(list, [](const Pitfall<>& one) { return one.shape != Shape::convex_quadratic; });
  return list;
}

TEST_CASE("both methods for a quadratic program avoid every pitfall") {
  for (const auto& pitfall : quadratic_pitfalls()) {
    const Program program = Forms(pitfall.problem).program();
    check_right(pitfall, solve(program, pitfall.start));
    INFO("ADMM alone");
    check_right(pitfall, solve(program, pitfall.start, Admm()));
  }
}

TEST_CASE("two-block ADMM avoids every pitfall, or gives up on two") {
  for (const auto& pitfall : quadratic_pitfalls()) {
    const auto split = Forms(pitfall.problem).split();
    // It does not rescale rows, and needs x at rest to prove infeasibility.
    if (pitfall.name == "rows of unlike scale" || pitfall.name.starts_with("a falling")) {
      check_honest(pitfall, solve(split, pitfall.start, {.max_iterations = 1000}));
    } else {
      check_right(pitfall, solve(split, pitfall.start));
    }
  }
}

TEST_CASE("consensus ADMM avoids every pitfall, or gives up on two") {
  for (auto& pitfall : quadratic_pitfalls()) {
    const auto consensus = Forms(pitfall.problem).consensus();
    pitfall.multipliers = {};
    // It does not rescale variables, and needs x at rest to prove infeasibility.
    if (pitfall.name == "variables of unlike scale" || pitfall.name.starts_with("a falling")) {
      check_honest(pitfall, solve(consensus, pitfall.start));
    } else {
      check_right(pitfall, solve(consensus, pitfall.start));
    }
  }
}

TEST_CASE("ADMM on a problem's rows claims nothing false at any pitfall") {
  for (auto& pitfall : pitfalls()) {
    check_honest(pitfall, solve(pitfall.problem, pitfall.start, Admm(), {.max_iterations = 300}));
    CHECK_FALSE(pitfall.problem.strayed);
  }
}

TEST_CASE("a multiplier on a slack row does not pass for a solution of ADMM") {
  const Forms forms(
      WithJacobian(1, {from(3)}, [](auto* x, auto* c) { return square((c[0] = x[0]) - 1.0); }));
  const Program program = forms.program();
  const auto split = forms.split();
  const VectorXd x = vector({5});
  const VectorXd y = vector({-8, 0});
  CHECK(distance(solve(program, {x, y}).x, {3}) < 1e-5);
  CHECK(distance(solve(program, {x, y}, Admm()).x, {3}) < 1e-5);
  CHECK(distance(solve(split, {x, y}).x, {3}) < 1e-5);
  CHECK(rejects([&] { solve(program, {x, -y}); }, "start multipliers[0]"));
}

TEST_CASE("no form of ADMM keeps anything of an earlier run") {
  const auto at = [](double origin) { return Forms(steering(origin)); };
  const auto check_program = [&](const auto& method) {
    Solver solver(at(3).program(), method);
    check_resolves(solver, [&](double origin) { solver.problem() = at(origin).program(); }, {10});
  };
  check_program(QuadraticMethod());
  check_program(Admm());
  INFO("two blocks");
  Solver split(at(3).split());
  check_resolves(split, [&](double origin) { split.problem() = at(origin).split(); }, {10});
  INFO("consensus");
  Solver consensus(at(3).consensus());
  check_resolves(consensus,
                 [&](double origin) {
                   std::ranges::copy(at(origin).consensus().shards(),
                                     consensus.problem().shards().begin());
                 },
                 {10});
}

TEST_CASE("at any limit, a program's result is a feasible point with its own values") {
  const Program program = Forms(three_kinds_of_row<WithJacobian>()).program();
  for (Count most = 1; most <= 20; ++most) {
    for (const Options& options : {Options{.max_iterations = most}, {.max_evaluations = most}}) {
      for (const auto& result :
           {solve(program, vector({0, 1, 3}), options),
            solve(program, vector({0, 1, 3}), Admm({.polish = false}), options)}) {
        const double objective = (result.x - vector({3, -1, 0})).squaredNorm() - 10;
        CHECK(std::abs(result.objective - objective) < 1e-12);
        CHECK((result.objective <= 12 && result.residuals.feasibility <= 1e-6));
        CHECK(result.evaluations <= options.max_evaluations);
      }
    }
  }
}

TEST_CASE("a smooth block stays in its box and its domain, and its exception passes through") {
  int countdown = 0;
  bool outside = false;
  // With 2‖x‖₁ its minimum is (0.1, 0).
  Smooth term{2,
              [&](const VectorXd& x, VectorXd& gradient) {
                require(--countdown != 0, "from the model");
                outside |= max_norm(x) > 6;
                gradient << 8 - 1 / x[0], 2 * x[1] - 1;
                return 8 * x[0] - std::log(x[0]) + square(x[1] - 0.5);
              },
              Box(-6.0, 6.0)};
  const Split split(term, AnyMap(L1Norm(2)));
  const Consensus consensus(std::vector{term}, AnyMap(L1Norm(2)));
  const auto check = [&](const auto& problem) {
    Solver<decltype(problem), Admm<>> solver(problem);
    const Result<double> fresh = solver.solve(vector({5, 9}));
    INFO(fresh);
    CHECK(fresh.solved());
    CHECK(distance(fresh.x, {0.1, 0}) < 1e-5);
    CHECK(solver.solve(vector({-1, 0})).status == Status::evaluation_error);
    for (const int fatal : {1, 3, 12}) {
      countdown = fatal;
      CHECK(rejects([&] { solver.solve(vector({5, 9})); }, "from the model"));
      CHECK(same_run(solver.solve(vector({5, 9})), fresh));
    }
  };
  check(split);
  check(consensus);
  CHECK(!outside);
}

TEST_CASE("ADMM solvers in threads give the bits of serial runs") {
  const auto check = [](const auto& form) {
    check_threads([&](double k) -> Result<double> {
      const auto problem = std::invoke(form, Forms(pulled_to(k)));
      return solve(problem, vector({0, 0}));
    });
  };
  check(&Forms::program);
  check(&Forms::split);
  check(&Forms::consensus);
}

TEST_CASE("a large sparse program stays sparse") {
  // Its dense rows would take 400 MB.
  constexpr Index size = 10'000;
  const VectorXd target = vector({1, -1}).replicate(size / 2, 1);
  SparseMatrix<double> identity(size, size);
  identity.setIdentity();
  SparseMatrix<double> rows(size / 2, size);
  rows.reserve(Eigen::VectorXi::Ones(size));
  for (Index j = 0; j < size; ++j) rows.insert(j / 2, j) = target[j];
  const VectorXd ones = VectorXd::Ones(size / 2);
  const Program program(identity, -target, rows, -infinity * ones, ones);
  const Split split(Quadratic(identity, -target), AnyMap(Box(-infinity, 1.0)), rows);
  const VectorXd zero = VectorXd::Zero(size);
  CHECK(distance(solve(program, zero).x, target / 2) < 1e-5);
  CHECK(distance(solve(split, zero).x, target / 2) < 1e-5);
}

}  // namespace pitfall_tests
