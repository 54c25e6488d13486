#include <IpIpoptApplication.hpp>
#include <IpTNLP.hpp>

#include "nonlinear/harness.hpp"
#include "nonlinear/lukvle1.hpp"
#include "nonlinear/small.hpp"
#include "nonlinear/unicycle.hpp"

namespace nonlinear {
namespace {

/// Calls visit(row, column, value) for the stored entries; of a Hessian, for its lower triangle.
template <class Storage, class Visitor>
void for_each_entry(const Storage& matrix, bool triangle, Visitor visit) {
  for (Index outer = 0; outer < matrix.outerSize(); ++outer) {
    for (Eigen::InnerIterator entry(matrix, outer); entry; ++entry) {
      if (!triangle || entry.row() >= entry.col()) visit(entry.row(), entry.col(), entry.value());
    }
  }
}

/// A struct as Ipopt's problem. Values and first derivatives are each computed once at a point.
template <class P>
class Adapter : public Ipopt::TNLP {
 public:
  explicit Adapter(const P& given) : problem(given), x(given.start()) {
    hs::Evaluator<const P&> evaluator(problem);
    jacobian_ = evaluator.make_jacobian();
    hessian_ = evaluator.make_hessian();
    point_ = gradient_ = x;
    y.setZero(problem.rows());
    values_ = weights_ = y;
    at_lower = at_upper = Vector::Zero(x.size());
  }

  bool get_nlp_info(int& n, int& m, int& in_jacobian, int& in_hessian,
                    IndexStyleEnum& style) override {
    n = static_cast<int>(x.size()), m = static_cast<int>(y.size());
    in_jacobian = in_hessian = 0;
    for_each_entry(jacobian_, false, [&](auto...) { ++in_jacobian; });
    for_each_entry(hessian_, true, [&](auto...) { ++in_hessian; });
    style = C_STYLE;
    return true;
  }

  bool get_bounds_info(int n, double* lowest, double* highest, int m, double* lower,
                       double* upper) override {
    const auto& box = hs::set_of(problem);
    for (int j = 0; j < n; ++j) lowest[j] = box.lower(j), highest[j] = box.upper(j);
    problem.row_bounds(values_, weights_);
    std::copy_n(values_.data(), m, lower);
    std::copy_n(weights_.data(), m, upper);
    return true;
  }

  bool get_starting_point(int n, bool, double* start, bool with_bounds, double* lower,
                          double* upper, int m, bool with_rows, double* multipliers) override {
    std::copy_n(x.data(), n, start);
    if (with_bounds) std::copy_n(at_lower.data(), n, lower), std::copy_n(at_upper.data(), n, upper);
    if (with_rows) std::copy_n(y.data(), m, multipliers);
    return true;
  }

  bool eval_f(int, const double* at, bool fresh, double& value) override {
    evaluate(at, fresh);
    value = objective_;
    return true;
  }

  bool eval_g(int, const double* at, bool fresh, int m, double* out) override {
    evaluate(at, fresh);
    std::copy_n(values_.data(), m, out);
    return true;
  }

  bool eval_grad_f(int n, const double* at, bool fresh, double* out) override {
    differentiate(at, fresh);
    std::copy_n(gradient_.data(), n, out);
    return true;
  }

  bool eval_jac_g(int, const double* at, bool fresh, int, int, int* rows, int* columns,
                  double* out) override {
    if (out != nullptr) differentiate(at, fresh);
    write(jacobian_, false, rows, columns, out);
    return true;
  }

  bool eval_h(int, const double* at, bool fresh, double weight, int m, const double* multipliers,
              bool, int, int* rows, int* columns, double* out) override {
    if (out != nullptr) {
      move_to(at, fresh);
      std::copy_n(multipliers, m, weights_.data());
      problem.hessian(point_, weight, weights_, hessian_);
    }
    write(hessian_, true, rows, columns, out);
    return true;
  }

  void finalize_solution(Ipopt::SolverReturn, int n, const double* solution, const double* lower,
                         const double* upper, int m, const double*, const double* multipliers,
                         double, const Ipopt::IpoptData*,
                         Ipopt::IpoptCalculatedQuantities*) override {
    std::copy_n(solution, n, x.data());
    std::copy_n(lower, n, at_lower.data());
    std::copy_n(upper, n, at_upper.data());
    std::copy_n(multipliers, m, y.data());
  }

  P problem;
  Vector x, y, at_lower, at_upper;

 private:
  void move_to(const double* at, bool fresh) {
    if (!fresh) return;
    std::copy_n(at, point_.size(), point_.data());
    evaluated_ = differentiated_ = false;
  }

