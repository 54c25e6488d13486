// error: PrimalDual needs a problem
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/problem/for_all.hpp"
#include "hestenes/sets/box.hpp"

int main() {
  namespace hs = hestenes;
  const auto psi = [](const auto& x, const auto& w) { return w[0] - x[0]; };
  const auto problem = hs::minimize<1>([](const auto& x) {
                         return x[0];
                       }).subject_to(hs::for_all<1>(hs::Box(0.0, 1.0), psi));
  hs::solve(problem, Eigen::VectorXd::Zero(1),
            hs::PrimalDual(hs::GradientDescent(), hs::GradientAscent()));
}
