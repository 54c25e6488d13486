#include <nlopt.h>

#include <memory>
#include <vector>

#include "nonlinear/harness.hpp"
#include "nonlinear/small.hpp"

namespace nonlinear {
namespace {

/// NLopt's SLSQP on a small struct. The three callbacks share one evaluation at each point.
template <class P>
class Slsqp {
  static constexpr int n = P::fixed_variables;

 public:
  Slsqp(double tolerance, double feasibility)
      : handle_(nlopt_create(NLOPT_LD_SLSQP, n), nlopt_destroy) {
    typename P::Rows lower, upper;
    P::row_bounds(lower, upper);
    for (int i = 0; i < P::fixed_rows; ++i) {
      if (lower[i] == upper[i]) {
        equalities_.sides.push_back({i, 1, upper[i]});
        continue;
      }
      if (lower[i] > -infinity) inequalities_.sides.push_back({i, -1, lower[i]});
      if (upper[i] < infinity) inequalities_.sides.push_back({i, 1, upper[i]});
    }
    nlopt_opt options = handle_.get();
    const std::vector<double> slack(2 * P::fixed_rows, feasibility);
    nlopt_set_min_objective(options, objective, this);
    nlopt_add_equality_mconstraint(options, equalities_.sides.size(), rows, &equalities_,
                                   slack.data());
    nlopt_add_inequality_mconstraint(options, inequalities_.sides.size(), rows, &inequalities_,
                                     slack.data());
    for (int j = 0; j < n; ++j) {
      nlopt_set_lower_bound(options, j, P::set().lower(j));
      nlopt_set_upper_bound(options, j, P::set().upper(j));
    }
    nlopt_set_xtol_rel(options, tolerance);
    nlopt_set_maxeval(options, 5000);
  }

  const Vector& solve() {
    x_ = P::start();
    double value = 0;
    nlopt_optimize(handle_.get(), x_.data(), &value);
    return x_;
  }

 private:
  /// sign·(c[row] − bound) ≤ 0, or = 0.
  struct Side {
    int row;
    double sign, bound;
  };

  struct Group {
    Slsqp* owner;
    std::vector<Side> sides;
  };

  // SLSQP asks for the objective first, and then for the constraints at the same point.
  static double objective(unsigned, const double* x, double* gradient, void* data) {
    auto& self = *static_cast<Slsqp*>(data);
    const typename P::Point point(x);
    if (gradient != nullptr) {
      typename P::Point slopes;
      P::derivatives(point, slopes, self.jacobian_);
      std::copy_n(slopes.data(), n, gradient);
    }
    return P::evaluate(point, self.values_);
  }

  static void rows(unsigned, double* out, unsigned, const double*, double* jacobian, void* data) {
    const auto& group = *static_cast<Group*>(data);
    for (const auto& [row, sign, bound] : group.sides) {
      *out++ = sign * (group.owner->values_[row] - bound);
      for (int j = 0; j < n && jacobian != nullptr; ++j) {
        *jacobian++ = sign * group.owner->jacobian_(row, j);
      }
    }
  }

  std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> handle_;
  Group equalities_{this, {}};
  Group inequalities_{this, {}};
  typename P::Rows values_;
  typename P::Jacobian jacobian_;
  Vector x_;
};

[[maybe_unused]] const bool registered = [] {
  for_each_small_problem([]<class P>(P problem) {
    for (const int digits : {7, 10}) {
      add_benchmark(P::name, "slsqp_" + std::to_string(digits), [=](benchmark::State& state) {
        std::optional<Slsqp<P>> solver;
        time_solves(
            state, problem,
            [&](double tolerance) { solver.emplace(tolerance, std::pow(10, -digits)); },
            [&]() -> const Vector& { return solver->solve(); });
      });
    }
  });
  return true;
}();

}  // namespace
}  // namespace nonlinear
