#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <string>

namespace {

/// After the usual table, prints how many times faster each of our forms is than the best peer.
class Ratios : public benchmark::ConsoleReporter {
 public:
  Ratios() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration || run.counters.count("kkt") == 0) continue;
      const std::string name = run.run_name.function_name;
      const std::string problem = name.substr(0, name.find('/'));
      std::string solver = name.substr(problem.size() + 1);
      for (const char* peer : {"ipopt", "slsqp"}) {
        if (solver.starts_with(peer)) solver = peer;  // the best of its settings counts
      }
      double& best = times_[problem].try_emplace(solver, INFINITY).first->second;
      best = std::min(best, run.GetAdjustedCPUTime());
    }
  }

  void Finalize() override {
    std::map<std::string, std::pair<double, int>> logarithms;
    for (const auto& [problem, times] : times_) {
      const std::string peer = times.contains("slsqp") ? "slsqp" : "ipopt";
      if (!times.contains(peer)) continue;
      std::printf("%-22s %s over", problem.c_str(), peer.c_str());
      for (const auto& [solver, time] : times) {
        if (solver == "slsqp" || solver == "ipopt") continue;
        const double ratio = times.at(peer) / time;
        std::printf("  %s %.2f", solver.c_str(), ratio);
        if (peer != "slsqp") continue;
        logarithms[solver].first += std::log(ratio);
        ++logarithms[solver].second;
      }
      std::printf("\n");
    }
    for (const auto& [solver, sum] : logarithms) {
      std::printf("geometric mean of slsqp over %s, on %d problems: %.2f\n", solver.c_str(),
                  sum.second, std::exp(sum.first / sum.second));
    }
  }

 private:
  std::map<std::string, std::map<std::string, double>> times_;
};

}  // namespace

int main(int count, char** arguments) {
  benchmark::Initialize(&count, arguments);
  if (benchmark::ReportUnrecognizedArguments(count, arguments)) return 1;
  Ratios reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
