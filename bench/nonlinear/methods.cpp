#include "hestenes/inner/conjugate_gradient.hpp"
#include "hestenes/inner/truncated_newton.hpp"
#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/methods/multipliers/method_of_multipliers.hpp"
#include "hestenes/methods/primal_dual/extragradient.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "nonlinear/built.hpp"
#include "nonlinear/ours.hpp"
#include "nonlinear/small.hpp"

// The methods that need first derivatives only, on the default's problems.

namespace nonlinear {
namespace {

template <class Method>
void add_every_form(const std::string& name, Method method) {
  add_once(Hs71(), name + " builder", through_builder<double>, method);
  add_once(Hs71(), name + " struct", as_struct, method);
  add_once(Hs71(), name + " builder", through_builder<float>, method, bench::coarse);
  for (const Index n : {1000, 10'000}) {
    add_once(Lukvle1{n}, name + " terms", through_builder<double>, method);
  }
}

[[maybe_unused]] const bool registered = [] {
  add_every_form("MethodOfMultipliers", hs::MethodOfMultipliers());
  add_every_form("PrimalDual()", hs::PrimalDual());
  add_once(Unicycle(), "MethodOfMultipliers struct", as_struct, hs::MethodOfMultipliers());
  add_once(Hs71(), "ConjugateGradient struct", as_struct,
           hs::MethodOfMultipliers(hs::ConjugateGradient()));
  add_once(Hs71(), "TruncatedNewton struct", as_struct,
           hs::MethodOfMultipliers(hs::TruncatedNewton()));
  add_once(Hs71(), "QuadraticPenalty struct", as_struct, hs::QuadraticPenalty(), bench::coarse);
  add_once(Hs35(), "Admm struct", as_struct, hs::Admm());
  add_once(Hs35(), "Extragradient struct", as_struct,
           hs::Extragradient(hs::GradientDescent({.step = 0.1}), {.dual_step = 0.1}));
  return true;
}();

}  // namespace
}  // namespace nonlinear
