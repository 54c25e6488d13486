#include "nonlinear/small.hpp"

#include "hestenes/solve.hpp"
#include "nonlinear/built.hpp"
#include "nonlinear/ours.hpp"

namespace nonlinear {

[[maybe_unused]] static const bool registered = [] {
  for_each_problem<HockSchittkowski>([](auto problem) {
    add_ours(problem, "builder", through_builder<double>);
    add_ours(problem, "struct", as_struct);
  });
  for_each_problem<Designs>(
      [](auto problem) { add_ours(problem, "builder", through_builder<double>); });
  for_each_problem<CoarseProblems>([](auto problem) {
    add_once(problem, "builder", through_builder<float>, hs::Automatic(), bench::coarse);
  });
  return true;
}();

}  // namespace nonlinear
