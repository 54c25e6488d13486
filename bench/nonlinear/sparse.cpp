#include "hestenes/solve.hpp"
#include "nonlinear/built.hpp"
#include "nonlinear/ours.hpp"

namespace nonlinear {
namespace {

constexpr auto as_terms = through_builder<double>;

/// `update(model, state)` gives the model a new initial state.
template <class Make, class Update>
void add_closed_loop(const std::string& form, Make make, Update update) {
  bench::add("unicycle step", bench::ours, form + " reused, double", [=](bench::State& state) {
    auto model = make(Unicycle{});
    hs::Solver<decltype(model)&, typename hs::DefaultMethod<decltype(model)>::type> solver(model);
    const auto solve = [&](const Unicycle& now, Vector& x, Vector& y, bool warm) {
      update(model, now.state);
      const auto& result = warm ? solver.solve({x, y}) : solver.solve(x);
      x = result.x, y = result.multipliers;
    };
    time_closed_loop(
        state, Unicycle{}, [&](double tolerance) { solver.options().tolerance = tolerance; },
        solve);
  });
}

[[maybe_unused]] const bool registered = [] {
  for (const Index n : {1'000, 10'000, 100'000, 1'000'000}) {
    add_once(Lukvle1{n}, "terms", as_terms, hs::Automatic());
    add_once(Lukvle1{n}, "struct", as_struct, hs::Automatic());
    if (n < 1'000'000) add_once(Lukvle1{n}, "plain functions", built_whole, hs::Automatic());
  }
  add_once(Lukvle1{1000}, "terms", through_builder<float>, hs::Automatic(), bench::coarse);
  add_ours(Unicycle{}, "struct", as_struct);
  add_ours(Unicycle{}, "terms", as_terms);
  add_closed_loop("struct", as_struct,
                  [](Unicycle& model, const Eigen::Vector3d& now) { model.state = now; });
  add_closed_loop("terms", as_terms, [](auto& model, const Eigen::Vector3d& now) {
    auto& initial = model.template constraint<0>();
    initial.lower = initial.upper = now;
  });
  return true;
}();

}  // namespace
}  // namespace nonlinear
