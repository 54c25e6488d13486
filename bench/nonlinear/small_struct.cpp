#include "nonlinear/ours.hpp"
#include "nonlinear/small.hpp"

namespace nonlinear {

[[maybe_unused]] static const bool registered = [] {
  for_each_small_problem([](auto problem) { add_ours(problem, "struct", as_struct); });
  return true;
}();

}  // namespace nonlinear
