#pragma once

#include "hestenes/driver/solver.hpp"
#include "nonlinear/harness.hpp"

namespace nonlinear {

inline constexpr auto as_struct = [](const auto& problem) { return problem; };

/// Times `hs::solve` with all its set-up, and `make(problem)`, which gives the problem in one form.
template <class P, class Make, class Method>
void add_once(const P& problem, const std::string& form, Make make, Method method,
              double accuracy = bench::fine) {
  using Scalar = typename decltype(make(problem))::Scalar;
  const std::string setting = form + ", " + bench::scalar_name<Scalar>;
  bench::add(
      bench::workload(name_of(problem), accuracy), bench::ours, setting, [=](bench::State& state) {
        const auto start = problem.start().template cast<Scalar>().eval();
        hs::Vector<Scalar> x;
        bench::report_loosest(state, accuracy, accuracy, [&](double tolerance) -> bench::Trial {
          return {bench::measure([&] {
                    x = hs::solve(make(problem), start, method, {.tolerance = tolerance}).x;
                  }),
                  error_of(problem, x.template cast<double>(), accuracy)};
        });
      });
}

/// The default method once, and in cold solves on one `Solver`.
template <class P, class Make>
void add_ours(const P& problem, const std::string& form, Make make) {
  using Model = decltype(make(problem));
  using Method = typename hs::DefaultMethod<Model>::type;
  add_once(problem, form, make, Method());
  bench::add(name_of(problem), bench::ours, form + " reused, double", [=](bench::State& state) {
    const auto start = problem.start();
    Model model = make(problem);
    hs::Solver<Model&, Method> solver(model);
    bench::report_loosest(state, bench::fine, bench::fine, [&](double tolerance) -> bench::Trial {
      solver.options().tolerance = tolerance;
      return {{bench::measure([&] { solver.solve(start); }).seconds},
              error_of(problem, solver.result().x)};
    });
  });
}

}  // namespace nonlinear
