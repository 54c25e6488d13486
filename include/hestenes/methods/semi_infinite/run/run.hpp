#pragma once

#include "hestenes/driver/concepts.hpp"
#include "hestenes/methods/semi_infinite/run/certificate.hpp"
#include "hestenes/methods/semi_infinite/run/record.hpp"
#include "hestenes/methods/semi_infinite/run/tracker.hpp"

namespace hestenes::semi_infinite {

/// What the steppers of all semi-infinite methods share: the stopping test
/// with its dense search of W, and the result. A method moves x and sets the multipliers.
template <Real Number>
class Run : protected Tracker<Number> {
 public:
  using Scalar = Number;
  using Outcome = SemiInfiniteResult<Scalar>;

  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  Run(Run&&) noexcept = default;
  Run& operator=(Run&&) noexcept = default;
  virtual ~Run() = default;

  [[nodiscard]] Budget& budget() { return model_->budget(); }

  [[nodiscard]] Iterate<Scalar> iterate() const {
    return {at_.x, known_ ? at_.objective : infinite<Scalar>, multipliers_, constraints_};
  }

  /// Within the tolerance only if a dense search of every W agrees.
  Residuals<Scalar> check() {
    if (!known_) return {};
    if (certify().within(tolerance_)) {
      if (examine() == Finding::higher && !certify().within(tolerance_)) learn();
      if (examined_ && !conclusive()) pending_ = Status::stalled;
      if (certify().within(tolerance_) && pending_ != Status::running) {
        residuals_->feasibility = infinite<Scalar>;
      }
    }
    const bool solved = certify().within(tolerance_);
    if (solved || record_.beaten_by(at_.objective, *residuals_, score())) {
      record_.keep(at_, iterate(), weighted_, *residuals_, score());
      if (examined_) note_evidence();
    }
    return *residuals_;
  }

  void finish(Outcome& result) {
    if (result.status != Status::running && result.status != Status::evaluation_error) audit();
    result.evaluations = budget().evaluations();
    record_.write_to(result);
  }

 protected:
  using Tracker<Scalar>::model_;
  using Tracker<Scalar>::leaders_;
  using Tracker<Scalar>::at_;
  using Tracker<Scalar>::trial_;
  using Tracker<Scalar>::search;

  enum class Finding { nothing, higher, failed };

  Run(std::unique_ptr<Model<Scalar>> model, const SearchOptions& options)
      : Tracker<Scalar>(std::move(model), options),
        record_(*model_, std::min(model_->variables() + 4, 2 * leaders_ + 1)),
        certificate_(*model_),
        constraints_(Vector<Scalar>::Zero(model_->rows())),
        multipliers_(constraints_) {}

  /// Called when a dense search has added points, and changed the sample's values.
  virtual void reconsider() = 0;
  /// What ranks the iterates, if not feasibility and the objective.
  [[nodiscard]] virtual std::optional<Scalar> score() const { return std::nullopt; }

  /// Leaves the start in both samples, and the centre of W as each family's only point.
  void begin(const Start<Scalar>& from, Scalar tolerance) {
    known_ = examined_ = false;
    weighted_ = true;
    pending_ = Status::running;
    tolerance_ = tolerance;
    model_->begin(from, at_.x);
    trial_.x = at_.x;
    record_.restart(at_.x, tolerance);
    constraints_.setZero();
    multipliers_.setZero();
    this->restart_points();
  }

  void accept() {
    std::swap(at_, trial_);
    at_.clear_multipliers();
    known_ = true;
    examined_ = false;
  }

  /// To be called whenever the sample's values or multipliers have changed.
  void publish() {
    at_.summarize(*model_);
    residuals_.reset();
    for (Index group = 0; group < model_->groups(); ++group) {
      const Index row = model_->row_of[group];
      if (row == none) continue;
      constraints_[row] = at_.values[group];
      multipliers_[row] = weighted_ ? at_.multipliers[group] : 0;
    }
  }

  /// The stopping test on the working set alone.
  const Residuals<Scalar>& certify() {
    if (!residuals_) residuals_ = certificate_.check(at_, weighted_, tolerance_);
    return *residuals_;
  }

