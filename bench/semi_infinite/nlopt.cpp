#include <nlopt.h>

#include "gridded.hpp"

namespace semi {
namespace {

double objective(unsigned /*n*/, const double* x, double* gradient, void* grid) {
  return static_cast<const Gridded*>(grid)->objective(x, gradient);
}

void constraints(unsigned /*m*/, double* values, unsigned /*n*/, const double* x, double* jacobian,
                 void* grid) {
  static_cast<const Gridded*>(grid)->constraints(x, values, jacobian);
}

std::function<Eigen::VectorXd()> prepare(const Gridded& grid, const Eigen::VectorXd& start,
                                         double accuracy) {
  const std::shared_ptr<nlopt_opt_s> solver(
      nlopt_create(NLOPT_LD_SLSQP, static_cast<unsigned>(start.size())), nlopt_destroy);
  void* data = const_cast<Gridded*>(&grid);
  const std::vector<double> slack(static_cast<std::size_t>(grid.rows()), accuracy / 10);
  nlopt_set_min_objective(solver.get(), objective, data);
  nlopt_add_inequality_mconstraint(solver.get(), static_cast<unsigned>(grid.rows()), constraints,
                                   data, slack.data());
  nlopt_set_xtol_rel(solver.get(), accuracy);
  nlopt_set_maxeval(solver.get(), 200);
  return [solver, start] {
    Eigen::VectorXd x = start;
    double value = 0;
    nlopt_optimize(solver.get(), x.data(), &value);
    return x;
  };
}

[[maybe_unused]] const Peer& linked =
    peers().emplace_back(Peer{"SLSQP", 1'100'000, false, prepare});

}  // namespace
}  // namespace semi
