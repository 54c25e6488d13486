#pragma once

#include <array>

#include "hestenes/methods/semi_infinite/run/problem_model.hpp"
#include "hestenes/methods/semi_infinite/run/run.hpp"
#include "hestenes/methods/semi_infinite/single_loop/inner_ascent.hpp"
#include "hestenes/methods/semi_infinite/single_loop/schedules.hpp"
#include "hestenes/primal/projected.hpp"

namespace hestenes::semi_infinite {

/// The most violated constraint, written as ψ ≤ 0 with the gradient a, and the objective's gradient
/// p.
template <Real Scalar>
struct Pressure {
  Scalar value;
  Scalar squared_norm;  ///< ‖a‖²
  Scalar alignment;     ///< aᵀp
};

/// The part of a single-loop method that keeps one point of each W, and forms p + λa from the
/// objective and the most violated constraint.
template <Real Scalar>
class OnePoint : public Run<Scalar> {
 public:
  /// ‖p + λa‖, [ψ]₊ and |λψ|, at the points that the ascents have reached.
  std::span<const Metric> metrics() { return metrics_; }

 protected:
  using Run<Scalar>::model_;
  using Run<Scalar>::at_;
  using Run<Scalar>::trial_;

  OnePoint(std::unique_ptr<Model<Scalar>> model, const InnerAscentOptions& ascent,
           SearchOptions search)
      : Run<Scalar>(std::move(model), with_few_points(search)),
        direction_(model_->variables()),
        normal_(model_->variables()) {
    for (Index k = 0; k < model_->families(); ++k) {
      ascents_.emplace_back(model_->family(k).dimension(), ascent);
    }
  }

  /// λ
  [[nodiscard]] virtual Scalar weight(const Pressure<Scalar>& pressure) const = 0;

  /// Moves to `trial_.x`, with that many ascent steps from each family's last point.
  [[nodiscard]] bool arrive(Count objective_ascents, Count constraint_ascents) {
    const auto ascend = [&](Index k) {
      Oracle<Scalar>& oracle = model_->family(k);
      trial_.family(k).clear();
      trial_.family(k).append(at_.family(k).top());
      return ascents_[static_cast<std::size_t>(k)].run(
          oracle, trial_.family(k)[0],
          oracle.is_objective ? objective_ascents : constraint_ascents);
    };
    if (!this->evaluate(ascend) || !this->differentiate()) return false;
    this->accept();
    reconsider();
    return true;
  }

  void reconsider() override {
    at_.clear_multipliers();
    direction_ = at_.gradient;
    if (model_->minimax()) {
      at_.family(0).top().multiplier = 1;
      direction_ = at_.family(0).top().gradient;
    }
    Scalar value = -infinite<Scalar>;
    Scalar side = 0;
    Index worst = none;
    for (Index group = 0; group < model_->groups(); ++group) {
      const auto [lower, upper] = model_->bounds(group);
      const Scalar excess = std::max(at_.values[group] - upper, lower - at_.values[group]);
      if (excess <= value) continue;
      value = excess;
      side = excess == at_.values[group] - upper ? 1 : -1;
      worst = group;
    }
    const Scalar multiplier = worst == none ? 0 : press(worst, side, value);
    violation_ =
        multiplier > 0 || (value > 0 && normal_.norm() > 0) ? std::max(value, Scalar(0)) : 0;
    metrics_ = {{{"idb_stationarity", static_cast<double>(direction_.norm())},
                 {"idb_infeasibility", static_cast<double>(std::max(value, Scalar(0)))},
                 {"idb_slackness",
                  multiplier > 0 ? static_cast<double>(std::abs(multiplier * value)) : 0}}};
    this->publish();
  }

  [[nodiscard]] std::optional<Scalar> score() const override {
    return static_cast<Scalar>(std::max({metrics_[0].value, metrics_[1].value, metrics_[2].value}));
  }

