// Safe reinforcement learning on a small constrained MDP. A car laps a track and chooses at each
// place to drive slowly or fast. Speed earns reward, but risks a spin, and the rate of spins is
// bounded. A plain Lagrangian method makes that cost swing about its bound; PI control settles it.
//
//   safe_policy [page.html]   also draws both runs

#include <hestenes/hestenes.hpp>
#include <print>

namespace hs = hestenes;

constexpr int places = 6;
constexpr double discount = 0.9;
constexpr double cost_limit = 0.04;
constexpr int steps = 1000;
using Places = Eigen::Array<double, places, 1>;
using One = hs::Vector<double, 1>;

/// The chance that fast driving ends in a spin, which costs 1 and leaves the car where it is.
const Places risk{0.05, 0.30, 0.10, 0.45, 0.20, 0.15};

/// The policy's mean discounted gain per step, and what driving fast adds to it at each place.
struct Value {
  double mean;
  Places advantage;
};

/// Solves Bellman's equation by iteration. Slow driving moves one place, fast driving two.
Value evaluate(const Places& fast, double slow_gain, const Places& fast_gain) {
  Places value = Places::Zero();
  Places advantage;
  for (int sweep = 0; sweep < 200; ++sweep) {
    for (int at = 0; at < places; ++at) {
      const double if_slow = slow_gain + discount * value[(at + 1) % places];
      const double ahead = risk[at] * value[at] + (1 - risk[at]) * value[(at + 2) % places];
      advantage[at] = fast_gain[at] + discount * ahead - if_slow;
      value[at] = if_slow + fast[at] * advantage[at];
    }
  }
  return {(1 - discount) * value.mean(), advantage};
}

/// Natural policy gradient on the log-odds of driving fast, with a small bonus for entropy.
hs::Trace train(double optimism) {
  Places odds = Places::Zero();
  Places gradient = Places::Zero();
  const hs::DualState dual(hs::OptimisticAscent({.step = 4, .optimism = optimism}),
                           One(-hs::infinity), One(cost_limit));
  hs::Trainer trainer(hs::GradientDescent({.step = 0.3}), dual);
  trainer.add(odds, gradient);

  hs::Trace trace;
  for (int step = 0; step < steps; ++step) {
    const Places fast = 1 / (1 + (-odds).exp());
    const Value reward = evaluate(fast, 1, 2 * (1 - risk));
    const Value cost = evaluate(fast, 0, risk);
    const double price = trainer.weigh(One(cost.mean))[0];
    gradient = price * cost.advantage - reward.advantage + 0.01 * odds;
    trainer.step();
    trace.record(step, {{"reward", reward.mean}, {"cost", cost.mean}, {"multiplier", price}});
  }
  return trace;
}

/// Prints the run, and returns how far the cost still swings after the first fifth of it.
double summarize(const char* name, const hs::Trace& trace) {
  const std::vector<double> cost = trace.column("cost");
  const auto [least, most] = std::minmax_element(cost.begin() + steps / 5, cost.end());
  std::println(
      "{:<14} cost from {:.4f} to {:.4f} after step {}; last reward {:.4f}, last cost {:.4f}", name,
      *least, *most, steps / 5, trace.column("reward").back(), cost.back());
  return *most - *least;
}

int main(int count, char** arguments) try {
  const hs::Trace plain = train(0);
  const hs::Trace damped = train(150);
  std::println("The cost may be at most {:.4f}.", cost_limit);
  const double plain_swing = summarize("integral only", plain);
  const double damped_swing = summarize("PI", damped);
  if (count > 1) {
    hs::Report("Safe driving").add("integral only", plain).add("PI", damped).write(arguments[1]);
  }
  const bool at_limit = std::abs(damped.column("cost").back() - cost_limit) < 1e-4;
  return at_limit && damped_swing < plain_swing / 5 ? 0 : 1;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
