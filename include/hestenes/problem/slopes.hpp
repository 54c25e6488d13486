#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/iterate.hpp"
#include "hestenes/core/reduce.hpp"

namespace hestenes {

/// The scale of the objective and of each row around a point: |change| / ‖step‖∞ over a step of
/// about one in every variable, both ways, within the set. A gradient cannot give it, since a
/// gradient is also small near a stationary point. A function that does not change has slope 0.
template <class Evaluator>
class Slopes {
 public:
  using Scalar = typename Evaluator::Scalar;
  using Point = typename Evaluator::Point;
  using Rows = typename Evaluator::Rows;

  explicit Slopes(Index rows) : rows_(Rows::Zero(rows)), values_(Rows::Zero(rows)) {}

  /// Ends with an evaluation at `at.x`, so that derivatives may follow. False if the budget ran
  /// out.
  bool measure(Evaluator& evaluator, const Iterate<Scalar>& at, Point& scratch) {
    objective_ = 0;
    rows_.setZero();
    for (const Scalar side : {Scalar(1), Scalar(-1)}) {
      // A step that leaves a function's domain is retried shorter.
      for (const Scalar length : {Scalar(1), Scalar(1e-2), Scalar(1e-4)}) {
        if (probe(evaluator, at, side * length, scratch)) break;
      }
    }
    scratch = at.x;
    Scalar objective = 0;
    return evaluator.evaluate(scratch, objective, values_);
  }

  [[nodiscard]] Scalar objective() const { return objective_; }
  [[nodiscard]] const Rows& rows() const { return rows_; }

 private:
  bool probe(Evaluator& evaluator, const Iterate<Scalar>& at, Scalar length, Point& trial) {
    const auto displaced = [&](Index j) {
      // Golden-ratio fractions, spread over ±[0.5, 1]: no simple combination of them cancels.
      const double turns = 0.6180339887498949 * static_cast<double>(j + 1);
      const double fraction = turns - static_cast<double>(static_cast<Index>(turns));
      const double entry = fraction < 0.5 ? -std::sqrt(0.25 + fraction) : fraction;
      const Scalar unit = std::max(Scalar(1), 1024 * epsilon<Scalar> * std::abs(at.x[j]));
      return at.x[j] + length * static_cast<Scalar>(entry) * unit;
    };
    for (Index j = 0; j < trial.size(); ++j) trial[j] = displaced(j);
    // A step that leaves the set is mirrored in it, so that variables on a bound move too.
    evaluator.set().project(trial);
    for (Index j = 0; j < trial.size(); ++j) {
      const Scalar mirrored = 2 * trial[j] - displaced(j);
      if (std::abs(mirrored - at.x[j]) > std::abs(trial[j] - at.x[j])) trial[j] = mirrored;
    }
    evaluator.set().project(trial);
    const Scalar step = max_norm(trial - at.x);
    if (step == 0) return true;
    Scalar objective = 0;
    if (!evaluator.evaluate(trial, objective, values_)) return false;
    objective_ = std::max(objective_, std::abs(objective - at.objective) / step);
    for (Index i = 0; i < rows_.size(); ++i) {
      rows_[i] = std::max(rows_[i], std::abs(values_[i] - at.constraints[i]) / step);
    }
    return true;
  }

  Scalar objective_ = 0;
  Rows rows_;
  Rows values_;
};

}  // namespace hestenes
