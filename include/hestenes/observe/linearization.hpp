#pragma once

#include <vector>

#include "hestenes/methods/primal_dual/first_order.hpp"

namespace hestenes::detail {

/// A problem near a solution, over the variables that no bound holds. It is a template only so
/// that a program without an analysis instantiates none of it.
template <Real Number>
struct Linearization {
  Matrix<Number> hessian;  ///< of the Lagrangian
  Matrix<Number> jacobian;
  std::vector<bool> active;  ///< for each row
};

/// Takes the derivatives by central differences within the box.
template <Problem Held>
class Linearizer : FirstOrder<Held> {
  using Scalar = ScalarOf<Held>;
  static constexpr Index largest = 500;

 public:
  Linearizer(Held&& problem, const Start<Scalar>& solution)
      : FirstOrder<Held>(small(std::forward<Held>(problem)), 0), multipliers_(this->constraints_) {
    require(solution.warm || multipliers_.size() == 0,
            "a stability analysis needs the solution's multipliers: pass a result, or {x, y}");
    require(this->begin(solution, 0, multipliers_) == Status::running, not_finite);
  }

  template <Real Number>
  Linearization<Number> run() {
    const PointOf<Held> x = this->x_;
    const RowsOf<Held> values = this->constraints_;
    const Index variables = x.size();
    const auto& box = this->evaluator_.set();
    const Vector<Number> centre = sample<Number>(x, 0, x[0]);
    Matrix<Number> slopes = Matrix<Number>::Zero(centre.size(), variables);
    for (Index j = 0; j < variables; ++j) {
      const Scalar reach = std::cbrt(epsilon<Scalar>) * std::max(Scalar(1), std::abs(x[j]));
      const Scalar above = std::min(x[j] + reach, static_cast<Scalar>(box.upper(j)));
      const Scalar below = std::max(x[j] - reach, static_cast<Scalar>(box.lower(j)));
      if (above == below) continue;
      slopes.col(j) = (sample<Number>(x, j, above) - sample<Number>(x, j, below)) / (above - below);
    }

    // A bound or row is active if the force on it, relative to these, exceeds its distance.
    const Number size = std::max<Number>(1, max_norm(x));
    const Number force =
        std::max({max_norm(slopes.topRows(variables)) * size, std::numeric_limits<Number>::min(),
                  max_norm(slopes.bottomRows(values.size())) * max_norm(multipliers_)});
    std::vector<Index> free;
    for (Index j = 0; j < variables; ++j) {
      const Number distance = centre[j] > 0 ? x[j] - box.lower(j) : box.upper(j) - x[j];
      if (box.lower(j) == box.upper(j) || std::abs(centre[j]) / force > distance / size) continue;
      require(std::abs(centre[j]) <= loose * force, "the point to analyse is not stationary in x[",
              j, "]");
      free.push_back(j);
    }
    const Matrix<Number> columns = slopes(Eigen::seqN(0, slopes.rows()), free);
    Linearization<Number> model{
        columns(free, Eigen::seqN(0, columns.cols())), columns.bottomRows(values.size()), {}};
    for (Index i = 0; i < values.size(); ++i) {
      const Scalar lower = this->evaluator_.lower()[i];
      const Scalar upper = this->evaluator_.upper()[i];
      const Number norm = max_norm(slopes.row(variables + i));
      require(violation(values[i], lower, upper) <= loose * norm * size,
              "the point to analyse violates row ", i);
      const Number distance = multipliers_[i] > 0 ? upper - values[i] : values[i] - lower;
      model.active.push_back(lower == upper ||
                             (multipliers_[i] != 0 &&
                              std::abs(multipliers_[i]) * norm * norm / force > distance / size));
    }
    return model;
  }

 private:
  static constexpr double loose = 1e-3;
  static constexpr std::string_view not_finite =
      "the problem is not finite near the point to analyse";

  static Held&& small(Held&& problem) {
    const Index size = problem.variables() + problem.rows();
    require(size <= largest, "a stability analysis takes at most ", largest,
            " variables and rows together, but there are ", size);
    return std::forward<Held>(problem);
  }

  /// ∇f + Jᵀy above c, at x with one entry replaced.
  template <Real Number>
  Vector<Number> sample(const PointOf<Held>& x, Index entry, Scalar value) {
    this->spare_ = x;
    this->spare_[entry] = value;
    require(this->move_to_spare() == Status::running && this->weighted_gradient(multipliers_) &&
                all_finite(this->spare_),
            not_finite);
    Vector<Number> joined(x.size() + multipliers_.size());
    joined.head(x.size()) = this->spare_.template cast<Number>();
    joined.tail(multipliers_.size()) = this->constraints_.template cast<Number>();
    return joined;
  }

  RowsOf<Held> multipliers_;
};

}  // namespace hestenes::detail
