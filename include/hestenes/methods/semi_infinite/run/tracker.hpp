#pragma once

#include "hestenes/methods/semi_infinite/run/sample.hpp"
#include "hestenes/methods/semi_infinite/search/search.hpp"

namespace hestenes::semi_infinite {

/// The current sample, a trial, and the searches that carry the points of W from one to the other.
template <Real Scalar>
class Tracker {
 protected:
  Tracker(std::unique_ptr<Model<Scalar>> model, const SearchOptions& options)
      : model_(std::move(model)),
        leaders_(options.maximizers > 0 ? options.maximizers : usual_leaders(model_->variables())),
        at_(*model_, leaders_),
        trial_(*model_, leaders_) {
    searches_.reserve(at_.sets.size());
    for (Index k = 0; k < model_->families(); ++k) {
      searches_.emplace_back(model_->family(k), leaders_, options);
    }
  }

  void restart_points() {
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

  Search<Scalar>& search(Index k) { return searches_[static_cast<std::size_t>(k)]; }

  std::unique_ptr<Model<Scalar>> model_;
  Index leaders_;
  Sample<Scalar> at_;
  Sample<Scalar> trial_;
  std::vector<Search<Scalar>> searches_;

 private:
  /// 2n + 10, as far as their gradients and inner products stay cheap.
  static Index usual_leaders(Index variables) {
    return std::min(
        2 * variables + 10,
        variables <= 400 ? Index{810} : std::clamp(4'000'000 / variables, Index{16}, Index{256}));
  }
};

}  // namespace hestenes::semi_infinite