  Vector<Scalar> direction_;  ///< p + λa
  Scalar violation_ = 0;      ///< [ψ]₊ if ζ = [ψ]₊‖a‖ is positive

 private:
  static SearchOptions with_few_points(SearchOptions search) {
    if (search.maximizers == 0) search.maximizers = 10;
    return search;
  }

  Scalar press(Index group, Scalar side, Scalar value) {
    const Index k = group - model_->finite_rows();
    if (k < 0) normal_ = side * at_.gradients.col(group);
    if (k >= 0) normal_ = at_.family(k).top().gradient;
    const Scalar multiplier = weight({value, normal_.squaredNorm(), normal_.dot(direction_)});
    (k < 0 ? at_.multipliers[group] : at_.family(k).top().multiplier) = side * multiplier;
    direction_ += multiplier * normal_;
    return multiplier;
  }

  Vector<Scalar> normal_;
  std::vector<InnerAscent<Scalar>> ascents_;
  std::array<Metric, 3> metrics_{{{"idb_stationarity", infinity},
                                  {"idb_infeasibility", infinity},
                                  {"idb_slackness", infinity}}};
};

/// x ← optimizer(p + λa), then the schedule's ascents. `Rule` gives λ.
template <class Held, class Optimizer, class Schedule, class Rule>
class SingleLoopSteps : public Typed<Held, OnePoint<ScalarOf<Held>>> {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 5000;

  static_assert(PrimalOptimizer<Optimizer, Scalar>,
                "the first argument needs `prepare<Scalar>(variables) const`, which returns an "
                "object with step(x, gradient) and reset()");

  SingleLoopSteps(Held&& problem, const Optimizer& optimizer, const Schedule& schedule,
                  const Rule& rule, const InnerAscentOptions& ascent, const SearchOptions& search)
      : Typed<Held, OnePoint<Scalar>>(std::forward<Held>(problem), ascent, search),
        optimizer_(optimizer.template prepare<Scalar>(this->at_.x.size())),
        projector_(this->at_.x.size()),
        schedule_(schedule),
        rule_(rule) {}

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    this->begin(from, tolerance);
    optimizer_.reset();
    iteration_ = 0;
    first_size_ = std::max(Scalar(1), max_norm(this->at_.x));
    return this->arrive(0, 0) ? Status::running : Status::evaluation_error;
  }

  Status step() {
    if (this->pending_ != Status::running) return this->pending_;
    if (!all_finite(this->direction_)) return Status::diverged;
    const auto& set = set_of(this->problem().finite());
    Vector<Scalar>& x = this->trial_.x;
    x = this->at_.x;
    if constexpr (Projection::mapped) {
      optimizer_.step(x, projector_.mapping(optimizer_, set, x, this->direction_));
    } else {
      optimizer_.step(x, this->direction_);
    }
    const Scalar growth = max_norm(x) / first_size_;
    if (!all_finite(x) || growth > 1 / epsilon<Scalar>) return Status::diverged;
    projector_.project(optimizer_, set, x);
    const Count k = iteration_++;
    if (this->arrive(schedule_.objective_ascents(k),
                     schedule_.constraint_ascents(k, static_cast<double>(this->violation_)))) {
      return Status::running;
    }
    return growth > 1e6 ? Status::diverged : Status::evaluation_error;
  }

 private:
  using Running = RunningOf<Optimizer, Scalar>;
  using Projection =
      detail::Projector<Scalar, Running, SetOf<decltype(std::declval<Held&>().finite())>>;

  [[nodiscard]] Scalar weight(const Pressure<Scalar>& pressure) const override {
    return rule_(pressure, static_cast<Scalar>(schedule_.barrier(iteration_)));
  }

  Running optimizer_;
  Projection projector_;
  Schedule schedule_;
  Rule rule_;
  Count iteration_ = 0;
  Scalar first_size_ = 1;
};

}  // namespace hestenes::semi_infinite
