#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"

namespace hestenes {

template <class P>
struct DefaultMethod {
  using type = NewtonMultipliers;
};

}  // namespace hestenes
