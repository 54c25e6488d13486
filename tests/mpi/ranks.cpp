#include <chrono>
#include <thread>

#include "admm/terms.hpp"
#include "hestenes/dual/augmented_lagrangian.hpp"
#include "hestenes/interop/mpi.hpp"
#include "hestenes/methods/admm/admm.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

// Every rank runs every test. The last rank is the one that fails, where one does.

namespace rank_tests {

using namespace hestenes;
using admm_terms::Smooth;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using testing::distance;

int ask(int (*question)(MPI_Comm, int*)) {
  int answer = 0;
  question(MPI_COMM_WORLD, &answer);
  return answer;
}

int rank() { return ask(MPI_Comm_rank); }
int ranks() { return ask(MPI_Comm_size); }
bool is_last() { return rank() + 1 == ranks(); }
int first_part(int of = rank()) { return 5 * of / ranks(); }

const VectorXd origin = VectorXd::Zero(3);

/// Parts `first` to `last` − 1 of five. They do not spread evenly over 2 or 4 ranks.
std::vector<Smooth> parts(int first = first_part(), int last = first_part(rank() + 1)) {
  std::vector<Smooth> shards;
  for (int k = first; k < last; ++k) {
    support::Random random(k);
    const MatrixXd design = random.normal_matrix(4, 3);
    shards.push_back(Smooth::fit(design, random.normal_vector(4)));
  }
  return shards;
}

/// Calls `fault` on the last rank in each evaluation from the sixth on, and adds its value.
std::vector<Smooth> faulty(const std::function<double()>& fault) {
  auto shards = parts();
  if (!is_last()) return shards;
  shards[0].function = [=, inner = shards[0].function, calls = 0](const VectorXd& x,
                                                                  VectorXd& gradient) mutable {
    return inner(x, gradient) + (++calls > 5 ? fault() : 0);
  };
  return shards;
}

/// minimise the mean of the parts, subject to ‖x‖² + that mean/100 ≤ 0.05.
template <bool WithJacobian>
struct Training {
  using Scalar = double;

  std::vector<Smooth> shards;
  VectorXd slope = origin;
  VectorXd one = origin;

  static Index variables() { return 3; }
  static Index rows() { return 1; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& upper) { upper[0] = 0.05; }

  double evaluate(const VectorXd& x, VectorXd& constraints) {
    double mean = 0;
    slope.setZero();
    for (const Smooth& shard : shards) {
      mean += shard.function(x, one) / static_cast<double>(shards.size());
      slope += one / shards.size();
    }
    constraints[0] = x.squaredNorm() + mean / 100;
    return mean;
  }

  void derivatives(const VectorXd& x, VectorXd& gradient, DenseJacobian<double>& jacobian)
    requires WithJacobian
  {
    gradient = slope;
    jacobian.row(0) = 2 * x + slope / 100;
  }