  /// Searches every W densely, and adds the maximisers that the working set lacks.
  Finding examine() {
    if (examined_) return Finding::nothing;
    Finding finding = Finding::nothing;
    model_->forget_failures();
    for (Index k = 0; k < model_->families() && finding != Finding::failed; ++k) {
      const Scalar before = at_.family(k).highest();
      if (!adopt(k)) {
        finding = Finding::failed;
        pending_ = Status::evaluation_error;
      } else if (at_.family(k).highest() > before) {
        finding = Finding::higher;
      }
    }
    examined_ = finding != Finding::failed;
    if (finding != Finding::nothing) publish();
    return finding;
  }

  /// After `examine` has found points that matter.
  void learn() {
    for (Index k = 0; k < model_->families(); ++k) {
      Oracle<Scalar>& oracle = model_->family(k);
      oracle.move_to(record_.x());
      for (const Peak<Scalar>& point : at_.family(k)) {
        Scalar value = 0;
        if (oracle.value(point.w, value)) record_.witness(k, point.w, value);
      }
    }
    reconsider();
  }

  /// Searches every W densely at the best point, unless that was done.
  void audit() {
    for (Index k = 0; k < model_->families(); ++k) {
      FamilyResult<Scalar>& family = record_.family(k);
      if (family.evidence != Evidence::unchecked || family.used == 0) continue;
      model_->family(k).move_to(record_.x());
      if (!search(k).examine(family.worst_cases(), trial_.family(k))) return;
      record_.witness(k, trial_.family(k).top().w, trial_.family(k).highest());
      note_evidence(k);
    }
  }

  Record<Scalar> record_;
  Scalar tolerance_ = 0;
  Status pending_ = Status::running;  ///< a verdict from outside `step`, which must return it
  bool weighted_ = true;              ///< the sample's multipliers belong to the objective

 private:
  bool adopt(Index k) {
    Oracle<Scalar>& oracle = model_->family(k);
    Peaks<Scalar>& points = at_.family(k);
    const Peaks<Scalar>& found = trial_.family(k);
    oracle.move_to(at_.x);
    if (!search(k).examine(points, trial_.family(k))) return false;
    const Scalar level = points.highest() + oracle.noise(points.highest());
    const auto take = [&](const Peak<Scalar>& point) {
      const auto same = [&](const Peak<Scalar>& other) {
        return oracle.length(other.w - point.w) <= 1000 * Peaks<Scalar>::same_place;
      };
      const bool unknown = oracle.promise == Promise::none && points.size() < leaders_ &&
                           std::none_of(points.begin(), points.end(), same);
      if (point.value <= level && !unknown) return true;
      // The trial's slot holds the gradient until it is known to be finite.
      Vector<Scalar>& gradient = trial_.family(k)[0].gradient;
      if (!oracle.gradient(point.w, gradient)) return false;
      const Index position = points.insert(point);
      if (position != none) points[position].gradient = gradient;
      return true;
    };
    const Peak<Scalar>& top = found.top();
    if (top.value > level + tolerance_ * oracle.magnitude) search(k).intensify();
    return take(top) && std::all_of(found.begin(), found.end(), [&](const Peak<Scalar>& point) {
             return &point == &top || take(point);
           });
  }

  bool conclusive() {
    return std::all_of(this->searches_.begin(), this->searches_.end(),
                       [](const Search<Scalar>& each) { return each.conclusive(); });
  }

  void note_evidence() {
    for (Index k = 0; k < model_->families(); ++k) note_evidence(k);
  }

  void note_evidence(Index k) {
    const Promise promise = model_->family(k).promise;
    FamilyResult<Scalar>& family = record_.family(k);
    family.samples = promise == Promise::none ? search(k).examined_samples() : 0;
    family.evidence = !search(k).conclusive()       ? Evidence::unchecked
                      : promise == Promise::exact   ? Evidence::exact_maximizer
                      : promise == Promise::concave ? Evidence::concavity
                      : search(k).on_grid()         ? Evidence::grid
                                                    : Evidence::multistart;
  }

  Certificate<Scalar> certificate_;
  Vector<Scalar> constraints_;
  Vector<Scalar> multipliers_;
  std::optional<Residuals<Scalar>> residuals_;  ///< of the sample as last published
  bool known_ = false;                          ///< the start could be evaluated
  bool examined_ = false;                       ///< W was searched densely at this x
};

}  // namespace hestenes::semi_infinite
