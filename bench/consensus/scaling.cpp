// One sharded logistic regression on one rank, on threads and on all ranks:  mpirun -n 2
// bench_consensus

#include <chrono>
#include <hestenes/interop/mpi.hpp>
#include <hestenes/methods/admm/admm.hpp>

#include "harness/measure.hpp"
#include "support/logistic.hpp"

namespace {

namespace hs = hestenes;
using Eigen::VectorXd;

constexpr int shards = 8;
constexpr int samples = 4000;
constexpr int features = 40;
constexpr double weight = 20;

auto problem_of(int first, int last) {
  std::vector<support::LogisticShard> own;
  for (int k = first; k < last; ++k) own.emplace_back(k, samples, features);
  return hs::Consensus(own, hs::L1Norm(weight));
}

using Problem = decltype(problem_of(0, 0));

/// The proximal-gradient residual on all the data, relative to the weight.
double error_of(Problem& whole, const VectorXd& w) {
  VectorXd moved = w;
  for (const auto& shard : whole.shards()) {
    moved += shard.margins.transpose() * (1 + (shard.margins * w).array().exp()).inverse().matrix();
  }
  return (w - moved + moved.cwiseMax(-weight).cwiseMin(weight)).lpNorm<Eigen::Infinity>() / weight;
}

/// A barrier at which a rank sleeps, and so leaves its core to the threads.
void meet() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int met = 0; MPI_Test(&request, &met, MPI_STATUS_IGNORE), met == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

struct Timing {
  double seconds = hs::infinity;
  hs::Result<double> result;

  /// Set-up and solve, by the clock on the wall.
  void measure(Problem& problem, MPI_Comm communicator, int threads) {
    const hs::mpi::Distributed method(hs::Admm({.threads = threads}),
                                      {.communicator = communicator});
    const double began = MPI_Wtime();
    result = hs::solve(problem, VectorXd::Zero(features), method);
    seconds = std::min(seconds, MPI_Wtime() - began);
  }
};

}  // namespace

int main(int argc, char** argv) {
  const hs::mpi::Session session;
  const int rank = session.rank();
  const int ranks = session.ranks();
  Problem own = problem_of(shards * rank / ranks, shards * (rank + 1) / ranks);
  Problem whole = problem_of(0, rank == 0 ? shards : 1);
  std::array<Timing, 3> timings;
  for (int repeat = 0; repeat < 5; ++repeat) {
    if (rank == 0) timings[0].measure(whole, MPI_COMM_SELF, 1);
    if (rank == 0) timings[1].measure(whole, MPI_COMM_SELF, ranks);
    meet();
    timings[2].measure(own, MPI_COMM_WORLD, 1);
  }
  if (rank > 0) return 0;

  const auto add = [&](const std::string& solver, const std::string& setting,
                       const Timing& timing) {
    bench::add("consensus", solver, setting, [&](bench::State& state) {
      if (!(error_of(whole, timing.result.x) <= bench::fine)) return state.SkipWithError("wrong");
      bench::report(state, {timing.seconds});
    });
  };
  add("one rank", "", timings[0]);
  add(bench::ours, std::to_string(ranks) + " threads, double", timings[1]);
  add(bench::ours, std::to_string(ranks) + " ranks, double", timings[2]);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
