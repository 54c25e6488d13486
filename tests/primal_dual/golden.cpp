#include <fstream>
#include <set>
#include <sstream>

#include "any_optimizer.hpp"
#include "hestenes/methods/primal_dual/extragradient.hpp"
#include "hestenes/primal/optimistic_descent.hpp"
#include "problems.hpp"
#include "support/catch.hpp"

namespace golden_tests {

using namespace hestenes;
using namespace hestenes::testing;

struct Setup {
  Small problem;
  VectorXd multipliers;
  double step = 0.02;
  double dual_step = 0.2;
  double optimism = 0.7;
  double penalty = 1.5;
};

Setup setup(const std::string& name, const std::string& rule) {
  if (name == "exp")
    return {exponential(), vector({0}), 0.01, rule == "gda_sim" ? 0.02 : 0.1, 1, 1};
  if (name == "disk") {
    const auto disk = [](const Numbers& x) {
      return Numbers{(square(x[0] - 2.0) + square(x[1] - 1.0)) / 2.0,
                     square(x[0]) + square(x[1]) - 1.0, -x[1] - 0.5};
    };
    return {{{-1.25, -1}, {nonpositive, nonpositive}, disk}, vector({0, 0})};
  }
  const auto mixed = [](const Numbers& x) {
    return Numbers{(square(x[0] - 1.0) + 2.0 * square(x[1] - 2.0) + square(x[2] + 1.0)) / 2.0 +
                       x[0] * x[2] / 4.0,
                   square(x[0]) + square(x[1]) - 2.0, x[2] - 1.0, x[0] + x[1] * x[2] - 0.5};
  };
  return {{{1.5, -1, 1.5}, {nonpositive, nonpositive, zero}, mixed}, vector({0.2, 0, -0.3})};
}

/// Cooper's ExtraAdam adds ε before the bias correction.
AnyOptimizer extra_adam(double step) {
  return {[step](Index size) -> AnyOptimizer::Step {
    return
        [step, mean = Eigen::ArrayXd::Zero(size).eval(), second = Eigen::ArrayXd::Zero(size).eval(),
         count = 0](View<double> x, const ConstView<double>& gradient) mutable {
          ++count;
          mean = 0.9 * mean + (1 - 0.9) * gradient.array();
          second = 0.999 * second + (1 - 0.999) * gradient.array().square();
          x.array() -= step * std::sqrt(1 - std::pow(0.999, count)) / (1 - std::pow(0.9, count)) *
                       mean / (second.sqrt() + 1e-8);
        };
  }};
}

/// Cooper's default νPI leaves the first error out of its memory.
struct SkipsFirstError {
  template <class Scalar>
  using Memory = OptimisticAscent<>::Memory<Scalar>;

  double update(double& multiplier, Memory<double>& memory, const Reading<double>& reading) const {
    if (memory.optimism >= 0) return inner.update(multiplier, memory, reading);
    memory = {0, inner.gain()};
    return multiplier = reading.ascend(multiplier, inner.rate());
  }

  OptimisticAscent<> inner;
};

template <class Optimizer>
Path replay(const Setup& on, const std::string& rule, const Optimizer& optimizer) {
  const auto path = [&](const auto& method) {
    return follow(on.problem, method, 201, on.multipliers);
  };
  const auto ascent = [&](Order order) {
    return GradientAscent({.step = on.dual_step, .order = order});
  };
  const auto control = [&](double smoothing) {
    return OptimisticAscent({.step = on.dual_step,
                             .optimism = on.optimism,
                             .smoothing = smoothing,
                             .start_from_zero = smoothing > 0});
  };
  if (rule == "gda_sim") return path(PrimalDual(optimizer, ascent(Order::simultaneous)));
  if (rule == "gda_dual") return path(PrimalDual(optimizer, ascent(Order::dual_first)));
  if (rule == "gda_primal") return path(PrimalDual(optimizer, ascent(Order::primal_first)));
  if (rule == "pi") return path(PrimalDual(optimizer, control(0)));
  if (rule == "nupi_zero") return path(PrimalDual(optimizer, control(0.6)));
  if (rule == "alm") {
    return path(
        PrimalDual(optimizer, AugmentedLagrangian({.step = on.dual_step, .penalty = on.penalty})));
  }
  const auto any = AnyOptimizer::of(optimizer);
  const AugmentedOptions penalty{.penalty = on.penalty};
  if (rule == "nupi_skip") return path(PrimalDual(any, SkipsFirstError{control(0.6)}));
  if (rule == "alm_pi") return path(PrimalDual(any, Augmented(control(0), penalty)));
  if (rule == "alm_clip") {
    return path(PrimalDual(any, Augmented(ascent(Order::primal_first), penalty)));
  }
  if (rule == "extragradient") {
    return path(Extragradient(std::same_as<Optimizer, Adam<>> ? extra_adam(0.03) : any,
                              {.dual_step = on.dual_step}));
  }
  return path(
      PrimalDual(AnyOptimizer::of(OptimisticDescent({.step = on.step, .start_from_zero = true})),
                 OptimisticAscent({.step = on.dual_step,
                                   .optimism = on.dual_step,
                                   .order = Order::simultaneous,
                                   .start_from_zero = true})));
}

Path replay(const std::string& problem, const std::string& rule, const std::string& optimizer) {
  const Setup on = setup(problem, rule);
  if (optimizer == "gd") return replay(on, rule, GradientDescent({.step = on.step}));
  if (optimizer == "momentum" || optimizer == "nesterov") {
    return replay(
        on, rule,
        Momentum({.step = on.step, .momentum = 0.5, .nesterov = optimizer == "nesterov"}));
  }
  return replay(on, rule,
                Adam({.step = 0.03,
                      .weight_decay = optimizer == "adamw" ? 0.1 : 0,
                      .amsgrad = optimizer == "amsgrad"}));
}

TEST_CASE("87 runs match those of Cooper to 1e-12") {
  std::ifstream file(HESTENES_TESTS_DIR "/primal_dual/golden.txt");
  std::set<std::array<std::string, 3>> seen;
  Path path;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    std::istringstream words(line);
    std::array<std::string, 3> name;
    Index step = 0;
    words >> name[0] >> name[1] >> name[2] >> step;
    if (seen.insert(name).second) path = replay(name[0], name[1], name[2]);
    VectorXd x(path.x.rows());
    VectorXd multipliers(path.multipliers.rows());
    for (double& entry : x) words >> entry;
    for (double& entry : multipliers) words >> entry;
    // A primal-first rule makes the dual step of one iteration at the top of the next.
    const bool late = name[1] == "gda_primal" || name[1] == "alm" || name[1] == "alm_clip";
    INFO(line);
    CHECK(distance(path.x.col(step), x) < 1e-12);
    CHECK(distance(path.multipliers.col(step + (late ? 1 : 0)), multipliers) < 1e-12);
  }
  CHECK(seen.size() == 87);
}

}  // namespace golden_tests
