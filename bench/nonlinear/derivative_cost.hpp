#pragma once

#include "hestenes/problem/checker.hpp"
#include "nonlinear/harness.hpp"

namespace nonlinear {

/// Registers the time of one call for gradient and Jacobian, and of one for the Hessian.
template <class P, class Make>
void add_derivative_cost(const P& problem, const std::string& form, Make make) {
  for (const bool second : {false, true}) {
    const std::string what = second ? "_hessian" : "_jacobian";
    add_benchmark(name_of(problem) + what, form, [=](benchmark::State& state) {
      auto model = make(problem);
      using Model = decltype(model);
      hs::PointOf<Model> x = problem.start().array() + 0.1, gradient = x;
      hs::RowsOf<Model> multipliers = hs::RowsOf<Model>::Ones(model.rows());
      if (!hs::check_derivatives(model, x, {.max_variables = 16}).ok()) {
        return state.SkipWithError("wrong derivatives");
      }
      hs::Evaluator<Model&> evaluator(model);
      auto jacobian = evaluator.make_jacobian();
      auto hessian = evaluator.make_hessian();
      for (void* escaped : std::array<void*, 5>{&x, &gradient, &multipliers, &jacobian, &hessian}) {
        benchmark::DoNotOptimize(escaped);
      }
      for ([[maybe_unused]] auto _ : state) {
        second ? model.hessian(x, 1, multipliers, hessian)
               : model.derivatives(x, gradient, jacobian);
        benchmark::ClobberMemory();
      }
    });
  }
}

}  // namespace nonlinear
