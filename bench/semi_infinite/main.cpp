// Times our methods against finite solvers on a grid over W. The grid's spacing is halved until the
// peer's answer passes: for "usual" from 2,001 or 101² points, and for "coarsest" from the corners
// alone, which takes knowledge of the answer.

#include "gridded.hpp"

namespace semi {
namespace {

void time_peer(bench::State& state, const Workload& workload, const Peer& peer, int side) {
  for (;; side = 2 * side - 1) {
    const auto grid = workload.grid(side);
    if (grid->rows() > peer.most_rows) return state.SkipWithError("needs too fine a grid");
    const auto solve = peer.prepare(*grid, workload.start, workload.accuracy);
    if (!(workload.error(solve()) <= workload.accuracy)) continue;
    state.counters["rows"] = grid->rows();
    return bench::report(state, bench::measure(solve));
  }
}

void time_ours(bench::State& state, const Workload& workload, const Solve& solve) {
  Eigen::VectorXd x;
  bench::report_loosest(state, workload.accuracy, workload.accuracy, [&](double tolerance) {
    return bench::Trial{bench::measure([&] { x = solve(tolerance); }), workload.error(x)};
  });
}

}  // namespace
}  // namespace semi

int main(int count, char** arguments) {
  using bench::State;
  for (const semi::Workload& workload : semi::workloads()) {
    const std::string name = bench::workload("semi-infinite " + workload.name, workload.accuracy);
    for (const auto& method : workload.methods) {
      bench::add(name, bench::ours, method.first,
                 [&](State& state) { semi::time_ours(state, workload, method.second); });
    }
    for (const semi::Peer& peer : semi::peers()) {
      bench::add(name, peer.name + " coarsest", "",
                 [&](State& state) { semi::time_peer(state, workload, peer, 2); });
      if (peer.slow) continue;
      bench::add(name, peer.name + " usual", "", [&](State& state) {
        semi::time_peer(state, workload, peer, workload.usual_side);
      });
    }
  }
  benchmark::Initialize(&count, arguments);
  benchmark::RunSpecifiedBenchmarks();
}
