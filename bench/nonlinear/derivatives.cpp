#include "nonlinear/built.hpp"
#include "nonlinear/derivative_cost.hpp"
#include "nonlinear/small.hpp"

namespace nonlinear {

[[maybe_unused]] static const bool registered = [] {
  const auto add = [](const auto& problem) {
    add_derivative_cost(problem, "struct", [](const auto& same) { return same; });
    add_derivative_cost(problem, "builder", [](const auto& same) { return built(same); });
  };
  add(Hs71{});
  add(Hs100{});
  add(Unicycle{});
  add(Lukvle1{10'000});
  add_derivative_cost(Lukvle1{10'000}, "whole", built_whole);
  return true;
}();

}  // namespace nonlinear
