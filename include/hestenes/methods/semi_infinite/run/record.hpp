#pragma once

#include "hestenes/core/iterate.hpp"
#include "hestenes/driver/explain.hpp"
#include "hestenes/methods/semi_infinite/result.hpp"
#include "hestenes/methods/semi_infinite/run/sample.hpp"

namespace hestenes::semi_infinite {

/// The best point of a run, with its worst cases. The driver keeps one too, but only this one can
/// be corrected when a later search finds a higher point of W.
template <Real Scalar>
class Record {
 public:
  Record(Model<Scalar>& model, Index cases) : model_(&model) {
    best_.x.resize(model.variables());
    best_.multipliers.resize(model.rows());
    best_.constraints.resize(model.rows());
    for (Index k = 0; k < model.families(); ++k) {
      FamilyResult<Scalar>& family = best_.families.emplace_back();
      if (!model.family(k).is_objective) family.row = model.row_of[model.finite_rows() + k];
      family.slots.resize(static_cast<std::size_t>(cases),
                          {Vector<Scalar>::Zero(model.family(k).dimension())});
    }
    handed_out_ = best_.families;
  }

  /// Begins with a point of which nothing is known.
  void restart(const Vector<Scalar>& x, Scalar tolerance) {
    tolerance_ = tolerance;
    best_.x = x;
    best_.objective = infinite<Scalar>;
    best_.multipliers.setZero();
    best_.constraints.setConstant(std::numeric_limits<Scalar>::quiet_NaN());
    best_.residuals = {};
    score_.reset();
    for (FamilyResult<Scalar>& family : best_.families) {
      family.used = 0;
      family.evidence = Evidence::unchecked;
    }
  }

  /// The lower `score` is better. Without one, feasible points are ranked by their objective and
  /// the others by their violation.
  [[nodiscard]] bool beaten_by(Scalar objective, const Residuals<Scalar>& residuals,
                               std::optional<Scalar> score) const {
    if (score) return !score_ || *score <= *score_;
    if (feasible()) return residuals.feasibility <= tolerance_ && objective <= best_.objective;
    return residuals.feasibility <= tolerance_ || residuals.violation <= best_.residuals.violation;
  }

  void keep(const Sample<Scalar>& at, const Iterate<Scalar>& shown, bool weighted,
            const Residuals<Scalar>& residuals, std::optional<Scalar> score) {
    best_.x = shown.x;
    best_.objective = shown.objective;
    best_.multipliers = shown.multipliers;
    best_.constraints = shown.constraints;
    best_.residuals = residuals;
    score_ = score;
    for (Index k = 0; k < model_->families(); ++k) {
      family(k).used = 0;
      family(k).evidence = Evidence::unchecked;
      for (const Peak<Scalar>& point : at.family(k)) {
        if (weighted && point.multiplier > 0) list(k, point.w, point.value, point.multiplier);
      }
      const Peak<Scalar>& top = at.family(k).top();
      if (stands_out(k, top.value)) list(k, top.w, top.value, 0);
    }
  }

  /// Takes note of ψ(best x, w).
  void witness(Index k, const Vector<Scalar>& w, Scalar value) {
    if (stands_out(k, value)) list(k, w, value, 0);
    Scalar& known = family(k).row ? best_.constraints[*family(k).row] : best_.objective;
    if (value <= known) return;
    Residuals<Scalar>& residuals = best_.residuals;
    const Scalar error = family(k).row ? value : value - known;
    if (family(k).row) {
      residuals.violation = std::max(residuals.violation, error);
      residuals.feasibility = std::max(residuals.feasibility, error);
    } else {
      residuals.complementarity = std::max(residuals.complementarity, error);
    }
    if (score_) score_ = std::max(*score_, error);
    known = value;
  }

  [[nodiscard]] bool feasible() const { return best_.residuals.feasibility <= tolerance_; }
  [[nodiscard]] const Vector<Scalar>& x() const { return best_.x; }
  FamilyResult<Scalar>& family(Index k) { return best_.families[static_cast<std::size_t>(k)]; }

  void write_to(SemiInfiniteResult<Scalar>& result) {
    result.x = best_.x;
    result.objective = best_.objective;
    result.multipliers = best_.multipliers;
    result.constraints = best_.constraints;
    result.residuals = best_.residuals;
    if (result.families.empty()) result.families.swap(handed_out_);
    result.families = best_.families;
    for (FamilyResult<Scalar>& family : result.families) {
      std::sort(family.slots.data(), family.slots.data() + family.used,
                [](const auto& a, const auto& b) { return a.w[0] < b.w[0]; });
    }
    if (result.status == Status::evaluation_error) {
      detail::explain_non_finite(*model_, result);
      explain_place(result.message);
    } else {
      detail::explain_violations(*model_, tolerance_, result);
    }
  }

 private:
  /// True if no listed point is about as high.
  bool stands_out(Index k, Scalar value) {
    const Scalar about = tolerance_ * std::min(Scalar(1), model_->family(k).magnitude);
    const auto cases = family(k).worst_cases();
    return std::none_of(cases.begin(), cases.end(),
                        [&](const auto& listed) { return listed.value + about >= value; });
  }

  /// In a full list, the last entry gives way.
  void list(Index k, const Vector<Scalar>& w, Scalar value, Scalar multiplier) {
    FamilyResult<Scalar>& to = family(k);
    to.used = std::min(to.used + 1, to.slots.size());
    WorstCase<Scalar>& slot = to.slots[to.used - 1];
    slot.w = w;
    slot.value = value;
    slot.multiplier = multiplier;
  }

  void explain_place(std::string& message) const {
    if (model_->failed_family() == none) return;
    const Oracle<Scalar>& oracle = model_->family(model_->failed_family());
    constexpr Index most = 6;
    message += oracle.is_objective ? " That is in the objective, at y = (" : " That is at w = (";
    for (Index j = 0; j < std::min(oracle.dimension(), most); ++j) {
      if (j > 0) message += ", ";
      detail::append_number(message, static_cast<double>(oracle.failed_at[j]),
                            std::chars_format::general, 6);
    }
    message += oracle.dimension() > most ? ", ...)." : ").";
  }

  Model<Scalar>* model_;
  SemiInfiniteResult<Scalar> best_;
  std::vector<FamilyResult<Scalar>> handed_out_;  ///< the storage of the driver's result
  std::optional<Scalar> score_;
  Scalar tolerance_ = 0;
};

}  // namespace hestenes::semi_infinite
