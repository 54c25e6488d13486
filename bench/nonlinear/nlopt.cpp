#include <nlopt.h>

#include <memory>
#include <vector>

#include "nonlinear/harness.hpp"
#include "nonlinear/small.hpp"

namespace nonlinear {
namespace {

/// NLopt's SLSQP, or its augmented Lagrangian over L-BFGS, on a small struct. The three callbacks
/// share one evaluation at each point.
template <class P>
class Nlopt {
  static constexpr int n = P::fixed_variables;
  using Handle = std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)>;

 public:
  Nlopt(nlopt_algorithm method, double tolerance, double feasibility)
      : handle_(nlopt_create(method, n), nlopt_destroy) {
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
    nlopt_set_maxeval(options, 20000);
    if (method == NLOPT_AUGLAG) {
      const Handle inner(nlopt_create(NLOPT_LD_LBFGS, n), nlopt_destroy);
      nlopt_set_vector_storage(inner.get(), 10);
      nlopt_set_xtol_rel(inner.get(), tolerance);
      nlopt_set_local_optimizer(options, inner.get());
    }
  }

  const Vector& solve() {
    x_ = start_;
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
    Nlopt* owner;
    std::vector<Side> sides;
  };

  // Both methods ask for the objective first, and then for the constraints at the same point.
  static double objective(unsigned, const double* x, double* gradient, void* data) {
    auto& self = *static_cast<Nlopt*>(data);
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

  Handle handle_;
  Group equalities_{this, {}};
  Group inequalities_{this, {}};
  typename P::Rows values_;
  typename P::Jacobian jacobian_;
  Vector start_ = Vector::Map(P::start().data(), n);
  Vector x_;
};

/// The fastest setting counts.
template <class P>
void add_nlopt(P problem, double accuracy) {
  const auto add = [=](const std::string& solver, const std::string& setting,
                       nlopt_algorithm method, double feasibility) {
    bench::add(bench::workload(P::name, accuracy), solver, setting, [=](bench::State& state) {
      bench::report_loosest(state, accuracy, accuracy, [&](double tolerance) -> bench::Trial {
        Nlopt<P> peer(method, tolerance, feasibility * accuracy);
        return {bench::measure([&] { peer.solve(); }), error_of(problem, peer.solve(), accuracy)};
      });
    });
  };
  add("SLSQP", "loose", NLOPT_LD_SLSQP, 0.1);
  add("SLSQP", "tight", NLOPT_LD_SLSQP, 1e-4);
  add("AUGLAG", "", NLOPT_AUGLAG, 1e-4);
}

[[maybe_unused]] const bool registered = [] {
  for_each_problem<HockSchittkowski>([](auto problem) { add_nlopt(problem, bench::fine); });
  for_each_problem<Designs>([](auto problem) { add_nlopt(problem, bench::fine); });
  for_each_problem<CoarseProblems>([](auto problem) { add_nlopt(problem, bench::coarse); });
  return true;
}();

}  // namespace
}  // namespace nonlinear