  void evaluate(const double* at, bool fresh) {
    move_to(at, fresh);
    if (!std::exchange(evaluated_, true)) objective_ = problem.evaluate(point_, values_);
  }

  void differentiate(const double* at, bool fresh) {
    move_to(at, fresh);
    if (!std::exchange(differentiated_, true)) problem.derivatives(point_, gradient_, jacobian_);
  }

  template <class Storage>
  static void write(const Storage& matrix, bool triangle, int* rows, int* columns, double* out) {
    for_each_entry(matrix, triangle, [&](Index row, Index column, double value) {
      if (out != nullptr) {
        *out++ = value;
      } else {
        *rows++ = static_cast<int>(row), *columns++ = static_cast<int>(column);
      }
    });
  }

  hs::PointOf<P> point_, gradient_;
  hs::RowsOf<P> values_, weights_;
  hs::JacobianOf<P> jacobian_;
  hs::HessianOf<P> hessian_;
  double objective_ = 0;
  bool evaluated_ = false;
  bool differentiated_ = false;
};

/// Beside the "defaults", "tuned" has faster linear algebra, and "adaptive" that and the adaptive
/// barrier.
Ipopt::SmartPtr<Ipopt::IpoptApplication> application(const std::string& variant) {
  Ipopt::SmartPtr<Ipopt::IpoptApplication> app = IpoptApplicationFactory();
  const auto options = app->Options();
  options->SetIntegerValue("print_level", 0);
  options->SetStringValue("sb", "yes");
  if (variant != "defaults") {
    options->SetIntegerValue("mumps_pivot_order", 0);
    options->SetIntegerValue("mumps_scaling", 0);
    options->SetIntegerValue("mumps_permuting_scaling", 0);
    options->SetIntegerValue("mumps_mem_percent", 50);
    options->SetStringValue("fast_step_computation", "yes");
  }
  if (variant == "adaptive") options->SetStringValue("mu_strategy", "adaptive");
  app->Initialize("");
  return app;
}

template <class P>
void add_ipopt(const P& problem, const std::string& variant, double accuracy = bench::fine) {
  bench::add(
      bench::workload(name_of(problem), accuracy), "Ipopt", variant, [=](bench::State& state) {
        const Vector start = problem.start();
        const auto app = application(variant);
        const Ipopt::SmartPtr<Adapter<P>> adapter = new Adapter(problem);
        const auto solve = [&] {
          adapter->x = start;
          app->OptimizeTNLP(adapter);
        };
        bench::report_loosest(state, accuracy, accuracy, [&](double tolerance) -> bench::Trial {
          app->Options()->SetNumericValue("tol", tolerance);
          return {bench::measure(solve), error_of(problem, adapter->x, accuracy)};
        });
      });
}

void add_closed_loop(const std::string& variant) {
  bench::add("unicycle step", "Ipopt", variant, [=](bench::State& state) {
    const auto app = application(variant);
    const auto options = app->Options();
    for (const char* push :
         {"warm_start_bound_push", "warm_start_slack_bound_push", "warm_start_mult_bound_push"}) {
      options->SetNumericValue(push, 1e-6);
    }
    const Ipopt::SmartPtr<Adapter<Unicycle>> adapter = new Adapter(Unicycle{});
    const auto solve = [&](const Unicycle& now, Vector& x, Vector& y, bool warm) {
      adapter->problem.state = now.state;
      adapter->x = x, adapter->y = y;
      for (Vector* bound : {&adapter->at_lower, &adapter->at_upper}) {
        std::copy(bound->begin() + 5, bound->end(), bound->begin());
      }
      options->SetStringValue("warm_start_init_point", warm ? "yes" : "no");
      options->SetNumericValue("mu_init", warm ? 1e-6 : 0.1);
      warm ? app->ReOptimizeTNLP(adapter) : app->OptimizeTNLP(adapter);
      x = adapter->x, y = adapter->y;
    };
    time_closed_loop(
        state, Unicycle{}, [&](double tolerance) { options->SetNumericValue("tol", tolerance); },
        solve);
  });
}

[[maybe_unused]] const bool registered = [] {
  for (const char* variant : {"defaults", "tuned", "adaptive"}) {
    add_ipopt(Hs100(), variant);
    for (const Index n : {1'000, 10'000, 100'000}) add_ipopt(Lukvle1{n}, variant);
    add_ipopt(Lukvle1{1000}, variant, bench::coarse);
    add_ipopt(Unicycle{}, variant);
    add_closed_loop(variant);
  }
  add_ipopt(Lukvle1{1'000'000}, "tuned");
  return true;
}();

}  // namespace
}  // namespace nonlinear
