#pragma once

#include "hestenes/inner/minimizer.hpp"
#include "hestenes/methods/admm/blocks/proximal_block.hpp"
#include "hestenes/methods/multipliers/subproblem.hpp"

namespace hestenes::detail {

/// Improves x by `inner_reduction`. False if the function is not finite at x.
template <Real Scalar, class Function, class S>
bool minimize_roughly(Minimizer<Scalar>& minimizer, Function function, const S& set,
                      Vector<Scalar>& x, const Budget& budget) {
  if (!minimizer.begin(function, set, x)) return false;
  const auto enough = static_cast<Scalar>(inner_reduction * minimizer.residual());
  for (int k = 0; k < most_inner_steps && minimizer.residual() > enough; ++k) {
    if (budget.exhausted() || !minimizer.step(function, set)) break;
  }
  x = minimizer.at().x;
  return true;
}

/// A `Problem` without rows: a smooth function, within its set if it has one. L-BFGS solves its
/// step and keeps its curvature pairs, since only a linear term changes from step to step.
template <class F, Real Scalar>
class SmoothBlock {
 public:
  SmoothBlock(F& function, const LinearMap<Scalar>& map)
      : function_(function),
        map_(map),
        minimizer_(map.cols()),
        gradient_(map.cols()),
        rows_(map.rows()) {
    static_assert(std::same_as<ScalarOf<F>, Scalar>, "all blocks need the same scalar type");
    require(function_.evaluator.rows() == 0, "a smooth block cannot have constraint rows, but has ",
            function_.evaluator.rows(), ": state them as its set, or as the coupling");
  }

  void start(const LinearMap<Scalar>& map) {
    map_ = map;
    penalty_ = 0;
    function_.forget();
  }

  static double curvature() { return 0; }
  void confine(View<Scalar> x) { function_.evaluator.set().project(x); }

  bool minimize(const ConstView<Scalar>& target, Scalar penalty, Vector<Scalar>& x,
                Budget& budget) {
    if (std::exchange(penalty_, penalty) != penalty) minimizer_.reset();
    const auto penalized = [&](const Vector<Scalar>& at, Vector<Scalar>& gradient) {
      const Scalar value = evaluate(at, gradient, budget);
      rows_ = -target;
      map_.add(1, at, rows_);
      map_.add_transposed(penalty, rows_, gradient);
      return value + penalty * rows_.squaredNorm() / 2;
    };
    return minimize_roughly(minimizer_, penalized, function_.evaluator.set(), x, budget);
  }

  Scalar value(const Vector<Scalar>& x, Budget& budget) { return evaluate(x, gradient_, budget); }

  void forward_backward(const Vector<Scalar>& x, Scalar step, Vector<Scalar>& moved,
                        Budget& budget) {
    if (std::isnan(value(x, budget))) gradient_.setConstant(infinite<Scalar>);
    moved -= step * gradient_;
    if (all_finite(moved)) confine(moved);
  }

 private:
  Scalar evaluate(const Vector<Scalar>& x, Vector<Scalar>& gradient, Budget& budget) {
    if (function_.holds(x) || budget.spend()) return function_(x, gradient);
    return std::numeric_limits<Scalar>::quiet_NaN();
  }

  classical::Subproblem<F&> function_;
  LinearMap<Scalar> map_;
  Minimizer<Scalar> minimizer_;
  Vector<Scalar> gradient_;
  Vector<Scalar> rows_;
  Scalar penalty_ = 0;
};

}  // namespace hestenes::detail
