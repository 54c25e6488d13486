#pragma once

#include "hestenes/methods/semi_infinite/run/sample.hpp"
#include "hestenes/problem/certifier.hpp"

namespace hestenes::semi_infinite {

/// The simple set of a model, by its projection alone.
template <Real Scalar>
struct AnySet {
  explicit AnySet(Model<Scalar>* of) : model(of) {}

  void project(Vector<Scalar>& x) const { model->project(x); }

  Model<Scalar>* model;
};

template <Real Scalar>
struct AnyBox : AnySet<Scalar> {
  using AnySet<Scalar>::AnySet;

  [[nodiscard]] Scalar lower(Index entry) const { return this->model->x_lower[entry]; }
  [[nodiscard]] Scalar upper(Index entry) const { return this->model->x_upper[entry]; }
};

/// A sample as a finite problem for the `Certifier`. Each family enters as two rows:
/// its highest point, which decides feasibility, and the mean of its points weighted by their
/// multipliers, which carries their sum. A worst-case objective is its highest point, and its row
/// is the mean less that.
template <Real Number, class S>
class Summary {
 public:
  using Scalar = Number;
  using Point = Vector<Scalar>;
  using Rows = Vector<Scalar>;

  explicit Summary(Model<Scalar>& model)
      : model_(&model),
        lower_(Rows::Constant(rows(), -infinite<Scalar>)),
        upper_(Rows::Zero(rows())),
        values_(upper_),
        multipliers_(upper_),
        gradient_(model.variables()),
        scratch_(model.variables()),
        jacobian_(rows(), model.variables()) {}

  /// Without `weighted`, the sample's multipliers are taken to be zero.
  template <class Judge>
  Residuals<Scalar> check(Judge& certifier, const Sample<Scalar>& at, bool weighted,
                          Scalar tolerance) {
    at_ = &at;
    weighted_ = weighted;
    gradient_ = at.gradient;
    for (Index i = 0; i < model_->finite_rows(); ++i) {
      std::tie(lower_[i], upper_[i]) = model_->bounds(i);
      values_[i] = at.values[i];
      multipliers_[i] = weighted ? at.multipliers[i] : 0;
      jacobian_.row(i) = at.gradients.col(i);
    }
    for (Index k = 0; k < model_->families(); ++k) gather(k);
    return certifier.check(*this, Iterate<Scalar>(at.x, at.objective, multipliers_, values_),
                           gradient_, jacobian_, scratch_, tolerance);
  }

  // What the `Certifier` asks of an evaluator.

  [[nodiscard]] Index variables() const { return model_->variables(); }
  [[nodiscard]] Index rows() const { return model_->groups() + model_->families(); }
  [[nodiscard]] const Rows& lower() const { return lower_; }
  [[nodiscard]] const Rows& upper() const { return upper_; }
  [[nodiscard]] S set() const { return S(model_); }

  /// At another x, with the points of W held.
  bool evaluate(const Point& x, Scalar& objective, Rows& values) {
    if (!model_->evaluate(x, objective, values)) return false;
    for (Index k = 0; k < model_->families(); ++k) {
      Oracle<Scalar>& oracle = model_->family(k);
      oracle.move_to(x);
      Scalar top = -infinite<Scalar>;
      Scalar mean = 0;
      for (const Peak<Scalar>& point : at_->family(k)) {
        Scalar value = 0;
        if (!oracle.value(point.w, value)) return false;
        top = std::max(top, value);
        mean += share(k, point) * value;
      }
      write(k, top, mean, values);
      if (oracle.is_objective) objective = top;
    }
    return true;
  }

 private:
  [[nodiscard]] Index top_row(Index k) const { return model_->finite_rows() + 2 * k; }

  [[nodiscard]] Scalar total(Index k) const {
    return weighted_ ? at_->multipliers[model_->finite_rows() + k] : 0;
  }

  [[nodiscard]] Scalar share(Index k, const Peak<Scalar>& point) const {
    return total(k) > 0 ? point.multiplier / total(k) : 0;
  }

  void write(Index k, Scalar top, Scalar mean, Rows& values) const {
    const bool objective = model_->family(k).is_objective;
    values[top_row(k)] = objective ? 0 : top;
    values[top_row(k) + 1] = objective && total(k) > 0 ? mean - top : mean;
  }

  void gather(Index k) {
    const Index row = top_row(k);
    const Peak<Scalar>& top = at_->family(k).top();
    Scalar mean = 0;
    jacobian_.row(row) = top.gradient;
    jacobian_.row(row + 1).setZero();
    for (const Peak<Scalar>& point : at_->family(k)) {
      if (share(k, point) == 0) continue;
      mean += share(k, point) * point.value;
      jacobian_.row(row + 1) += share(k, point) * point.gradient.transpose();
    }
    write(k, top.value, mean, values_);
    // The mean is only there for its multiplier: it is never more violated than the top.
    values_[row + 1] = std::min(values_[row + 1], Scalar(0));
    multipliers_[row + 1] = total(k);
    if (model_->family(k).is_objective) {
      gradient_ = top.gradient;
      jacobian_.row(row + 1) -= jacobian_.row(row);
    }
  }

  Model<Scalar>* model_;
  const Sample<Scalar>* at_ = nullptr;
  bool weighted_ = true;
  Rows lower_;
  Rows upper_;
  Rows values_;
  Rows multipliers_;
  Point gradient_;
  Point scratch_;
  DenseJacobian<Scalar> jacobian_;
};

/// The library's stopping test on a sample's working set.
template <Real Scalar>
class Certificate {
 public:
  explicit Certificate(Model<Scalar>& model) {
    if (model.on_box) {
      on_box_.emplace(model);
    } else {
      on_set_.emplace(model);
    }
  }

  Residuals<Scalar> check(const Sample<Scalar>& at, bool weighted, Scalar tolerance) {
    return on_box_ ? on_box_->summary.check(on_box_->certifier, at, weighted, tolerance)
                   : on_set_->summary.check(on_set_->certifier, at, weighted, tolerance);
  }

 private:
  template <class S>
  struct On {
    explicit On(Model<Scalar>& model) : summary(model), certifier(summary) {}

    Summary<Scalar, S> summary;
    Certifier<Summary<Scalar, S>> certifier;
  };

  std::optional<On<AnyBox<Scalar>>> on_box_;
  std::optional<On<AnySet<Scalar>>> on_set_;
};

}  // namespace hestenes::semi_infinite
