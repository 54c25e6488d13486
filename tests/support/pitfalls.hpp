#pragma once

#include "hestenes/core/result.hpp"
#include "support/catch.hpp"
#include "support/formulas.hpp"

// Small problems on which solvers are known to go wrong, with their analytic answers.

namespace hestenes::testing {

enum class Shape { convex_quadratic, other };

template <class P = WithJacobian>
struct Pitfall {
  std::string name;
  Shape shape;
  P problem;
  Eigen::VectorXd start;
  Status status;
  Eigen::VectorXd x = {};            ///< empty unless it is unique
  Eigen::VectorXd multipliers = {};  ///< the same
  double accuracy = 2e-5;            ///< of x, relative to each entry that is not 0
};

namespace catalogue {

template <class P>
struct List : std::vector<Pitfall<P>> {
  using Entries = std::initializer_list<double>;

  void fails(const std::string& name, Shape shape, const P& problem, Entries start, Status status) {
    this->push_back({name, shape, problem, vector(start), status});
  }

  void solves(const std::string& name, Shape shape, const P& problem, Entries start, Entries x,
              Entries multipliers = {}) {
    this->push_back(
        {name, shape, problem, vector(start), Status::solved, vector(x), vector(multipliers)});
  }
};

using enum Shape;

template <class P>
void add_verdicts(List<P>& list) {
  const auto disc = [](auto* x, auto* c) {
    c[1] = x[0] + x[1];
    return c[0] = square(x[0]) + square(x[1]);
  };
  list.fails("a disc and a far half-plane", other, P(2, {up_to(1), from(3)}, disc), {0.5, 0},
             Status::infeasible);
  const auto gap = [](auto* x, auto* c) {
    c[0] = c[1] = x[0] + x[1];
    return square(x[0]) + square(x[1]);
  };
  list.fails("a narrow gap", convex_quadratic, P(2, {from(1.001), up_to(1)}, gap), {0, 0},
             Status::infeasible);
  const auto valley = [](auto* x, auto* c) {
    c[0] = x[0] - x[1];
    c[1] = x[1];
    return -x[0] - x[1];
  };
  list.fails("an endless valley", convex_quadratic, P(2, {exactly(1), from(0)}, valley), {1, 0},
             Status::unbounded);
  const auto falling = [](auto* x, auto* c) {
    c[0] = square(x[0]) + 1.0;
    return -x[1];
  };
  list.fails("a falling objective without a feasible point", other, P(2, {up_to(0)}, falling),
             {1, 0}, Status::infeasible);
  const auto slot = [](auto* x, auto* c) {
    c[0] = c[1] = x[0];
    return -x[1];
  };
  list.fails("a falling objective between two half-planes", convex_quadratic,
             P(2, {up_to(0), from(1)}, slot), {0, 0}, Status::infeasible);
  const auto quartic = [](auto* x, auto* c) {
    c[0] = c[1] = x[0];
    return square(x[1]) - square(square(x[0]));
  };
  list.solves("a quartic that no penalty holds", other, P(2, {up_to(1), from(0.5)}, quartic),
              {3, 1}, {1, 0}, {4, 0});
}

template <class P>
void add_scales(List<P>& list) {
  for (const auto& [name, scale] : {std::pair("a tiny objective", 1e-10),
                                    {"a plain objective", 1.0},
                                    {"a huge objective", 1e10}}) {
    const auto bowl = [s = scale](auto* x, auto* c) {
      c[0] = x[0] + x[1];
      return s * (square(x[0] - 3.0) + square(x[1] + 1.0));
    };
    list.solves(name, convex_quadratic, P(2, {up_to(1)}, bowl), {0, 0}, {2.5, -1.5}, {scale});
  }
  const auto rows = [](auto* x, auto* c) {
    c[0] = 1e8 * (x[0] - 1.0);
    c[1] = 1e-8 * (x[1] - 1.0);
    return square(x[0] - 2.0) + square(x[1] - 2.0);
  };
  list.solves("rows of unlike scale", convex_quadratic, P(2, {up_to(0), up_to(0)}, rows), {0, 0},
              {1, 1}, {2e-8, 2e8});
  const auto columns = [](auto* x, auto* c) {
    c[0] = 1e-4 * x[0] + 1e4 * x[1];
    return square(1e-4 * x[0] - 1.0) + square(1e4 * x[1] - 1.0);
  };
  list.solves("variables of unlike scale", convex_quadratic, P(2, {exactly(1)}, columns), {0, 0},
              {5000, 5e-5}, {1});
}

template <class P>
void add_domains(List<P>& list) {
  const P logarithm(1, {up_to(0)}, [](auto* x, auto* c) {
    c[0] = -std::log(x[0] - 2.0);
    return square(x[0] - 1.0);
  });
  list.fails("NaN in a row at the start", other, logarithm, {1}, Status::evaluation_error);
  list.solves("NaN in a row nearby", other, logarithm, {5}, {3}, {4});
  const auto barrier = [](auto* x, auto* c) {
    c[0] = x[0] + x[1];
    return 8.0 * x[0] - std::log(x[0]) + square(x[1] - 1.0);
  };
  list.solves("NaN in the objective nearby", other, P(2, {up_to(0.1)}, barrier), {5, 0}, {0.1, 0},
              {2});

  P edge(2, {up_to(1.5)}, [](auto* x, auto* c) {
    c[0] = x[0] + x[1];
    return x[0] * std::sqrt(x[0]) + x[0] + (1.0 - x[1]) * std::sqrt(1.0 - x[1]) - x[1];
  });
  edge.within(vector({0, 0}), vector({1, 1}));
  list.solves("NaN outside the box", other, edge, {0.5, 0.5}, {0, 1}, {0});
  list.solves("a start just outside the box", other, edge, {-1e-17, 1}, {0, 1}, {0});
  list.solves("a start far outside the box", other, edge, {-3, 4}, {0, 1}, {0});

  P fixed(3, {exactly(3)}, [](auto* x, auto* c) {
    c[0] = x[0] + x[1] + x[2];
    return square(x[0] - 1.0) + square(x[1] - 2.0) + square(x[2] - 3.0);
  });
  fixed.within(vector({-infinity, 0.5, -infinity}), vector({infinity, 0.5, infinity}));
  list.solves("one fixed variable", convex_quadratic, fixed, {0, 0, 0}, {0.25, 0.5, 2.25}, {1.5});
  fixed.within(vector({1, 0.5, 1.5}), vector({1, 0.5, 1.5}));
  list.solves("all fixed", convex_quadratic, fixed, {0, 0, 0}, {1, 0.5, 1.5});
  fixed.within(vector({1, 1, 2}), vector({1, 1, 2}));
  list.fails("all fixed off the row", convex_quadratic, fixed, {0, 0, 0}, Status::infeasible);
}

template <class P>
void add_degenerate(List<P>& list) {
  const auto redundant = [&](const char* name, Interval first, Interval second, double factor) {
    const auto sums = [factor](auto* x, auto* c) {
      c[0] = x[0] + x[1] + x[2];
      c[1] = factor * c[0];
      return square(x[0]) + 2.0 * square(x[1]) + 3.0 * square(x[2]);
    };
    list.solves(name, convex_quadratic, P(3, {first, second}, sums), {0, 0, 0}, {6, 3, 2});
  };
  redundant("a repeated row", exactly(11), exactly(22), 2);
  redundant("a constant row", exactly(11), exactly(0), 0);
  redundant("an equality as two inequalities", up_to(11), from(11), 1);
  const auto cusp = [](auto* x, auto* c) {
    c[0] = square(x[0]);
    return x[0] + square(x[1]);
  };
  list.solves("no multiplier", other, P(2, {up_to(0)}, cusp), {1, 1}, {0, 0});
  list.back().accuracy = 1.1e-3;

  const auto surplus = [](auto* x, auto* c) {
    c[0] = square(x[0]) + square(x[1]);
    c[1] = x[0] + 2.0 * x[1];
    c[2] = x[0] * x[1];
    return x[0] + x[1];
  };
  list.solves("surplus equalities", other, P(2, {exactly(25), exactly(11), exactly(12)}, surplus),
              {2, 3}, {3, 4});
  list.fails("surplus equalities that disagree", other,
             P(2, {exactly(25), exactly(11), exactly(13)}, surplus), {2, 3}, Status::infeasible);
  const auto circle = [](double shift) {
    return P(2, {exactly(4)}, [shift](auto* x, auto* c) {
      c[0] = square(x[0]) + square(x[1]);
      return square(x[0] - 3 * shift) + square(x[1] - 4 * shift);
    });
  };
  list.solves("a zero Jacobian", other, circle(0.1), {0, 0}, {1.2, 1.6}, {-0.75});
  list.solves("every gradient zero", other, circle(0), {0, 0}, {}, {-1});
}

template <class P>
void add_plain(List<P>& list) {
  list.solves("three kinds of row", convex_quadratic, three_kinds_of_row<P>(), {0, 0, 0}, {1, 0, 3},
              {4, -2, -6});
  const auto linear = [](auto* x, auto* c) { return c[0] = x[0]; };
  list.solves("a linear objective", convex_quadratic, P(1, {exactly(1)}, linear), {0}, {1}, {-1});
  const auto concave = [](auto* x, auto* c) { return -square(c[0] = x[0]); };
  list.solves("a concave objective", other, P(1, {exactly(1)}, concave), {0}, {1}, {2});
  const auto free = [](auto* x, auto* /*c*/) { return square(x[0] - 3.0); };
  list.solves("no row", convex_quadratic, P(1, {}, free), {0}, {3});
  const auto level = [](auto* x, auto* c) { return 0.0 * (c[0] = x[0] + x[1]); };
  list.solves("no objective", convex_quadratic, P(2, {exactly(1)}, level), {0, 0}, {}, {0});
}

}  // namespace catalogue

template <class P = WithJacobian>
std::vector<Pitfall<P>> pitfalls() {
  catalogue::List<P> list;
  catalogue::add_verdicts(list);
  catalogue::add_scales(list);
  catalogue::add_domains(list);
  catalogue::add_degenerate(list);
  catalogue::add_plain(list);
  return list;
}

/// The largest error of an entry, relative unless the entry is 0. Empty entries expect nothing.
inline double relative_error(const Eigen::VectorXd& actual, const Eigen::VectorXd& expected) {
  if (expected.size() == 0) return 0;
  const Eigen::VectorXd units = (expected.array() == 0).select(1, expected);
  return distance(actual.head(expected.size()).cwiseQuotient(units), expected.cwiseQuotient(units));
}

/// The method may give up, but what it claims is true.
template <class P>
void check_honest(const Pitfall<P>& pitfall, const Result<double>& result) {
  INFO(pitfall.name << ": " << result);
  CHECK((all_finite(result.x) && all_finite(result.multipliers)));
  const bool claims =
      result.solved() || result.status == Status::infeasible || result.status == Status::unbounded;
  if (claims || pitfall.status == Status::evaluation_error) CHECK(result.status == pitfall.status);
  if (!result.solved()) return;
  CHECK(relative_error(result.x, pitfall.x) < pitfall.accuracy);
  CHECK(relative_error(result.multipliers, pitfall.multipliers) < 1e-4);
}

template <class P>
void check_right(const Pitfall<P>& pitfall, const Result<double>& result) {
  check_honest(pitfall, result);
  INFO(pitfall.name << ": " << result);
  CHECK(result.status == pitfall.status);
}

/// Three inputs in [−1, 1] steer a state from `origin` to 1 or below. From 3 they are
/// (−1, −1, −0.5), and from 10 there is no way.
template <class P = WithJacobian>
P steering(const double& origin) {
  P problem(3, {up_to(1)}, [&origin](auto* u, auto* c) {
    c[0] = origin + u[0] + u[1] + u[2];
    return square(origin + u[0]) + square(origin + u[0] + u[1]) + square(c[0]) + square(u[0]) +
           square(u[1]) + square(u[2]);
  });
  problem.within(vector({-1, -1, -1}), vector({1, 1, 1}));
  return problem;
}

/// Solved by (k/2, −k/2).
template <class P = WithJacobian>
P pulled_to(double k) {
  return P(2, {up_to(0)}, [k](auto* x, auto* c) {
    c[0] = x[0] + x[1];
    return square(x[0] - k) + square(x[1]);
  });
}

}  // namespace hestenes::testing
