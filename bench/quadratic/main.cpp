// Times each solver and setting to a KKT error of 1e-6, and prints the fastest of each solver.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <ctime>
#include <map>
#include <set>

#include "workloads.hpp"

namespace bench {
namespace {

struct Workload {
  std::string name;
  /// The first program is solved cold. If more follow, only they are timed.
  std::function<std::vector<Program>()> programs;
};

std::vector<Program> closed_loop(bool condensed) {
  const support::Masses masses;
  support::Random random;
  std::vector<Program> programs;
  VectorXd state = masses.first_state;
  for (int step = 0; step <= 50; ++step) {
    programs.push_back(control(masses, state, condensed));
    const Answer answer = hestenes_contenders()[0].open(programs.back())->cold(1e-9);
    state = masses.drift * state + masses.control * answer.x.head(support::Masses::inputs);
    state.tail(6) += random.uniform_vector(6, -0.3, 0.3);
  }
  return programs;
}

const Lasso& lasso() {
  static const Lasso data(200, 1000, support::Random());
  return data;
}

std::vector<Workload> workloads() {
  std::vector<Workload> all;
  for (const bool condensed : {false, true}) {
    const std::string name = condensed ? "mpc_condensed" : "mpc_sparse";
    all.push_back({name + "_cold", [condensed] {
                     const support::Masses masses;
                     return std::vector{control(masses, masses.first_state, condensed)};
                   }});
    all.push_back({name + "_loop", [condensed] { return closed_loop(condensed); }});
  }
  all.push_back({"lasso", [] { return std::vector{lasso().dual()}; }});
  const auto add = [&](const std::string& name, auto make, std::initializer_list<Index> sizes) {
    for (const Index size : sizes) {
      all.push_back({name + "_" + std::to_string(size),
                     [=] { return std::vector{make(size, support::Random(size))}; }});
    }
  };
  add("random", random_program, {30, 100, 200});
  add("portfolio", portfolio, {5, 10, 20});
  add("svm", svm, {10, 20, 40});
  add("huber", huber, {10, 20, 40});
  return all;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

struct Trial {
  double seconds = 0;
  bool passed = true;
};

Trial attempt(const Contender& contender, const std::vector<Program>& programs, double tolerance) {
  const auto session = contender.open(programs[0]);
  Trial trial;
  const double timed = std::max(1.0, static_cast<double>(programs.size() - 1));
  for (std::size_t k = 0; k < programs.size() && trial.passed; ++k) {
    const double began = cpu_seconds();
    const Answer answer = k == 0 ? session->cold(tolerance) : session->again(programs[k]);
    if (k > 0 || programs.size() == 1) trial.seconds += (cpu_seconds() - began) / timed;
    trial.passed = kkt_error(programs[k], answer) <= 1e-6;
  }
  return trial;
}

/// The least time at the loosest tolerance that passes, or infinity.
double best_time(const Contender& contender, const std::vector<Program>& programs) {
  for (double tolerance = contender.tolerance; tolerance > 5e-10; tolerance /= 10) {
    const double began = cpu_seconds();
    const Trial trial = attempt(contender, programs, tolerance);
    double least = trial.seconds;
    for (int repeat = 0; trial.passed && repeat < 20 && cpu_seconds() < began + 0.15; ++repeat) {
      const Trial next = attempt(contender, programs, tolerance);
      if (next.passed) least = std::min(least, next.seconds);
    }
    if (trial.passed) return least;
    if (cpu_seconds() > began + 1) break;
  }
  return unbounded;
}

/// By workload, then by solver.
using Table = std::map<std::string, std::map<std::string, double>>;

void add_benchmark(const Workload& workload, const Contender& contender, Table& table,
                   std::set<std::string>& outpaced) {
  const auto run = [=, &table, &outpaced](benchmark::State& state) {
    const std::vector<Program> programs = workload.programs();
    const std::string family =
        workload.name.substr(0, workload.name.rfind('_')) + contender.solver + contender.setting;
    if (outpaced.contains(family))
      return state.SkipWithError("ten times OSQP's time at a smaller size");
    if (!contender.open(programs[0])) return state.SkipWithError("too large for this setting");
    const double seconds = best_time(contender, programs);
    const auto osqp = table[workload.name].find("OSQP");
    if (osqp != table[workload.name].end() && seconds > std::max(0.1, 10 * osqp->second))
      outpaced.insert(family);
    double& best = table[workload.name].try_emplace(contender.solver, unbounded).first->second;
    best = std::min(best, seconds);
    if (seconds == unbounded) return state.SkipWithError("no answer passed");
    while (state.KeepRunning()) state.SetIterationTime(seconds);
  };
  const std::string name = workload.name + "/" + contender.solver + "/" + contender.setting;
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

void summarize(const Table& table) {
  for (const auto& [workload, times] : table) {
    std::printf("%-20s", workload.c_str());
    double peer = unbounded;
    for (const auto& [solver, seconds] : times) {
      std::printf("  %s %8.3f ms", solver.c_str(), 1e3 * seconds);
      if (solver == "OSQP" || solver == "ProxQP") peer = std::min(peer, seconds);
    }
    if (peer < unbounded && times.contains("Hestenes")) {
      std::printf("  speed-up %.2f", peer / times.at("Hestenes"));
    }
    std::printf("\n");
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  std::vector<std::vector<Contender>> families{hestenes_contenders()};
#ifdef HESTENES_HAS_OSQP
  families.push_back(osqp_contenders());
#endif
#ifdef HESTENES_HAS_PROXQP
  families.push_back(proxqp_contenders());
#endif
  Table table;
  std::set<std::string> outpaced;
  for (const Workload& workload : workloads()) {
    if (workload.name == "lasso") add_benchmark(workload, hestenes_split(lasso()), table, outpaced);
    for (const auto& family : families) {
      for (const Contender& contender : family) {
        if (contender.setting.ends_with("warm") && !workload.name.ends_with("loop")) continue;
        add_benchmark(workload, contender, table, outpaced);
      }
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
  summarize(table);
}