  void lagrangian_gradient(const VectorXd& x, const VectorXd& y, VectorXd& gradient)
    requires(!WithJacobian)
  {
    gradient = slope + y[0] * (2 * x + slope / 100);
  }
};

const PrimalDual descent(GradientDescent({.step = 0.05}),
                         AugmentedLagrangian({.step = 2, .penalty = 4}));

auto together() {
  return mpi::Distributed(descent, {.weight = static_cast<double>(parts().size())});
}

enum class Kind { consensus, jacobian, product };

Kind any_kind() { return GENERATE(Kind::consensus, Kind::jacobian, Kind::product); }

using Watcher = std::function<Control(const Progress<double>&)>;

Result<double> run(
    Kind kind, const std::vector<Smooth>& shards, const Options& options = {},
    const Watcher& watcher = [](const Progress<double>&) { return Control::proceed; }) {
  if (kind == Kind::jacobian)
    return Solver(Training<true>{shards}, together(), options).solve(origin, watcher);
  if (kind == Kind::product)
    return Solver(Training<false>{shards}, together(), options).solve(origin, watcher);
  return Solver(Consensus(shards, L1Norm(0.5)), mpi::Distributed(Admm()), options)
      .solve(origin, watcher);
}

template <class Call>
std::string failure_of(Call call) {
  try {
    call();
  } catch (const mpi::RankFailure& error) {
    return "remote " + std::to_string(error.rank()) + " " + error.what();
  } catch (const std::exception& error) {
    return std::string("own ") + error.what();
  }
  return "";
}

/// The last rank has the exception itself, and every other one its words.
bool blames_last(const std::string& failure, const std::string& words) {
  return failure.starts_with(is_last() ? "own" : "remote " + std::to_string(ranks() - 1)) &&
         failure.find(words) != std::string::npos;
}

TEST_CASE("a consensus over ranks is the serial one, with one collective a step") {
  const auto serial = Solver(Consensus(parts(0, 5), L1Norm(0.5))).solve(origin);
  Solver solver(Consensus(parts(), L1Norm(0.5)), mpi::Distributed(Admm({.threads = 2})));
  const auto result = solver.solve(origin);
  CHECK(serial.solved());
  CHECK(result.solved());
  CHECK(distance(result.x, serial.x) < 1e-6);
  CHECK(std::abs(result.objective - serial.objective) < 1e-9);
  CHECK(distance(result.multipliers, serial.multipliers.segment(Index(3) * first_part(),
                                                                result.multipliers.size())) < 1e-5);
  // One after the set-up, two at the start, and one at the end.
  CHECK(solver.stepper().collectives() == result.iterations + 4);
  CHECK(testing::allocations_in([&] { solver.solve(origin); }) == 0);
  CHECK(solver.solve(result).iterations <= 1);
}

TEST_CASE("sharing over ranks is the serial one") {
  const Box limit(-0.1, 0.1);
  const auto serial = Solver(Sharing(parts(0, 5), limit)).solve(VectorXd::Zero(15));
  const Index size = 3 * std::ssize(parts());
  const auto result =
      Solver(Sharing(parts(), limit), mpi::Distributed(Admm())).solve(VectorXd::Zero(size));
  CHECK(result.solved());
  CHECK(max_norm(serial.multipliers) > 0.1);
  CHECK(distance(result.multipliers, serial.multipliers) < 1e-5);
  CHECK(distance(result.x, serial.x.segment(Index(3) * first_part(), size)) < 1e-4);
}

TEST_CASE("data-parallel steps are the serial steps") {
  const auto serial = Solver(Training<true>{parts(0, 5)}, descent).solve(origin);
  CHECK(serial.solved());
  CHECK(serial.multipliers[0] > 0.1);
  const auto result = run(GENERATE(Kind::jacobian, Kind::product), parts());
  CHECK(result.solved());
  CHECK(distance(result.x, serial.x) < 1e-6);

  Solver alone(Training<true>{parts(0, 5)}, descent);
  Solver solver(Training<true>{parts()}, together());
  alone.start(origin);
  solver.start(origin);
  const Count before = solver.stepper().collectives();
  for (int k = 0; k < 20; ++k) {
    alone.step();
    solver.step();
  }
  CHECK(solver.stepper().collectives() - before == 20);
  CHECK(distance(solver.progress().x, alone.progress().x) < 1e-13);
}

TEST_CASE("an exception on one rank ends every rank with its cause") {
  const Kind kind = any_kind();
  const auto in_function = faulty([]() -> double { throw std::runtime_error("disk is full"); });
  CHECK(blames_last(failure_of([&] { run(kind, in_function); }), "disk is full"));
  const auto in_observer = [](const Progress<double>& now) {
    if (is_last() && now.iteration == 2) throw std::runtime_error("log is closed");
    return Control::proceed;
  };
  CHECK(blames_last(failure_of([&] { run(kind, parts(), {}, in_observer); }), "log is closed"));
  CHECK(run(kind, parts()).solved());
}

TEST_CASE("NaN on one rank ends every rank with its cause") {
  const auto result = run(any_kind(), faulty([] { return std::nan(""); }));
  CHECK(result.status == Status::evaluation_error);
  CHECK(result.message.starts_with("Rank " + std::to_string(ranks() - 1)));
  CHECK(all_finite(result.x));
}

TEST_CASE("a limit or a stop on one rank ends every rank") {
  const Kind kind = any_kind();
  for (const Count most : {1, 3, 7, 8}) {
    const Count own = is_last() ? most : 1000;
    CHECK(run(kind, parts(), {.max_iterations = own}).status == Status::iteration_limit);
    CHECK(run(kind, parts(), {.max_evaluations = own}).status == Status::evaluation_limit);
    const auto stop = [&](const Progress<double>& now) {
      return now.iteration == own ? Control::stop : Control::proceed;
    };
    CHECK(run(kind, parts(), {}, stop).status == Status::stopped);
  }
  const auto slow = faulty([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return 0;
  });
  CHECK(run(kind, slow, {.time_limit = is_last() ? 0.03 : infinity}).status == Status::time_limit);
}

TEST_CASE("misuse on one rank is reported on every rank") {
  const mpi::Distributed method{Admm()};
  const Consensus problem(parts(), L1Norm(0.5));
  CHECK(blames_last(
      failure_of([&] { Solver(problem, method).solve(VectorXd::Zero(is_last() ? 2 : 3)); }),
      "start has 2"));
  CHECK(blames_last(failure_of([&] {
                      Solver(problem, mpi::Distributed(Admm(), {.weight = is_last() ? 0.0 : 1.0}));
                    }),
                    "weight"));
  const std::string differing =
      failure_of([&] { Solver(problem, mpi::Distributed(Admm({.memory = is_last() ? 1 : 2}))); });
  CHECK((differing.find("the ranks differ") != std::string::npos) == (ranks() > 1));
  const std::string absent = failure_of([&] {
    Solver solver(problem, method);
    solver.solve(origin);
    if (!is_last()) solver.solve(origin);
  });
  CHECK((is_last() || blames_last(absent, "destroyed its solver")));
}

}  // namespace rank_tests
