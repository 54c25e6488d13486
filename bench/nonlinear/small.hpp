#pragma once

#include "nonlinear/small_equalities.hpp"
#include "nonlinear/small_inequalities.hpp"

namespace nonlinear {

template <class Visitor>
void for_each_small_problem(Visitor visit) {
  std::apply([&](auto... problem) { (visit(problem), ...); },
             std::tuple<Hs71, Hs100, Hs35, Hs39, Hs40, Hs43, Hs60, Hs63, Hs65, Hs77, Hs78, Hs79>{});
}

}  // namespace nonlinear
