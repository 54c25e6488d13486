#pragma once

#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include "hestenes/problem/evaluator.hpp"
#include "hestenes/problem/finite_differences.hpp"

namespace hestenes {

struct CheckOptions {
  /// An entry is wrong if it misses by this share of its size, beyond the estimate's own error.
  double tolerance = 1e-4;
  /// Each variable costs a few evaluations. Of more than this many, an even sample is checked.
  Index max_variables = 1000;
};

/// An entry that finite differences contradict.
struct WrongDerivative {
  enum class In { gradient, jacobian, product, hessian };

  In in;
  Index row;  ///< of the Jacobian or Hessian; else 0
  Index variable;
  double given;
  double estimate;
  std::string name;  ///< of the constraint
};

struct DerivativeReport {
  static constexpr Index most_listed = 20;

  Index variables_checked = 0;
  Index wrong_entries = 0;
  std::vector<WrongDerivative> wrong;  ///< the first `most_listed`

  [[nodiscard]] bool ok() const { return wrong_entries == 0; }
};

inline std::ostream& operator<<(std::ostream& out, const WrongDerivative& entry) {
  using In = WrongDerivative::In;
  if (entry.in == In::gradient) out << "objective gradient, ";
  if (entry.in == In::jacobian) out << "Jacobian row " << entry.row << ", ";
  if (entry.in == In::product) out << "Lagrangian gradient, ";
  if (entry.in == In::hessian) out << "Lagrangian Hessian row " << entry.row << ", ";
  if (!entry.name.empty()) out << '"' << entry.name << "\", ";
  return out << "variable " << entry.variable << ": given " << entry.given << ", estimated "
             << entry.estimate;
}

inline std::ostream& operator<<(std::ostream& out, const DerivativeReport& report) {
  out << report.wrong_entries << " wrong derivatives in " << report.variables_checked
      << " variables\n";
  for (const WrongDerivative& entry : report.wrong) out << "  " << entry << '\n';
  return out;
}

namespace detail {

template <Problem P>
class DerivativeChecker {
  using Scalar = ScalarOf<P>;
  using Point = PointOf<P>;
  using In = WrongDerivative::In;

 public:
  DerivativeChecker(P& problem, const Start<Scalar>& at, const CheckOptions& options)
      : evaluator_(problem), options_(options) {
    evaluator_.begin(at, x_, weights_);
    gradient_ = x_;
    rows_ = weights_;
    // Unequal weights, so that errors in two rows do not cancel.
    for (Index i = 0; i < weights_.size(); ++i) weights_[i] = Scalar(0.6 + 0.4 * std::sin(i + 1));
    report_.variables_checked = std::min(x_.size(), options.max_variables);
  }

  DerivativeReport run() {
    Scalar objective = 0;
    require(evaluator_.evaluate(x_, objective, rows_),
            "derivatives cannot be checked at a point where a function is not finite");
    if constexpr (HasJacobian<P>) check_jacobian();
    if constexpr (HasLagrangianGradient<P>) {
      if (report_.ok()) check_product();
    }
    if constexpr (HasHessian<P>) {
      if (report_.ok() && hessian_is_cheap()) check_hessian();
    }
    return report_;
  }

 private:
  Scalar evaluate(const Point& x) { return Scalar(evaluator_.problem().evaluate(x, rows_)); }

  bool hessian_is_cheap() {
    if constexpr (requires { evaluator_.problem().hessian_is_cheap(); }) {
      return evaluator_.problem().hessian_is_cheap();
    }
    return true;
  }

  void check_jacobian() {
    auto jacobian = evaluator_.make_jacobian();
    (void)evaluator_.derivatives(x_, gradient_, jacobian);
    const auto values = [&](const Point& x, Scalar* out) {
      out[0] = evaluate(x);
      std::copy_n(rows_.data(), rows_.size(), out + 1);
    };
    compare(1 + rows_.size(), values, [&](Index i, Index j) {
      if (i == 0) return std::tuple(In::gradient, Index{0}, gradient_[j]);
      return std::tuple(In::jacobian, i - 1, Scalar(jacobian.coeff(i - 1, j)));
    });
  }

