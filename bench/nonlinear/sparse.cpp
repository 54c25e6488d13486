#include "nonlinear/built.hpp"
#include "nonlinear/ours.hpp"

namespace nonlinear {
namespace {

constexpr auto as_terms = [](const auto& problem) { return built(problem); };

/// `update(model, state)` gives the model a new initial state.
template <class Make, class Update>
void add_closed_loop(const std::string& form, Make make, Update update) {
  add_benchmark("unicycle_closed_loop", form + "_reused", [=](benchmark::State& state) {
    auto model = make(Unicycle{});
    hs::Solver<decltype(model)&, typename hs::DefaultMethod<decltype(model)>::type> solver(model);
    double steps = 0, solves = 0;
    const auto solve = [&](const Unicycle& now, Vector& x, Vector& y, bool warm) {
      update(model, now.state);
      const auto& result = warm ? solver.solve({x, y}) : solver.solve(x);
      x = result.x, y = result.multipliers;
      if (warm) steps += static_cast<double>(result.iterations), ++solves;
    };
    time_closed_loop(
        state, Unicycle{}, [&](double tolerance) { solver.options().tolerance = tolerance; },
        solve);
    state.counters["steps"] = steps / solves;
  });
}

[[maybe_unused]] const bool registered = [] {
  for (const Index n : {1'000, 100'000, 1'000'000}) {
    add_ours(Lukvle1{n}, "struct", as_struct);
    add_ours(Lukvle1{n}, "builder", as_terms);
    if (n < 1'000'000) add_ours(Lukvle1{n}, "whole", built_whole);
  }
  add_ours(Unicycle{}, "struct", as_struct);
  add_ours(Unicycle{}, "builder", as_terms);
  add_closed_loop("struct", as_struct,
                  [](Unicycle& model, const Eigen::Vector3d& now) { model.state = now; });
  add_closed_loop("builder", as_terms, [](auto& model, const Eigen::Vector3d& now) {
    auto& initial = model.template constraint<0>();
    initial.lower = initial.upper = now;
  });
  return true;
}();

}  // namespace
}  // namespace nonlinear
