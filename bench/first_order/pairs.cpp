// Every optimizer with every updater on  min ½‖x − t‖²  subject to  mean(x) ≤ 0,  through
// `Solver::step`, beside a loop by hand that calls the same functions and checks nothing.

#include "by_hand.hpp"
#include "hestenes/dual/augmented_lagrangian.hpp"
#include "hestenes/dual/dynamic_barrier.hpp"
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/primal/momentum.hpp"

namespace {

namespace hs = hestenes;
using hs::Index;

/// Short enough that no run converges while it is timed.
constexpr double primal_step = 1e-6;
constexpr double dual_step = 0.01;

/// Not inlined, so that both sides run the same instructions for it.
template <class Number>
struct Shifted {
  using Scalar = Number;
  using Point = hs::Vector<Scalar>;
  using Row = hs::Vector<Scalar, 1>;
  using Jacobian = hs::DenseJacobian<Scalar, 1>;
  static constexpr int fixed_rows = 1;

  [[nodiscard]] Index variables() const { return target.size(); }
  static Index rows() { return 1; }
  static void row_bounds(Row& /*lower*/, Row& upper) { upper[0] = 0; }

  [[gnu::noinline]] Scalar evaluate(const Point& x, Row& values) const {
    values[0] = share * x.sum();
    return (x - target).squaredNorm() / 2;
  }

  [[gnu::noinline]] void lagrangian_gradient(const Point& x, const Row& weights,
                                             Point& gradient) const {
    gradient = (x - target).array() + share * weights[0];
  }

  [[gnu::noinline]] void derivatives(const Point& x, Point& gradient, Jacobian& jacobian) const {
    gradient = x - target;
    jacobian.setConstant(share);
  }

  Point target;
  Scalar share = 1 / static_cast<Scalar>(target.size());
};

template <class Scalar, class Optimizer, class Updater>
class ByHand {
  using Problem = Shifted<Scalar>;
  using Point = typename Problem::Point;
  static constexpr bool adam = std::same_as<Optimizer, hs::Adam<>>;
  static constexpr bool heavy = std::same_as<Optimizer, hs::Momentum<>>;
  static constexpr bool barrier = std::same_as<Updater, hs::DynamicBarrier>;
  static constexpr auto rate = static_cast<Scalar>(primal_step);

 public:
  ByHand(const Problem& problem, const Point& start)
      : x(start),
        problem_(problem),
        gradient_(start),
        velocity_(Point::Zero(heavy ? x.size() : 0)),
        metric_(adam && barrier ? x.size() : 0),
        jacobian_(1, barrier ? x.size() : 0),
        adam_(adam ? x.size() : 0, rate) {
    objective = problem_.evaluate(x, value_);
    previous_ = value_[0];
  }

  void step() {
    if constexpr (barrier) {
      correct();
    } else {
      problem_.lagrangian_gradient(x, typename Problem::Row(weight()), gradient_);
      descend(x.data(), gradient_.data(), velocity_.data(), x.size());
    }
    objective = problem_.evaluate(x, value_);
    if constexpr (std::same_as<Updater, hs::AugmentedLagrangian<>>) {
      multiplier_ += Scalar(dual_step) * (weight() - multiplier_);
    }
  }

  Point x;
  Scalar objective;

 private:
  Scalar weight() {
    const Scalar value = value_[0];
    if constexpr (std::same_as<Updater, hs::AugmentedLagrangian<>>) {
      return std::max(multiplier_ + value, Scalar(0));
    } else if constexpr (std::same_as<Updater, hs::OptimisticAscent<>>) {
      multiplier_ += value - std::exchange(previous_, value);
    }
    return multiplier_ = std::max(multiplier_ + Scalar(dual_step) * value, Scalar(0));
  }

  void descend(Scalar* __restrict point, const Scalar* __restrict gradient,
               [[maybe_unused]] Scalar* __restrict velocity, Index size) {
    if constexpr (adam) {
      adam_.move(point, gradient);
    } else if constexpr (heavy) {
      for (Index j = 0; j < size; ++j) {
        velocity[j] = Scalar(0.9) * velocity[j] + gradient[j];
        point[j] -= rate * velocity[j];
      }
    } else {
      for (Index j = 0; j < size; ++j) point[j] -= rate * gradient[j];
    }
  }