  void check_product() {
    evaluate(x_);
    evaluator_.lagrangian_gradient(x_, weights_, gradient_);
    const auto lagrangian = [&](const Point& x, Scalar* out) {
      *out = evaluate(x);
      *out += weights_.dot(rows_);
    };
    compare(1, lagrangian,
            [&](Index, Index j) { return std::tuple(In::product, Index{0}, gradient_[j]); });
  }

  void check_hessian() {
    auto hessian = evaluator_.make_hessian();
    evaluate(x_);
    (void)evaluator_.hessian(x_, 1, weights_, hessian);
    JacobianOf<P> jacobian;
    if constexpr (HasJacobian<P>) jacobian = evaluator_.make_jacobian();
    const auto slopes = [&](const Point& x, Scalar* out) {
      evaluate(x);
      if constexpr (HasJacobian<P>) {
        (void)evaluator_.derivatives(x, gradient_, jacobian);
        for (Index i = 0; i < weights_.size(); ++i) {
          for_each_in_row(jacobian, i, [&](Index j, Scalar v) { gradient_[j] += weights_[i] * v; });
        }
      } else {
        evaluator_.lagrangian_gradient(x, weights_, gradient_);
      }
      std::copy_n(gradient_.data(), gradient_.size(), out);
    };
    compare(x_.size(), slopes, [&](Index i, Index j) {
      return std::tuple(In::hessian, i, Scalar(hessian.coeff(std::max(i, j), std::min(i, j))));
    });
  }

  /// The estimate's own error is the change between two step lengths, plus rounding.
  template <class Function, class Given>
  void compare(Index rows, const Function& function, const Given& given) {
    FiniteDifferences<Point> differences(x_.size(), rows);
    differences.move_to(x_, function);
    const auto column = [&](Index j, Scalar stretch) {
      if constexpr (BoxLike<SetOf<P>>) {
        return differences.column(j, function, evaluator_.set(), stretch);
      } else {
        return differences.column(j, function, Everywhere{}, stretch);
      }
    };
    const Index checked = report_.variables_checked;
    for (Index k = 0; k < checked; ++k) {
      const Index j = k * (x_.size() - 1) / std::max<Index>(checked - 1, 1);
      const Vector<Scalar> coarse = column(j, Scalar(2.3)), fine = column(j, 1);
      if (differences.step() == 0) continue;
      const Scalar step = differences.step(), reach = std::max(Scalar(1), std::abs(x_[j]));
      const Scalar largest = max_norm(fine);
      for (Index i = 0; i < rows; ++i) {
        const auto [in, row, value] = given(i, j);
        // A true slope of 0 shows as noise, so a small entry is judged by the largest beside it.
        const Scalar size = std::abs(differences.values()[i]) + reach * largest;
        const Scalar rounding = epsilon<Scalar> * size / step;
        const double allowed = options_.tolerance * std::abs(fine[i]) +
                               10 * (std::abs(fine[i] - coarse[i]) + rounding);
        if (std::isfinite(allowed) && !(std::abs(value - fine[i]) <= allowed)) {
          note({in, row, j, value, fine[i], {}});
        }
      }
    }
  }

  void note(WrongDerivative entry) {
    if (++report_.wrong_entries > DerivativeReport::most_listed) return;
    if (entry.in == In::jacobian) entry.name = evaluator_.row_name(entry.row);
    report_.wrong.push_back(std::move(entry));
  }

  Evaluator<P&> evaluator_;
  CheckOptions options_;
  Point x_;
  Point gradient_;
  RowsOf<P> rows_;
  RowsOf<P> weights_;
  DerivativeReport report_;
};

}  // namespace detail

/// Compares every derivative that a problem gives with finite differences inside its bounds, at x
/// projected onto the set. Second derivatives are checked once the first are right.
template <class P>
  requires Problem<P&>
DerivativeReport check_derivatives(P&& problem, const Start<ScalarOf<P>>& x,
                                   const CheckOptions& options = {}) {
  require_positive("tolerance", options.tolerance);
  require(options.max_variables >= 1, "max_variables must be at least 1");
  return detail::DerivativeChecker<std::remove_reference_t<P>>(problem, x, options).run();
}

}  // namespace hestenes
