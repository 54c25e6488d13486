#pragma once

#include <array>

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/semi_infinite/discretization/relaxation.hpp"
#include "hestenes/methods/semi_infinite/run/run.hpp"

namespace hestenes {

struct DiscretizationOptions {
  /// Of the finite method in one round. By default its own limit.
  std::optional<Count> inner_iterations = std::nullopt;
  /// The most points of one W; the slackest gives way to a new one. 0 lets the size of x decide.
  Index points = 0;
  SearchOptions search = {};
};

namespace semi_infinite {

/// One step is one round: solve the relaxation from the last point, search each W, and add its
/// highest point if that is violated.
template <Real Number, bool OnBox, class FiniteMethod>
class DiscretizationSteps : public Run<Number> {
  using Run<Number>::at_;
  using Run<Number>::trial_;
  using Finite = RelaxationIn<Number, OnBox>;

 protected:
  using Run<Number>::model_;

 public:
  using Scalar = Number;
  static constexpr Count default_iterations = 200;

  DiscretizationSteps(std::unique_ptr<Model<Scalar>> model, const FiniteMethod& method,
                      const DiscretizationOptions& options)
      : Run<Scalar>(std::move(model), with_room(options)),
        finite_(std::make_unique<Finite>(*model_,
                                         options.points > 0 ? options.points : this->leaders_)),
        solver_(*finite_, method, {.max_iterations = options.inner_iterations}),
        z_(finite_->variables()),
        weights_(finite_->rows()) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    this->begin(from, tolerance);
    solver_.options().tolerance = static_cast<double>(tolerance) / 10;
    weights_.setZero();
    rounds_ = 0;
    if (!this->survey() || !this->differentiate()) return Status::evaluation_error;
    this->accept();
    this->publish();
    z_.head(at_.x.size()) = at_.x;
    if (finite_->lifted()) z_[at_.x.size()] = at_.objective;
    for (Index k = 0; k < model_->families(); ++k) {
      finite_->family(k).clear();
      finite_->family(k).append(at_.family(k).top());
    }
    return Status::running;
  }

  Status step() {
    if (this->pending_ != Status::running) return this->pending_;
    const Status inner =
        (rounds_++ == 0 ? solver_.solve(z_) : solver_.solve({z_, weights_})).status;
    if (this->budget().exhausted()) return Status::running;
    // A round that was cut short goes on from its last point, not from its best.
    const auto& best = solver_.result();
    const Iterate<Scalar> end =
        inner == Status::iteration_limit
            ? solver_.stepper().iterate()
            : Iterate<Scalar>(best.x, best.objective, best.multipliers, best.constraints);
    const bool runaway = inner == Status::unbounded || inner == Status::diverged;
    trial_.x = end.x.head(at_.x.size());
    if (!this->survey()) return runaway ? Status::diverged : Status::evaluation_error;
    if (!runaway) {
      z_ = end.x;
      weights_ = end.multipliers;
    }
    if (!adopt_points() || !this->differentiate()) return Status::evaluation_error;
    this->accept();
    share_weights();
    const bool grown = add_violators(end.objective);
    if (inner == Status::infeasible || inner == Status::evaluation_error) return inner;
    if (grown || inner == Status::iteration_limit) return Status::running;
    if (this->examine() == Run<Scalar>::Finding::higher && add_violators(end.objective)) {
      this->learn();
      return Status::running;
    }
    return inner == Status::solved ? Status::stalled : inner;
  }

  std::span<const Metric> metrics() {
    Index points = 0;
    for (Index k = 0; k < model_->families(); ++k) points += finite_->family(k).size();
    metrics_ = {{{"points", static_cast<double>(points)}}};
    return metrics_;
  }

 private:
  static SearchOptions with_room(DiscretizationOptions options) {
    if (options.points > 0) {
      options.search.maximizers = std::max(options.search.maximizers, options.points + 2);
    }
    return options.search;
  }

  void reconsider() override { add_violators(finite_->lifted() ? z_[at_.x.size()] : 0); }

  /// Lists the relaxation's points that have a multiplier after the trial's leaders.
  bool adopt_points() {
    for (Index k = 0; k < model_->families(); ++k) {
      Peaks<Scalar>& points = trial_.family(k);
      points.keep_leaders();
      if (!finite_->has_rows(k)) continue;
      const Index leader = &points.top() - &points[0];
      for (Index i = 0; i < finite_->family(k).size(); ++i) {
        Peak<Scalar>& point = finite_->family(k)[i];
        point.held = none;
        if (!(weights_[finite_->first_row(k) + i] > 0) || points.full()) continue;
        if (!model_->family(k).value(point.w, point.value)) return false;
        point.held = points.append(point, leader);
      }
    }
    return true;
  }

  void share_weights() {
    at_.multipliers.head(model_->finite_rows()) = weights_.head(model_->finite_rows());
    for (Index k = 0; k < model_->families(); ++k) {
      if (!finite_->has_rows(k)) at_.family(k).top().multiplier = 1;
      Scalar sum = 0;
      for (Index i = 0; finite_->has_rows(k) && i < finite_->family(k).size(); ++i) {
        const Index position = finite_->family(k)[i].held;
        if (position != none)
          sum += at_.family(k)[position].multiplier = weights_[finite_->first_row(k) + i];
      }
      if (!model_->family(k).is_objective || !finite_->has_rows(k)) continue;
      if (sum == 0) sum = at_.family(k).top().multiplier = 1;
      for (Peak<Scalar>& point : at_.family(k)) point.multiplier /= sum;
    }
    this->publish();
  }

  /// `bound` is the relaxation's objective.
  bool add_violators(Scalar bound) {
    bool grown = false;
    for (Index k = 0; k < model_->families(); ++k) {
      const Oracle<Scalar>& oracle = model_->family(k);
      const Peak<Scalar>& top = at_.family(k).top();
      Peaks<Scalar>& points = finite_->family(k);
      const auto same = [&](const Peak<Scalar>& point) {
        return oracle.length(point.w - top.w) <= Peaks<Scalar>::same_place;
      };
      if (!finite_->has_rows(k) || top.value <= (oracle.is_objective ? bound : 0) ||
          std::any_of(points.begin(), points.end(), same)) {
        continue;
      }
      grown = true;
      if (points.size() < finite_->slots()) {
        points.append(top);
        continue;
      }
      auto weights = weights_.segment(finite_->first_row(k), points.size());
      Index slackest = 0;
      for (Index i = 1; i < points.size(); ++i) {
        if (std::pair(weights[i], points[i].value) <
            std::pair(weights[slackest], points[slackest].value)) {
          slackest = i;
        }
      }
      points[slackest].w = top.w;
      weights[slackest] = 0;
    }
    return grown;
  }

  std::unique_ptr<Finite> finite_;
  Solver<Finite&, FiniteMethod> solver_;
  Vector<Scalar> z_;        ///< x, and the bound of a lifted objective
  Vector<Scalar> weights_;  ///< the relaxation's multipliers
  Count rounds_ = 0;
  std::array<Metric, 1> metrics_{};
};

}  // namespace semi_infinite

}  // namespace hestenes
