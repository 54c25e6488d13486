// Households share a power line of limited capacity for a day. Each rank knows only its own
// households, and the ranks agree on a price for every hour:  mpirun -n 4 shared_resource

#include <hestenes/interop/mpi.hpp>
#include <hestenes/methods/admm/admm.hpp>
#include <hestenes/sets/box.hpp>
#include <iostream>

#include "support/random.hpp"

namespace hs = hestenes;
using Eigen::VectorXd;

constexpr int hours = 24;
constexpr int per_rank = 5;

/// discomfort·‖use − wish‖²/2 for 0 ≤ use ≤ 3, as a proximal map.
struct Household {
  VectorXd wish;
  double discomfort;

  explicit Household(int number) {
    support::Random random(number);
    const auto time = Eigen::ArrayXd::LinSpaced(hours, 0, hours - 1);
    wish = random.uniform_vector(hours, 0.2, 1).array() + 2.5 * (-(time - 18).square() / 12).exp();
    discomfort = random.uniform(0.3, 3);
  }

  void prox(hs::View<double> use, double step) const {
    use = ((use + step * discomfort * wish) / (1 + step * discomfort)).cwiseMax(0).cwiseMin(3);
  }

  [[nodiscard]] double value(const hs::ConstView<double>& use) const {
    return discomfort * (use - wish).squaredNorm() / 2;
  }

  static Eigen::Index dimension() { return hours; }
};

/// The independent answer: bisection on each hour's price, with every household in view.
VectorXd clearing_prices(int households, double capacity) {
  VectorXd prices = VectorXd::Zero(hours);
  for (int halvings = 0; halvings < 50; ++halvings) {
    const VectorXd trial = prices.array() + std::ldexp(8.0, -halvings);
    VectorXd demand = VectorXd::Zero(hours);
    for (int k = 0; k < households; ++k) {
      const Household household(k);
      demand += (household.wish - trial / household.discomfort).cwiseMax(0).cwiseMin(3);
    }
    prices = (demand.array() > capacity).select(trial, prices);
  }
  return prices;
}

int main() {
  const hs::mpi::Session session;
  const int households = per_rank * session.ranks();
  const double capacity = 1.5 * households;
  std::vector<Household> own;
  for (int k = 0; k < per_rank; ++k) own.emplace_back(per_rank * session.rank() + k);

  const hs::Sharing problem(own, hs::Box(0.0, capacity));
  const auto result = hs::solve(problem, VectorXd::Zero(Eigen::Index(per_rank) * hours),
                                hs::mpi::Distributed(hs::Admm()));
  if (session.rank() > 0) return result.solved() ? 0 : 1;

  const double error =
      (result.multipliers - clearing_prices(households, capacity)).cwiseAbs().maxCoeff();
  std::cout << result.status << " after " << result.iterations << " iterations: " << households
            << " households use at most " << result.constraints.maxCoeff() << " of " << capacity
            << "\npeak price " << result.multipliers.maxCoeff() << ", " << error
            << " from bisection\n";
  return result.solved() && error < 1e-4 ? 0 : 1;
}
