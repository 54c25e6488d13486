#include "hestenes/linalg/ldlt.hpp"

#include <benchmark/benchmark.h>

#include <Eigen/SparseCholesky>
#include <functional>
#include <string>

#include "hestenes/core/reduce.hpp"
#include "linalg/saddle_matrices.hpp"

// Analysis, factorisation and solve of saddle-point matrices, beside Eigen's SimplicialLDLT.

namespace {

namespace hs = hestenes;
using Lower = hs::SparseMatrix<double>;

struct Ours {
  void analyze(const Lower& lower) { ldlt.analyze(lower); }
  void factor(const Lower& lower) { ldlt.factor(lower, lower.rows()); }
  void solve(const Eigen::VectorXd& right_side, Eigen::VectorXd& x) { ldlt.solve(x = right_side); }

  hs::Ldlt<double> ldlt;
};

struct Simplicial {
  void analyze(const Lower& lower) { ldlt.analyzePattern(lower); }
  void factor(const Lower& lower) { ldlt.factorize(lower); }
  void solve(const Eigen::VectorXd& right_side, Eigen::VectorXd& x) { x = ldlt.solve(right_side); }

  Eigen::SimplicialLDLT<Lower> ldlt;
};

enum class Stage { analyze, factor, solve };

template <class Solver>
void time_stage(benchmark::State& state, const Lower& lower, Stage stage) {
  if (stage == Stage::analyze) {
    for ([[maybe_unused]] auto _ : state) Solver().analyze(lower);
    return;
  }
  const Eigen::VectorXd expected = Eigen::VectorXd::LinSpaced(lower.rows(), -1, 1);
  const Eigen::VectorXd right_side = lower.selfadjointView<Eigen::Lower>() * expected;
  Eigen::VectorXd x = expected;
  Solver solver;
  solver.analyze(lower);
  if (stage == Stage::solve) solver.factor(lower);
  for ([[maybe_unused]] auto _ : state) {
    stage == Stage::factor ? solver.factor(lower) : solver.solve(right_side, x);
    benchmark::ClobberMemory();
  }
  solver.solve(right_side, x);
  if (!hs::all_finite(x) || hs::max_norm(x - expected) > 1e-9)
    state.SkipWithError("wrong solution");
}

void add(const std::string& name, const std::function<hs::testing::Saddle()>& make) {
  for (const auto& [label, stage] : {std::pair{"/analyze", Stage::analyze},
                                     {"/factor", Stage::factor},
                                     {"/solve", Stage::solve}}) {
    for (const auto& [solver, time] :
         {std::pair{"/ours", &time_stage<Ours>}, {"/eigen", &time_stage<Simplicial>}}) {
      const auto body = [make, time = time, stage = stage](benchmark::State& state) {
        time(state, make().lower(), stage);
      };
      benchmark::RegisterBenchmark((name + label + solver).c_str(), body)
          ->Unit(benchmark::kMicrosecond);
    }
  }
}

const bool registered = [] {
  using namespace hs::testing;
  add("tiny_6", [] { return random_saddle(4, 2, 4); });
  add("small_30", [] { return random_saddle(20, 10, 2); });
  add("control_451", [] { return control_saddle(56, 3, 2); });
  add("control_572", [] { return control_saddle(20, 12, 4); });
  add("band_19998", [] { return banded_saddle(10'000, 3); });
  add("band_1999998", [] { return banded_saddle(1'000'000, 3); });
  add("dense_rows_20001", [] { return banded_saddle(10'000, 3, 3); });
  add("plane_20000", [] { return grid_saddle(100, 2); });
  add("solid_8192", [] { return grid_saddle(16, 3); });
  add("random_5000", [] { return random_saddle(3000, 2000, 3); });
  add("full_rows_1200", [] { return full_rows_saddle(1000, 200); });
  return true;
}();

}  // namespace
