// Times the default against finite solvers on a grid over W, at an error of 1e-6. The grid's
// spacing is halved until the peer's answer passes: for "usual" from 2,001 or 101² points, and for
// "coarsest" from the corners alone, which takes knowledge of the answer.

#include <benchmark/benchmark.h>

#include <cmath>
#include <iostream>
#include <map>

#include "gridded.hpp"

namespace {

constexpr double accuracy = 1e-6;

/// The smallest grid that passes, or else the largest allowed.
struct Setup {
  Setup(const semi::Workload& workload, const semi::Peer& peer, int side) {
    for (; !(error <= accuracy); side = 2 * side - 1) {
      auto finer = workload.grid(side);
      if (finer->rows() > peer.most_rows) break;
      grid = std::move(finer);
      solve = peer.prepare(*grid, workload.start);
      error = workload.error(solve());
    }
  }

  std::unique_ptr<semi::Gridded> grid;
  std::function<Eigen::VectorXd()> solve;
  double error = INFINITY;
};

void add_peer(const semi::Workload& workload, const semi::Peer& peer, bool usual) {
  const std::string name = workload.name + "/" + peer.name + (usual ? "_usual" : "_coarsest");
  const auto run = [&workload, &peer, usual,
                    setup = std::shared_ptr<Setup>()](benchmark::State& state) mutable {
    if (!setup) setup = std::make_shared<Setup>(workload, peer, usual ? workload.usual_side : 2);
    for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(setup->solve());
    state.counters["rows"] = setup->grid->rows();
    state.counters["error"] = setup->error;
    if (!(setup->error <= accuracy)) state.SetLabel("short of the accuracy");
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMicrosecond);
}

void add_ours(const semi::Workload& workload) {
  benchmark::RegisterBenchmark((workload.name + "/hestenes").c_str(), [&workload](
                                                                          benchmark::State& state) {
    const double error = workload.error(workload.solve());
    if (!(error <= accuracy)) return state.SkipWithError("short of the accuracy");
    for ([[maybe_unused]] auto _ : state) benchmark::DoNotOptimize(workload.solve());
    state.counters["error"] = error;
  })->Unit(benchmark::kMicrosecond);
}

/// Ends with each peer's time over ours, in geometric mean.
class Ratios : public benchmark::ConsoleReporter {
 public:
  Ratios() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      const std::string name = run.run_name.function_name;
      const auto slash = name.find('/');
      if (run.cpu_accumulated_time > 0)
        times_[name.substr(slash + 1)][name.substr(0, slash)] = run.GetAdjustedCPUTime();
    }
  }

  void Finalize() override {
    const auto ours = times_["hestenes"];
    for (const auto& [solver, times] : times_) {
      double sum = 0;
      int count = 0;
      for (const auto& [problem, time] : times) {
        if (!ours.contains(problem)) continue;
        sum += std::log(time / ours.at(problem));
        ++count;
      }
      if (solver == "hestenes" || count == 0) continue;
      std::cout << solver << ": " << std::exp(sum / count) << " times as long, on " << count
                << " problems\n";
    }
  }

 private:
  std::map<std::string, std::map<std::string, double>> times_;
};

}  // namespace

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  for (const semi::Workload& workload : semi::workloads()) {
    add_ours(workload);
    for (const semi::Peer& peer : semi::peers()) {
      for (const bool usual : {true, false}) add_peer(workload, peer, usual);
    }
  }
  Ratios ratios;
  benchmark::RunSpecifiedBenchmarks(&ratios);
  benchmark::Shutdown();
}