  void correct() {
    problem_.derivatives(x, gradient_, jacobian_);
    const auto row = jacobian_.transpose();
    const auto multiplier = [&](Scalar fall, Scalar norm) {
      return std::max((value_[0] / 2 - fall) / norm, Scalar(0));
    };
    if constexpr (adam) {
      Scalar* __restrict moves = moves_.data();
      Scalar* __restrict metrics = metric_.data();
      adam_.sweep(gradient_.data(), [=](Index j, Scalar mean, Scalar metric) {
        moves[j] = metric * mean;
        metrics[j] = metric;
      });
      const Scalar y = multiplier(row.dot(moves_), row.cwiseAbs2().dot(metric_));
      x -= moves_ + y * metric_.cwiseProduct(row);
    } else if constexpr (heavy) {
      velocity_ = Scalar(0.9) * velocity_ + gradient_;
      velocity_ += multiplier(rate * row.dot(velocity_), rate * row.squaredNorm()) * row;
      x -= rate * velocity_;
    } else {
      const Scalar y = multiplier(rate * row.dot(gradient_), rate * row.squaredNorm());
      x -= rate * (gradient_ + y * row);
    }
  }

  const Problem& problem_;
  Point gradient_;
  Point velocity_;
  Point metric_;
  Point moves_ = metric_;
  typename Problem::Jacobian jacobian_;
  bench::HandAdam<Scalar> adam_;
  typename Problem::Row value_;
  Scalar multiplier_ = 0;
  Scalar previous_ = 0;
};

template <class Scalar, class Optimizer, class Updater>
void add(const std::string& name, Optimizer optimizer, Updater updater) {
  const std::string setting = std::string("struct, ") + bench::scalar_name<Scalar>;
  bench::add_sizes(name, setting, [=](benchmark::State& state, bench::Size sized) {
    const Index size = sized.variables;
    const Shifted<Scalar> problem{bench::targets<Scalar>(size)};
    const hs::Vector<Scalar> start = hs::Vector<Scalar>::Zero(size);
    const hs::PrimalDual method(optimizer, updater);
    hs::Solver<const Shifted<Scalar>&, decltype(method)> solver(
        problem, method, {.tolerance = 1e-30, .max_iterations = 1'000'000'000});
    solver.start(start);
    ByHand<Scalar, Optimizer, Updater> hand(problem, start);
    const Index steps = sized.steps;
    const auto ours = [&] {
      for (Index k = 0; k < steps; ++k) solver.step();
    };
    const auto theirs = [&] {
      for (Index k = 0; k < steps; ++k) hand.step();
    };
    bench::race(state, sized.rounds, steps, ours, {{"hand loop", theirs}});
    if (solver.status() != hs::Status::running) state.SkipWithError("the run ended early");
    const Scalar travelled = std::max(hand.x.norm(), Scalar(primal_step) * problem.target.norm());
    if (!((solver.progress().x - hand.x).norm() <= travelled / 50)) {
      state.SkipWithError("the two paths differ");
    }
  });
}

template <class Scalar, class Optimizer>
void add_updaters(const std::string& name, Optimizer optimizer) {
  add<Scalar>(name + " + GradientAscent", optimizer, hs::GradientAscent({.step = dual_step}));
  add<Scalar>(name + " + OptimisticAscent", optimizer, hs::OptimisticAscent({.step = dual_step}));
  add<Scalar>(name + " + AugmentedLagrangian", optimizer,
              hs::AugmentedLagrangian({.step = dual_step}));
  add<Scalar>(name + " + DynamicBarrier", optimizer, hs::DynamicBarrier());
}

template <class Scalar>
void add_optimizers() {
  add_updaters<Scalar>("GradientDescent", hs::GradientDescent({.step = primal_step}));
  add_updaters<Scalar>("Momentum", hs::Momentum({.step = primal_step}));
  add_updaters<Scalar>("Adam", hs::Adam({.step = primal_step}));
}

[[maybe_unused]] const bool registered = [] {
  add_optimizers<float>();
  add_optimizers<double>();
  return true;
}();

}  // namespace
