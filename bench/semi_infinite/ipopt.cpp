#include <IpIpoptApplication.hpp>
#include <IpTNLP.hpp>

#include "gridded.hpp"

namespace semi {
namespace {

class GridProgram : public Ipopt::TNLP {
 public:
  GridProgram(const Gridded& grid, const Eigen::VectorXd& start)
      : solution(start), grid_(grid), start_(start) {}

  bool get_nlp_info(int& n, int& m, int& in_jacobian, int& in_hessian,
                    IndexStyleEnum& style) override {
    n = static_cast<int>(start_.size());
    m = grid_.rows();
    in_jacobian = n * m;
    in_hessian = n * (n + 1) / 2;
    style = C_STYLE;
    return true;
  }

  bool get_bounds_info(int n, double* lowest, double* highest, int m, double* lower,
                       double* upper) override {
    std::fill_n(lowest, n, -1e20);
    std::fill_n(highest, n, 1e20);
    std::fill_n(lower, m, -1e20);
    std::fill_n(upper, m, 0);
    return true;
  }

  bool get_starting_point(int n, bool, double* x, bool, double*, double*, int, bool,
                          double*) override {
    std::copy_n(start_.data(), n, x);
    return true;
  }

  bool eval_f(int, const double* x, bool, double& value) override {
    value = grid_.objective(x, nullptr);
    return true;
  }

  bool eval_grad_f(int, const double* x, bool, double* gradient) override {
    grid_.objective(x, gradient);
    return true;
  }

  bool eval_g(int, const double* x, bool, int, double* values) override {
    grid_.constraints(x, values, nullptr);
    return true;
  }

  bool eval_jac_g(int n, const double* x, bool, int, int entries, int* rows, int* columns,
                  double* out) override {
    if (out != nullptr) grid_.constraints(x, nullptr, out);
    for (int k = 0; k < entries && out == nullptr; ++k) rows[k] = k / n, columns[k] = k % n;
    return true;
  }

  bool eval_h(int n, const double* x, bool, double weight, int, const double* multipliers, bool,
              int, int* rows, int* columns, double* out) override {
    if (out != nullptr) grid_.hessian(x, weight, multipliers, out);
    for (int i = 0; i < n && out == nullptr; ++i) {
      for (int j = 0; j <= i; ++j) *rows++ = i, *columns++ = j;
    }
    return true;
  }

  void finalize_solution(Ipopt::SolverReturn, int n, const double* x, const double*, const double*,
                         int, const double*, const double*, double, const Ipopt::IpoptData*,
                         Ipopt::IpoptCalculatedQuantities*) override {
    std::copy_n(x, n, solution.data());
  }

  Eigen::VectorXd solution;

 private:
  const Gridded& grid_;
  Eigen::VectorXd start_;
};

std::function<Eigen::VectorXd()> prepare(const Gridded& grid, const Eigen::VectorXd& start,
                                         double accuracy) {
  const Ipopt::SmartPtr<Ipopt::IpoptApplication> application = IpoptApplicationFactory();
  const auto options = application->Options();
  options->SetIntegerValue("print_level", 0);
  options->SetStringValue("sb", "yes");
  options->SetStringValue("mu_strategy", "adaptive");
  options->SetIntegerValue("mumps_pivot_order", 6);  // QAMD, which knows dense columns
  options->SetIntegerValue("mumps_scaling", 0);
  options->SetIntegerValue("mumps_permuting_scaling", 0);
  options->SetStringValue("fast_step_computation", "yes");
  options->SetNumericValue("tol", accuracy / 100);
  options->SetIntegerValue("max_iter", 200);
  application->Initialize("");
  const Ipopt::SmartPtr<GridProgram> program = new GridProgram(grid, start);
  return [application, program] {
    application->OptimizeTNLP(program);
    return program->solution;
  };
}

[[maybe_unused]] const Peer& linked = peers().emplace_back(Peer{"Ipopt", 5'000, true, prepare});

}  // namespace
}  // namespace semi
