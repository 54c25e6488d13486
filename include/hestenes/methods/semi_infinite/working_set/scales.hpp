#pragma once

#include "hestenes/methods/semi_infinite/run/sample.hpp"

namespace hestenes::semi_infinite {

/// The units of the objective and of each group at one sample, so that no decision of the method
/// depends on how the user scaled them.
template <Real Scalar>
struct Scales {
  explicit Scales(Index groups) : slopes(groups), noise(groups) {}

  void measure(const Model<Scalar>& model, const Sample<Scalar>& at) {
    length = std::max(Scalar(1), max_norm(at.x));
    objective = max_norm(at.gradient);
    objective_noise = rounding(at.gradient.cwiseProduct(at.x).cwiseAbs().sum(), at.objective);
    for (Index group = 0; group < model.groups(); ++group) {
      Scalar slope = 0;
      Scalar magnitude = 0;
      if (group < model.finite_rows()) {
        slope = max_norm(at.gradients.col(group));
        magnitude = at.gradients.col(group).cwiseProduct(at.x).cwiseAbs().sum();
      } else {
        const Index k = group - model.finite_rows();
        for (const auto& point : at.family(k)) slope = std::max(slope, max_norm(point.gradient));
        magnitude = model.family(k).magnitude;
      }
      noise[group] = rounding(magnitude, at.values[group]);
      if (model.row_of[group] == none) {
        objective = slope;
        objective_noise = noise[group];
      }
      // Where the gradient vanishes, the distance to the bound still gives a unit.
      const auto [lower, upper] = model.bounds(group);
      const Scalar gap =
          std::min(std::abs(at.values[group] - lower), std::abs(at.values[group] - upper));
      if (std::isfinite(gap)) slope = std::max(slope, gap / length);
      slopes[group] = slope > 0 ? slope : 1;
    }
  }

  /// The largest violation, as a distance in x.
  [[nodiscard]] Scalar infeasibility(const Sample<Scalar>& at) const {
    return max_norm(at.violations.cwiseQuotient(slopes));
  }

  /// True if every violation is rounding error, or within the tolerance at any scale.
  [[nodiscard]] bool feasible(const Sample<Scalar>& at, Scalar tolerance) const {
    return (at.violations.array() <= (tolerance * slopes.array().min(1)).max(noise.array())).all();
  }

  Scalar length = 1;     ///< of a long step
  Scalar objective = 0;  ///< ‖∇f‖∞
  Scalar objective_noise = 0;
  Vector<Scalar> slopes;
  Vector<Scalar> noise;

 private:
  static Scalar rounding(Scalar terms, Scalar value) {
    return 4 * epsilon<Scalar> * (terms + std::abs(value));
  }
};

}  // namespace hestenes::semi_infinite
