#include <functional>

#include "hestenes/sets/nuclear_norm.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace proximal_tests {

using namespace hestenes;
using Eigen::VectorXd;
using testing::distance;
using testing::rejects;
using testing::vector;

struct Model {
  template <Proximal<double> F>
  Model(const char* title, F function)
      : name(title),
        prox([function](View<double> x, double step) mutable { function.prox(x, step); }),
        value([function](VectorXd x) mutable { return function.value(x); }) {}

  const char* name;
  std::function<void(View<double>, double)> prox;
  std::function<double(VectorXd)> value;
};

VectorXd mapped(const Model& model, VectorXd x, double step) {
  model.prox(x, step);
  return x;
}

TEST_CASE("every proximal map minimises its own value plus the distance, without allocating") {
  support::Random random(3);
  const std::vector<Model> models{{"l1", L1Norm(0.7)},
                                  {"weighted l1", L1Norm(vector({0, 1, 2, 0.1, 0.5, 3}))},
                                  {"elastic net", ElasticNet(0.5, 2)},
                                  {"equal groups", GroupNorm(1.5, 3)},
                                  {"listed groups", GroupNorm(1.5, {1, 3, 2})},
                                  {"hinge", Hinge(2)},
                                  {"huber", Huber(0.5, 3)},
                                  {"squared distance", SquaredDistance(random.normal_vector(6), 2)},
                                  {"tall nuclear", NuclearNorm(3, 2, 1.2)},
                                  {"wide nuclear", NuclearNorm(2, 3, 1.2)}};
  for (const Model& model : models) {
    double gain = 0;
    for (int trial = 0; trial < 20; ++trial) {
      const VectorXd x = 2 * random.normal_vector(6);
      const double step = std::exp(random.uniform(-3, 2));
      VectorXd best = x;
      CHECK(testing::allocations_in([&] { model.prox(best, step); }) == 0);
      const auto cost = [&](const VectorXd& u) {
        return model.value(u) + (u - x).squaredNorm() / (2 * step);
      };
      for (Index k = 0; k < 18; ++k) {
        const VectorXd move = k < 6 ? VectorXd::Unit(6, k) : random.normal_vector(6);
        gain = std::max(
            {gain, cost(best) - cost(best + 1e-4 * move), cost(best) - cost(best - 1e-4 * move)});
      }
    }
    CHECK((gain < 1e-12 ? "" : model.name) == std::string());
  }
}

TEST_CASE("proximal maps have the values of their definitions") {
  const VectorXd x = vector({3, -4, 0.5, 0});
  CHECK(L1Norm(2).value(x) == 15);
  CHECK(ElasticNet(1, 2).value(x) == 7.5 + 25.25);
  CHECK(GroupNorm(2, 2).value(x) == 11);
  CHECK(Hinge(2).value(x) == 13);
  CHECK(Huber(1, 2).value(x) == 2 * (2.5 + 3.5 + 0.125));
  CHECK(SquaredDistance(vector({1, 0, 0.5, 0}), 3).value(x) == 30);
  // Orthogonal rows of lengths 5 and 10.
  CHECK(std::abs(NuclearNorm(2, 2).value(vector({3, -8, 4, 6})) - 15) < 1e-13);
  CHECK(distance(mapped({"", NuclearNorm(2, 2)}, vector({3, -8, 4, 6}), 7), {0, -2.4, 0, 1.8}) <
        1e-13);
}

TEST_CASE("proximal maps survive zeros and entries whose squares overflow") {
  CHECK(distance(mapped({"", GroupNorm(0, 2)}, vector({0, 0}), 1), {0, 0}) == 0);
  CHECK(distance(mapped({"", NuclearNorm(2, 1)}, vector({0, 0}), 1), {0, 0}) == 0);
  Eigen::VectorXf x = Eigen::Vector2f(3e30F, 4e30F);
  GroupNorm(1e30, 2).prox(x, 2.5F);
  CHECK(distance(x / 1e30F, {1.5, 2}) < 1e-6);
  CHECK(distance(mapped({"", NuclearNorm(2, 1)}, vector({3e200, 4e200}), 2.5e200) / 1e200,
                 {1.5, 2}) < 1e-14);
}

TEST_CASE("proximal maps refuse wrong weights and sizes") {
  CHECK(rejects([] { L1Norm(-1); }, "L1Norm weight"));
  CHECK(rejects([] { Huber(0); }, "Huber threshold"));
  CHECK(rejects([] { GroupNorm(1, {2, 0, 1}); }, "at least 1"));
  CHECK(rejects([] { mapped({"", GroupNorm(1, 2)}, vector({1, 2, 3}), 1); }, "groups of 2"));
  CHECK(rejects([] { mapped({"", NuclearNorm(2, 2)}, vector({1, 2, 3}), 1); }, "NuclearNorm"));
}

}  // namespace proximal_tests
