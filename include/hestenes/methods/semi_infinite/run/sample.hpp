#pragma once

#include "hestenes/core/residuals.hpp"
#include "hestenes/methods/semi_infinite/run/model.hpp"

namespace hestenes::semi_infinite {

/// All that is known at one x. `values` and `multipliers` have one entry for each group: for a
/// family, its highest value and the sum over its points.
template <Real Scalar>
struct Sample {
  Sample(const Model<Scalar>& model, Index leaders)
      : x(Vector<Scalar>::Zero(model.variables())),
        values(Vector<Scalar>::Zero(model.groups())),
        multipliers(values),
        violations(values),
        gradient(x),
        gradients(model.variables(), model.finite_rows()) {
    sets.reserve(static_cast<std::size_t>(model.families()));
    for (Index k = 0; k < model.families(); ++k) {
      // A family with a promise has one maximiser, and at most n + 1 cuts have a multiplier.
      const bool single = model.family(k).promise != Promise::none;
      const Index room = single ? std::min(leaders, model.variables() / 2 + 4) : leaders;
      sets.emplace_back(room, model.family(k).dimension(), model.variables());
    }
  }

  Peaks<Scalar>& family(Index k) { return sets[static_cast<std::size_t>(k)]; }
  [[nodiscard]] const Peaks<Scalar>& family(Index k) const {
    return sets[static_cast<std::size_t>(k)];
  }

  /// Brings the groups' entries and the objective up to date with the families' points.
  void summarize(const Model<Scalar>& model) {
    for (Index k = 0; k < model.families(); ++k) {
      const Index group = model.finite_rows() + k;
      values[group] = family(k).highest();
      multipliers[group] = 0;
      for (const Peak<Scalar>& point : family(k)) multipliers[group] += point.multiplier;
      if (model.family(k).is_objective) objective = values[group];
    }
    for (Index group = 0; group < model.groups(); ++group) {
      const auto [lower, upper] = model.bounds(group);
      violations[group] = violation(values[group], lower, upper);
    }
  }

  void clear_multipliers() {
    multipliers.setZero();
    for (Peaks<Scalar>& set : sets) {
      for (Peak<Scalar>& point : set) point.multiplier = 0;
    }
  }

  Vector<Scalar> x;
  Scalar objective = 0;
  Vector<Scalar> values;
  Vector<Scalar> multipliers;
  Vector<Scalar> violations;
  Vector<Scalar> gradient;   ///< of the finite objective
  Matrix<Scalar> gradients;  ///< column i belongs to finite row i
  std::vector<Peaks<Scalar>> sets;
};

}  // namespace hestenes::semi_infinite
