#include "nonlinear/built.hpp"
#include "nonlinear/ours.hpp"
#include "nonlinear/small.hpp"

namespace nonlinear {

[[maybe_unused]] static const bool registered = [] {
  for_each_small_problem([](auto problem) {
    add_ours(problem, "builder", [](const auto& same) { return built(same); });
  });
  return true;
}();

}  // namespace nonlinear
