#pragma once

#include "hestenes/driver/concepts.hpp"
#include "hestenes/methods/semi_infinite/run/certificate.hpp"
#include "hestenes/methods/semi_infinite/run/record.hpp"
#include "hestenes/methods/semi_infinite/search/search.hpp"

namespace hestenes::semi_infinite {

/// What the steppers of all semi-infinite methods share: the current sample, the stopping test
/// with its dense search of W, and the result. A method moves x and sets the multipliers.
template <Real Number>
class Run {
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
  enum class Finding { nothing, higher, failed };

  Run(std::unique_ptr<Model<Scalar>> model, const SearchOptions& options)
      : model_(std::move(model)),
        leaders_(options.maximizers > 0 ? options.maximizers : usual_leaders(model_->variables())),
        at_(*model_, leaders_),
        trial_(*model_, leaders_),
        record_(*model_, std::min(model_->variables() + 4, 2 * leaders_ + 1)),
        certificate_(*model_),
        constraints_(Vector<Scalar>::Zero(model_->rows())),
        multipliers_(constraints_) {
    searches_.reserve(at_.sets.size());
    for (Index k = 0; k < model_->families(); ++k) {
      searches_.emplace_back(model_->family(k), leaders_, options);
    }
  }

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
    for (Index k = 0; k < model_->families(); ++k) {
      search(k).restart();
      Peaks<Scalar>& points = at_.family(k);
      points.clear();
      model_->family(k).centre(points[0].w);
      points[0].step = 0;
      points.append(points[0]);
    }
  }

  /// The values at `trial_.x`, with the working set carried over and W scanned.
  [[nodiscard]] bool survey() {
    return evaluate([&](Index k) {
      return search(k).follow(at_.family(k), trial_.family(k)) && search(k).scan(trial_.family(k));
    });
  }

  /// The values at `trial_.x`, where `fill(k)` sets the points of family k.
  template <class Fill>
  [[nodiscard]] bool evaluate(Fill fill) {
    model_->forget_failures();
    if (!model_->evaluate(trial_.x, trial_.objective, trial_.values)) return false;
    for (Index k = 0; k < model_->families(); ++k) {
      model_->family(k).move_to(trial_.x);
      if (!fill(k)) return false;
    }
    trial_.summarize(*model_);
    return true;
  }

  /// The gradients of the trial that was evaluated last.
  [[nodiscard]] bool differentiate() {
    if (!model_->derivatives(trial_.gradient, trial_.gradients)) return false;
    for (Index k = 0; k < model_->families(); ++k) {
      Oracle<Scalar>& oracle = model_->family(k);
      Scalar magnitude = 0;
      for (Peak<Scalar>& point : trial_.family(k)) {
        if (point.value == Oracle<Scalar>::floor) {
          point.gradient.setZero();
        } else if (!oracle.gradient(point.w, point.gradient)) {
          return false;
        }
        magnitude = std::max(magnitude, point.gradient.cwiseProduct(trial_.x).cwiseAbs().sum());
      }
      oracle.magnitude = magnitude;
    }
    return true;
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

  Search<Scalar>& search(Index k) { return searches_[static_cast<std::size_t>(k)]; }

  std::unique_ptr<Model<Scalar>> model_;
  Index leaders_;
  Sample<Scalar> at_;
  Sample<Scalar> trial_;
  Record<Scalar> record_;
  Scalar tolerance_ = 0;
  Status pending_ = Status::running;  ///< a verdict from outside `step`, which must return it
  bool weighted_ = true;              ///< the sample's multipliers belong to the objective

 private:
  /// 2n + 10, as far as their gradients and inner products stay cheap.
  static Index usual_leaders(Index variables) {
    return std::min(
        2 * variables + 10,
        variables <= 400 ? Index{810} : std::clamp(4'000'000 / variables, Index{16}, Index{256}));
  }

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
    return std::all_of(searches_.begin(), searches_.end(),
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

  std::vector<Search<Scalar>> searches_;
  Certificate<Scalar> certificate_;
  Vector<Scalar> constraints_;
  Vector<Scalar> multipliers_;
  std::optional<Residuals<Scalar>> residuals_;  ///< of the sample as last published
  bool known_ = false;                          ///< the start could be evaluated
  bool examined_ = false;                       ///< W was searched densely at this x
};

}  // namespace hestenes::semi_infinite
