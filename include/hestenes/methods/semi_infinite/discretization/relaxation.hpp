#pragma once

#include "hestenes/methods/semi_infinite/run/certificate.hpp"
#include "hestenes/methods/semi_infinite/search/ascent.hpp"
#include "hestenes/problem/finite_differences.hpp"

namespace hestenes::semi_infinite {

/// The finite `Problem` that keeps only some points of each W. Its rows are the finite rows and
/// then a fixed number of slots for each family; an empty slot is the row −1 ≤ 0. An objective with
/// a promise is maximised at every evaluation. Any other is bounded by one more variable.
template <Real Number>
class Relaxation {
 public:
  using Scalar = Number;
  using Point = Vector<Scalar>;

  /// The user's set, which leaves the added variable alone.
  struct Region {
    void project(View<Scalar> z) const {
      self->x_ = z.head(self->x_.size());
      self->model_->project(self->x_);
      z.head(self->x_.size()) = self->x_;
    }

    Relaxation* self;
  };

  struct Bounds : Region {
    [[nodiscard]] double lower(Index j) const { return side(this->self->model_->x_lower, j, -1); }
    [[nodiscard]] double upper(Index j) const { return side(this->self->model_->x_upper, j, 1); }

    static double side(const Point& bound, Index j, double sign) {
      return j < bound.size() ? bound[j] : sign * infinity;
    }
  };

  Relaxation(Model<Scalar>& model, Index slots)
      : model_(&model),
        slots_(slots),
        maximized_(model.minimax() && model.family(0).promise != Promise::none),
        ascent_(maximized_ ? model.family(0).dimension() : 0),
        x_(model.variables()),
        gradient_(model.variables()),
        gradients_(model.variables(), model.finite_rows()) {
    for (Index k = 0; k < model.families(); ++k) {
      sets_.emplace_back((slots + 1) / 2, model.family(k).dimension(), 0);
    }
  }

  [[nodiscard]] bool lifted() const { return model_->minimax() && !maximized_; }
  /// False for an objective that is maximised: its only point is the maximiser.
  [[nodiscard]] bool has_rows(Index k) const { return k > 0 || !maximized_; }
  [[nodiscard]] Index slots() const { return slots_; }
  Peaks<Scalar>& family(Index k) { return sets_[static_cast<std::size_t>(k)]; }

  [[nodiscard]] Index first_row(Index k) const {
    return model_->finite_rows() + (k - (maximized_ ? 1 : 0)) * slots_;
  }

  [[nodiscard]] Index variables() const { return x_.size() + (lifted() ? 1 : 0); }
  [[nodiscard]] Index rows() const { return first_row(model_->families()); }

  void row_bounds(Point& lower, Point& upper) const {
    upper.setZero();
    for (Index i = 0; i < model_->finite_rows(); ++i)
      std::tie(lower[i], upper[i]) = model_->bounds(i);
  }

  /// NaN if the model fails.
  Scalar evaluate(const Point& z, Point& values) {
    constexpr Scalar failed = std::numeric_limits<Scalar>::quiet_NaN();
    x_ = z.head(x_.size());
    values.setConstant(-1);
    model_->forget_failures();
    Scalar objective = 0;
    if (!model_->evaluate(x_, objective, values)) return failed;
    if (lifted()) objective = z[x_.size()];
    for (Index k = 0; k < model_->families(); ++k) {
      Oracle<Scalar>& oracle = model_->family(k);
      oracle.move_to(x_);
      if (!has_rows(k)) {
        if (!ascent_.climb(oracle, family(k)[0], 1, 100)) return failed;
        objective = family(k)[0].value;
        continue;
      }
      for (Index i = 0; i < family(k).size(); ++i) {
        if (!oracle.value(family(k)[i].w, family(k)[i].value)) return failed;
        values[first_row(k) + i] = family(k)[i].value - (oracle.is_objective ? objective : 0);
      }
    }
    return objective;
  }

  void derivatives(const Point& /*z*/, Point& gradient, DenseJacobian<Scalar>& jacobian) {
    const Index n = x_.size();
    jacobian.setZero();
    bool finite = model_->derivatives(gradient_, gradients_);
    gradient.setOnes();
    gradient.head(n) = gradient_;
    jacobian.topLeftCorner(gradients_.cols(), n) = gradients_.transpose();
    for (Index k = 0; k < model_->families(); ++k) {
      for (Index i = 0; i < family(k).size() && finite; ++i) {
        finite = model_->family(k).gradient(family(k)[i].w, gradient_);
        if (!has_rows(k)) {
          gradient = gradient_;
          continue;
        }
        jacobian.row(first_row(k) + i).head(n) = gradient_;
        if (model_->family(k).is_objective) jacobian(first_row(k) + i, n) = -1;
      }
    }
    if (!finite) gradient[0] = std::numeric_limits<Scalar>::quiet_NaN();
  }

  /// By differences of the Lagrangian's gradient inside the box, for a method that asks. Its
  /// pattern changes with the points, so it is dense.
  void hessian(const Point& z, Scalar weight, const Point& multipliers, Matrix<Scalar>& hessian) {
    const auto gradient_at = [&](const Point& at, Scalar* out) {
      evaluate(at, values_);
      derivatives(at, lifted_gradient_, jacobian_);
      Eigen::Map<Point>(out, at.size()) =
          weight * lifted_gradient_ + jacobian_.transpose().lazyProduct(multipliers);
    };
    differences_.move_to(z, gradient_at);
    for (Index j = 0; j < z.size(); ++j) {
      hessian.col(j) = differences_.column(j, gradient_at, Bounds{{this}});
    }
    evaluate(z, values_);
  }

 private:
  Model<Scalar>* model_;
  Index slots_;
  bool maximized_;
  Ascent<Scalar> ascent_;
  std::vector<Peaks<Scalar>> sets_;
  Point x_;
  Point gradient_;
  Matrix<Scalar> gradients_;
  Point values_ = Point(rows());
  Point lifted_gradient_ = Point(variables());
  DenseJacobian<Scalar> jacobian_ = DenseJacobian<Scalar>(rows(), variables());
  FiniteDifferences<Point> differences_{variables(), variables()};
};

template <Real Scalar, bool OnBox>
struct RelaxationIn : Relaxation<Scalar> {
  using Relaxation<Scalar>::Relaxation;

  auto set() {
    if constexpr (OnBox) {
      return typename Relaxation<Scalar>::Bounds{{this}};
    } else {
      return typename Relaxation<Scalar>::Region{this};
    }
  }
};

}  // namespace hestenes::semi_infinite
