#include <osqp.h>

#include "contender.hpp"

namespace bench {
namespace {

enum class Setting { defaults, tuned, polished };

class Osqp : public Session {
 public:
  Osqp(const Program& program, Setting setting)
      : quadratic_(program.quadratic.triangularView<Eigen::Upper>()),
        matrix_(program.matrix),
        linear_(program.linear),
        lower_(program.lower.cwiseMax(-OSQP_INFTY)),
        upper_(program.upper.cwiseMin(OSQP_INFTY)),
        setting_(setting) {}

  Answer cold(double tolerance) override {
    OSQPSettings settings;
    osqp_set_default_settings(&settings);
    settings.verbose = 0;
    settings.eps_abs = tolerance;
    settings.eps_rel = 0;
    settings.max_iter = 100'000;
    settings.time_limit = 5;
    settings.polishing = setting_ == Setting::polished ? 1 : 0;
    if (setting_ != Setting::defaults) {
      settings.check_termination = 5;
      settings.adaptive_rho_interval = 25;
      settings.check_dualgap = 0;
    }
    const OSQPCscMatrix quadratic = view(quadratic_);
    const OSQPCscMatrix matrix = view(matrix_);
    OSQPSolver* solver = nullptr;
    osqp_setup(&solver, &quadratic, linear_.data(), &matrix, lower_.data(), upper_.data(), matrix.m,
               matrix.n, &settings);
    solver_.reset(solver);
    return solve();
  }

  Answer again(const Program& program) override {
    osqp_update_data_vec(solver_.get(), program.linear.data(), program.lower.data(),
                         program.upper.data());
    return solve();
  }

 private:
  using Columns = Eigen::SparseMatrix<double, Eigen::ColMajor, OSQPInt>;

  static OSQPCscMatrix view(Columns& matrix) {
    return {matrix.rows(),
            matrix.cols(),
            matrix.outerIndexPtr(),
            matrix.innerIndexPtr(),
            matrix.valuePtr(),
            matrix.nonZeros(),
            -1,
            0};
  }

  Answer solve() {
    osqp_solve(solver_.get());
    return {Eigen::VectorXd::Map(solver_->solution->x, matrix_.cols()),
            Eigen::VectorXd::Map(solver_->solution->y, matrix_.rows())};
  }

  Columns quadratic_;
  Columns matrix_;
  Eigen::VectorXd linear_;
  Eigen::VectorXd lower_;
  Eigen::VectorXd upper_;
  Setting setting_;
  std::unique_ptr<OSQPSolver, decltype(&osqp_cleanup)> solver_{nullptr, osqp_cleanup};
};

auto opener(Setting setting) {
  return [setting](const Program& program) { return std::make_unique<Osqp>(program, setting); };
}

}  // namespace

std::vector<Contender> osqp_contenders() {
  return {{"OSQP", "defaults", 1, opener(Setting::defaults)},
          {"OSQP", "tuned", 1, opener(Setting::tuned)},
          {"OSQP", "polished", 1000, opener(Setting::polished)}};
}

}  // namespace bench
