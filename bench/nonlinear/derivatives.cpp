#include "hestenes/problem/checker.hpp"
#include "nonlinear/built.hpp"
#include "nonlinear/harness.hpp"

// One call for the gradient and Jacobian, and one for the Hessian of the Lagrangian.

namespace nonlinear {
namespace {

template <class P, class Make>
void add_derivatives(const P& problem, const std::string& solver, const std::string& form,
                     Make make) {
  for (const bool second : {false, true}) {
    const std::string what = second ? "second derivatives of " : "first derivatives of ";
    bench::add(what + name_of(problem), solver, form, [=](bench::State& state) {
      auto model = make(problem);
      Vector x = problem.start().array() + 0.1, gradient = x;
      const Vector multipliers = Vector::Ones(model.rows());
      if (!hs::check_derivatives(model, x, {.max_variables = 16}).ok()) {
        return state.SkipWithError("wrong derivatives");
      }
      hs::Evaluator<decltype(model)&> evaluator(model);
      auto jacobian = evaluator.make_jacobian();
      auto hessian = evaluator.make_hessian();
      const auto call = [&] {
        second ? model.hessian(x, 1, multipliers, hessian)
               : model.derivatives(x, gradient, jacobian);
      };
      bench::report(state, {bench::measure(call).seconds});
    });
  }
}

[[maybe_unused]] const bool registered = [] {
  const auto add = [](const auto& problem) {
    add_derivatives(problem, "by hand", "", [](const auto& same) { return same; });
    add_derivatives(problem, bench::ours, "terms, double", through_builder<double>);
  };
  add(Unicycle{});
  add(Lukvle1{10'000});
  add_derivatives(Lukvle1{10'000}, bench::ours, "plain functions, double", built_whole);
  return true;
}();

}  // namespace
}  // namespace nonlinear
