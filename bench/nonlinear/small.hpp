#pragma once

#include "nonlinear/designs.hpp"
#include "nonlinear/small_equalities.hpp"
#include "nonlinear/small_inequalities.hpp"

namespace nonlinear {

using HockSchittkowski =
    std::tuple<Hs71, Hs100, Hs35, Hs39, Hs40, Hs43, Hs60, Hs63, Hs65, Hs77, Hs78, Hs79>;

/// Those that are solved to the coarse accuracy as well.
using CoarseProblems = std::tuple<Hs71, Silo, Enclosure, Arm>;

template <class Problems, class Visitor>
void for_each_problem(Visitor visit) {
  std::apply([&](auto... problem) { (visit(problem), ...); }, Problems{});
}

}  // namespace nonlinear
