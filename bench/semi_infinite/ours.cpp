#include <numbers>

#include "gridded.hpp"
#include "hestenes/methods/newton/newton_multipliers.hpp"
#include "hestenes/methods/semi_infinite/discretization.hpp"
#include "hestenes/methods/semi_infinite/gdma.hpp"
#include "hestenes/methods/semi_infinite/idb_pd.hpp"
#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "semi_infinite/standard.hpp"

namespace semi {
namespace {

using namespace standard;

/// The peers get every help: a ball only its boundary, and a worst-case objective its closed form.
template <class P, int Dimension>
class OnGrid final : public Gridded {
  using Point = decltype(P::start());
  static constexpr int n = Point::SizeAtCompileTime;
  static constexpr bool two_sided = std::same_as<P, Chebyshev>;

 public:
  OnGrid(int side, double lower, double upper) {
    const Eigen::VectorXd line = Eigen::VectorXd::LinSpaced(side, lower, upper);
    for (const double first : line) {
      if constexpr (Dimension == 1) {
        points_.emplace_back(first);
      } else if constexpr (std::same_as<P, RobustLinear>) {
        points_.emplace_back(std::cos(first), std::sin(first));
      } else {
        for (const double second : line) points_.emplace_back(first, second);
      }
    }
  }

  [[nodiscard]] int rows() const override {
    return static_cast<int>(points_.size()) * (two_sided ? 2 : 1);
  }

  double objective(const double* x, double* gradient) const override {
    const auto jet = P::f(hs::autodiff::jets<double, n, 1>(Point(x)));
    for (int j = 0; j < n && gradient != nullptr; ++j) gradient[j] = jet.gradient(j);
    return jet.value();
  }

  [[gnu::flatten]] void constraints(const double* x, double* values,
                                    double* jacobian) const override {
    if (jacobian == nullptr) return each_row(Point(x), [&](double value) { *values++ = value; });
    each_row(hs::autodiff::jets<double, n, 1>(Point(x)), [&](const auto& jet) {
      if (values != nullptr) *values++ = jet.value();
      for (int j = 0; j < n; ++j) *jacobian++ = jet.gradient(j);
    });
  }

  [[gnu::flatten]] void hessian(const double* x, double weight, const double* multipliers,
                                double* out) const override {
    const auto variables = hs::autodiff::jets<double, n, 2>(Point(x));
    auto sum = weight * P::f(variables);
    each_row(variables, [&](const auto& jet) { sum += *multipliers++ * jet; });
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j <= i; ++j) *out++ = sum.hessian(i, j);
    }
  }

 private:
  template <class X, class Visitor>
  void each_row(const X& x, Visitor visit) const {
    for (const auto& w : points_) {
      if constexpr (two_sided) {
        visit(Chebyshev::Side{1}(x, w));
        visit(Chebyshev::Side{-1}(x, w));
      } else {
        visit(P::psi(x, w));
      }
    }
  }

  std::vector<hs::Vector<double, Dimension>> points_;
};

template <class P, class Method = hs::WorkingSetBarrier>
Solve by(Method method = Method()) {
  return [=](double tolerance) {
    return hs::solve(P::problem(), P::start(), method, {.tolerance = tolerance}).x;
  };
}

template <class P>
Eigen::VectorXd in_float(double tolerance) {
  const auto problem =
      hs::minimize<3, float>(P::f).subject_to(hs::for_all<1>(hs::Box(0.0, 1.0), P::psi));
  return hs::solve(problem, P::start().template cast<float>(), {.tolerance = tolerance})
      .x.template cast<double>();
}

template <class P, int Dimension>
Workload workload(const char* name, double lower, double upper,
                  decltype(Workload::methods) methods = {}, double accuracy = bench::fine) {
  if (accuracy == bench::fine) methods.emplace_back("for_all, double", by<P>());
  return {name,
          P::start(),
          Dimension == 1 || std::same_as<P, RobustLinear> ? 2001 : 101,
          [](const Eigen::VectorXd& x) {
            const Worst worst = P::worst(x);
            const double gap = std::abs(worst.objective - P::optimum);
            return std::max(gap / std::max(1.0, std::abs(P::optimum)), worst.constraint);
          },
          [=](int side) { return std::make_unique<OnGrid<P, Dimension>>(side, lower, upper); },
          methods,
          accuracy};
}

}  // namespace

const std::vector<Workload>& workloads() {
  const hs::GradientDescent descent({.step = 0.1});
  const hs::IdbPd barrier(descent, hs::ExperimentSchedule(), {.ascent = {.step = 1}});
  // GDMA finds the solution only with the optimal multiplier as its weight.
  const hs::Gdma weighted(descent, {.weight = 0.65242016, .ascent = {.step = 1}});
  static const std::vector<Workload> all{
      workload<RobustLinear, 2>("robust_linear", 0, 2 * std::numbers::pi),
      workload<MinMax, 2>("min_max", -1, 1),
      workload<Watson2, 1>("watson2", 0, 1),
      workload<Watson3, 1>("watson3", 0, 1),
      workload<Watson4, 1>(
          "watson4", 0, 1,
          {{"Discretization, double", by<Watson4>(hs::Discretization(hs::NewtonMultipliers{}))}}),
      workload<Watson7, 2>("watson7", 0, 1),
      workload<Chebyshev, 1>("chebyshev", -1, 1),
      workload<HiddenSpike, 1>("hidden_spike", 0, 1),
      workload<Watson4, 1>("watson4", 0, 1, {{"for_all, float", in_float<Watson4>}}, bench::coarse),
      workload<MinMax, 2>(
          "min_max", -1, 1,
          {{"IdbPd, double", by<MinMax>(barrier)}, {"Gdma, double", by<MinMax>(weighted)}},
          bench::coarse)};
  return all;
}

}  // namespace semi
