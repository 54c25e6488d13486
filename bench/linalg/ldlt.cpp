#include "hestenes/linalg/ldlt.hpp"

#include <Eigen/SparseCholesky>
#include <functional>
#include <string>

#include "harness/measure.hpp"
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

template <class Solver>
void time_analysis(bench::State& state, const Lower& lower) {
  bench::report(state, bench::measure([&] { Solver().analyze(lower); }));
}

/// One factorisation and three solves, as in a Newton step with refinement.
template <class Solver>
void time_step(bench::State& state, const Lower& lower) {
  const Eigen::VectorXd expected = Eigen::VectorXd::LinSpaced(lower.rows(), -1, 1);
  const Eigen::VectorXd right_side = lower.selfadjointView<Eigen::Lower>() * expected;
  Eigen::VectorXd x = Eigen::VectorXd::Zero(lower.rows());
  Solver solver;
  solver.analyze(lower);
  const bench::Cost cost = bench::measure([&] {
    solver.factor(lower);
    for (int k = 0; k < 3; ++k) solver.solve(right_side, x);
  });
  if (!hs::all_finite(x) || hs::max_norm(x - expected) > 1e-9) return state.SkipWithError("wrong");
  bench::report(state, {cost.seconds});
}

void add(const std::string& name, const std::function<hs::testing::Saddle()>& make) {
  const auto on_matrix = [make](auto time) {
    return [=](bench::State& state) { time(state, make().lower()); };
  };
  bench::add("analyse " + name, bench::ours, "Ldlt, double", on_matrix(time_analysis<Ours>));
  bench::add("analyse " + name, "SimplicialLDLT", "", on_matrix(time_analysis<Simplicial>));
  bench::add("factor " + name, bench::ours, "Ldlt, double", on_matrix(time_step<Ours>));
  bench::add("factor " + name, "SimplicialLDLT", "", on_matrix(time_step<Simplicial>));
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
