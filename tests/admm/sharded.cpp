#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/problem/builder.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"
#include "terms.hpp"

namespace sharded_tests {

using namespace hestenes;
using admm_terms::AnyMap;
using admm_terms::Smooth;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::distance;
using testing::rejects;
using testing::vector;

const VectorXd origin = VectorXd::Zero(2);

/// Shard k is scale·½‖x − (k, −1)‖², so the four have their minimum at (1.5, −1).
std::vector<Smooth> springs(double scale = 1) {
  std::vector<Smooth> shards;
  const double root = std::sqrt(scale);
  for (const double k : {0, 1, 2, 3}) {
    shards.push_back(Smooth::fit(root * MatrixXd::Identity(2, 2), root * vector({k, -1})));
  }
  return shards;
}

TEST_CASE("a consensus minimises the sum at any scale") {
  const double scale = GENERATE(1e-10, 1.0, 1e8);
  const Consensus problem(springs(scale), AnyMap(L1Norm(5 * scale)));
  const auto result = solve(problem, origin);
  CHECK(result.solved());
  CHECK(distance(result.x, {0.25, 0}) < 1e-5);
  CHECK(std::abs(result.objective / scale - 8.875) < 1e-5);
  CHECK(distance(result.multipliers / scale, {-0.25, -1, 0.75, -1, 1.75, -1, 2.75, -1}) < 1e-5);
  CHECK(solve(problem, result).iterations == 0);
}

TEST_CASE("threads change no bit of a consensus, and a re-solve allocates nothing") {
  support::Random random(2);
  const MatrixXd design = random.normal_matrix(30, 4);
  const VectorXd target = random.normal_vector(30);
  std::vector<Smooth> shards;
  for (Index k = 0; k < 30; k += 6)
    shards.push_back(Smooth::fit(design.middleRows(k, 6), target.segment(k, 6)));
  const Consensus problem(shards, AnyMap(Everywhere()));
  const VectorXd zero = VectorXd::Zero(4);
  const auto serial = solve(problem, zero);
  CHECK(serial.solved());
  CHECK(max_norm(design.transpose() * (design * serial.x - target)) <= 1e-6);
  CHECK(solve(problem, zero, Admm({.threads = GENERATE(2, 3, 8)})).x == serial.x);
  Solver<decltype(problem)&, Admm<>> solver(problem);
  CHECK(testing::allocations_in([&] { solver.solve(zero); }) == 0);
  CHECK(solver.solve(zero).x == serial.x);
}

TEST_CASE("a consensus respects each shard's set, and notices sets that do not meet") {
  auto shards = springs();
  bool outside = false;
  shards[2].box = Box(-5.0, 0.5);
  shards[2].function = [&, inner = shards[2].function](const VectorXd& x, VectorXd& gradient) {
    outside |= x.maxCoeff() > 0.5;
    return inner(x, gradient);
  };
  const Consensus problem(shards, AnyMap(Everywhere()));
  const auto result = solve(problem, vector({3, 3}));
  CHECK(result.solved());
  CHECK(distance(result.x, {0.5, -1}) < 1e-5);
  shards[0].box = Box(1.0, 2.0);
  const Consensus apart(shards, AnyMap(Everywhere()));
  CHECK(solve(apart, origin).status == Status::infeasible);
  CHECK(!outside);
}

TEST_CASE("a shard's exception or NaN reaches the caller from any thread") {
  struct Own {};
  auto shards = springs();
  int calls = 0;
  bool throws = true;
  shards[3].function = [&, inner = shards[3].function](const VectorXd& x, VectorXd& gradient) {
    if (++calls > 4 && throws) throw Own();
    return calls > 4 ? std::nan("") : inner(x, gradient);
  };
  const Consensus problem(shards, AnyMap(Everywhere()));
  Solver<decltype(problem)&, Admm<>> solver(problem, Admm({.threads = 2}));
  try {
    solver.solve(origin);
  } catch (const Own&) {
    throws = false;
  }
  CHECK(!throws);
  calls = 0;
  CHECK(solver.solve(origin).status == Status::evaluation_error);
  CHECK(solver.result().message.starts_with("Shard 3"));
  CHECK(all_finite(solver.result().x));
  calls = -1'000'000;
  CHECK(distance(solver.solve(origin).x, {1.5, -1}) < 1e-6);
}

TEST_CASE("a consensus keeps its evaluation limit on every shard") {
  auto shards = springs();
  Count calls = 0;
  shards[1].function = [&, inner = shards[1].function](const VectorXd& x, VectorXd& gradient) {
    ++calls;
    return inner(x, gradient);
  };
  const Consensus problem(shards, AnyMap(L1Norm()));
  const Count most = GENERATE(1, 2, 5, 7);
  const auto result = solve(problem, origin, {.max_evaluations = most});
  CHECK(result.status == Status::evaluation_limit);
  CHECK(calls <= most);
  CHECK(std::abs(result.objective - (2 * (result.x - vector({1.5, -1})).squaredNorm() + 2.5 +
                                     result.x.lpNorm<1>())) < 1e-12);
}

TEST_CASE("agents share a resource at one price") {
  auto agents = springs();
  const Sharing problem(agents, AnyMap(Box(-infinity, 2.0)));
  const auto result = solve(problem, VectorXd::Zero(8));
  CHECK(result.solved());
  CHECK(distance(result.x, {-1, -1, 0, -1, 1, -1, 2, -1}) < 1e-5);
  CHECK(distance(result.multipliers, {1, 0}) < 1e-5);
  CHECK(distance(result.constraints, {2, -4}) < 1e-5);
  for (Smooth& agent : agents) agent.box = Box(1.0, 4.0);
  const Sharing scarce(agents, AnyMap(Box(-infinity, 2.0)));
  CHECK(solve(scarce, VectorXd::Zero(8)).status == Status::infeasible);
}

TEST_CASE("sharded problems refuse misuse") {
  auto shards = springs();
  shards[1].size = 3;
  CHECK(rejects([&] { Consensus{shards}; }, "a shard's argument has 3"));
  CHECK(rejects([] { Consensus(std::vector<Smooth>()); }, "at least 1 shard"));
  CHECK(rejects([] { Admm({.threads = 0}); }, "threads"));
}

TEST_CASE("ADMM runs a builder's problem, whole or as a block") {
  const auto free = minimize<3>([](const auto& x) {
    return (x[0] - 3) * (x[0] - 3) + (x[1] + 1) * (x[1] + 1) + x[2] * x[2];
  });
  const auto problem = free.subject_to(at_most([](const auto& x) { return x[0]; }, 1.0),
                                       at_least([](const auto& x) { return 1e-6 * x[1]; }, 0.0),
                                       equal([](const auto& x) { return x[2]; }, 3.0));
  const auto result = solve(problem, Eigen::Vector3d::Zero(), Admm());
  CHECK(result.solved());
  CHECK(distance(result.x, {1, 0, 3}) < 1e-5);
  CHECK(distance(result.multipliers.cwiseProduct(vector({1, 1e-6, 1})), {4, -2, -6}) < 1e-4);
  CHECK(solve(problem, result, Admm()).iterations == 0);
  CHECK(distance(solve(Split(free, L1Norm(3)), Eigen::Vector3d::Zero()).z, {1.5, 0, 0}) < 1e-5);
}

}  // namespace sharded_tests
