// A small network imitates a controller. Its mean squared output, the actuator's energy, must stay
// within a budget whatever bias its four sensors have inside a ball. The energy is not concave in
// the bias, so the ball is searched by a multistart. All derivatives are automatic.

#include <iostream>

#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/sets/ball.hpp"
#include "support/random.hpp"

namespace hs = hestenes;

constexpr int sensors = 4;
constexpr int units = 3;
constexpr int weights = units * (sensors + 2);
constexpr int samples = 24;
constexpr double radius = 0.3;
constexpr double budget = 0.5;

template <class X, class Reading>
auto control(const X& x, const Reading& reading) {
  using std::tanh;
  typename X::Scalar output = 0;
  for (int unit = 0; unit < units; ++unit) {
    const auto own = x.template segment<sensors + 2>(unit * (sensors + 2));
    output += own[0] * tanh(own[1] + own.template tail<sensors>().dot(reading));
  }
  return output;
}

int main() {
  support::Random random(1);
  const Eigen::Matrix<double, sensors, samples> states = random.uniform_matrix(sensors, samples);
  const auto loss = [&](const auto& x) {
    auto sum = 1e-3 * x.squaredNorm();
    for (const auto& state : states.colwise()) {
      const auto error = control(x, state) - (std::sin(2 * state[0]) + state[1] - state[2] / 2);
      sum += error * error / samples;
    }
    return sum;
  };
  const auto overspend = [&](const auto& x, const auto& bias) {
    typename std::decay_t<decltype(x)>::Scalar sum = -budget;
    for (const auto& state : states.colwise()) {
      const auto output = control(x, (state + bias).eval());
      sum += output * output / samples;
    }
    return sum;
  };
  const hs::Ball biases(radius);
  const auto problem = hs::minimize<weights>(loss).subject_to(
      hs::for_all<sensors>(biases, overspend).named("energy"));
  const auto result = hs::solve(problem, random.normal_vector(weights));

  double highest = 0;
  for (int draw = 0; draw < 20'000; ++draw) {
    Eigen::Vector4d bias = radius * random.normal_vector(sensors);
    biases.project(bias);
    highest = std::max(highest, budget + overspend(result.x, bias));
  }
  std::cout << result << "Energy without bias "
            << budget + overspend(result.x, Eigen::Vector4d::Zero()) << ", at most " << highest
            << " over random biases, budget " << budget << '\n';
  return result.solved() && highest <= budget + 1e-6 && highest > 0.99 * budget ? 0 : 1;
}
