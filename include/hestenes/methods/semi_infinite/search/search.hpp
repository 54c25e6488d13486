#pragma once

#include <optional>

#include "hestenes/methods/semi_infinite/search/grid.hpp"
#include "hestenes/methods/semi_infinite/search/multistart.hpp"

namespace hestenes {

/// How W is searched. The value 0 lets the dimensions of x and W decide.
struct SearchOptions {
  Index samples = 0;        ///< of W at every x, for each family that promises nothing
  Index check_samples = 0;  ///< of W before a verdict
  Index maximizers = 0;     ///< the most local maximisers that one family keeps
  std::uint64_t seed = 0;   ///< of the samples, from three dimensions on
};

inline void validate(const SearchOptions& options) {
  constexpr Index most = 100'000'000;
  for (const Index samples : {options.samples, options.check_samples}) {
    require(samples >= 0 && samples <= most, "samples and check_samples must lie in [0, ", most,
            "], but one is ", samples);
  }
  require(options.maximizers == 0 || (options.maximizers >= 2 && options.maximizers <= 4096),
          "maximizers must be 0 or lie in [2, 4096], but is ", options.maximizers);
}

namespace semi_infinite {

/// Finds the local maximisers of one family at the x that its oracle stands at.
template <Real Scalar>
class Search {
 public:
  Search(Oracle<Scalar>& oracle, Index leaders, const SearchOptions& options)
      : oracle_(&oracle), ascent_(oracle.dimension()) {
    const Index dimension = oracle.dimension();
    scratch_.w.resize(dimension);
    if (oracle.promise != Promise::none) return;
    const Index routine = dimension == 1   ? std::max(Index{33}, 4 * (leaders - 10) + 1)
                          : dimension == 2 ? std::max(Index{81}, 4 * leaders)
                                           : 32 * std::min(dimension, Index{16});
    first_samples_ = options.samples > 0 ? options.samples : routine;
    // Even sides share no inner point with the odd ones of the routine grids.
    const Index dense = dimension == 1 ? 4096 : dimension == 3 ? 26 * 26 * 26 : 128 * 128;
    check_samples_ = options.check_samples > 0 ? std::max(options.check_samples, first_samples_)
                                               : std::max(dense, 16 * first_samples_);
    if (dimension <= 3) grid_.emplace(dimension, check_samples_, leaders);
    if (dimension >= 3) multistart_.emplace(dimension, check_samples_, options.seed);
  }

  void restart() {
    require(oracle_->promise != Promise::none || check_samples_ > 0,
            "a family's promise of concavity cannot be withdrawn after set-up");
    samples_ = first_samples_;
  }

  /// Carries a working set over from another x: its leaders are ascended, and each point with a
  /// multiplier also stays behind as a cut.
  [[nodiscard]] bool follow(Peaks<Scalar>& from, Peaks<Scalar>& to) {
    to.clear();
    for (Peak<Scalar>& point : from) point.ascended = point.held = none;
    for (const Peak<Scalar>& point : from) {
      if (point.multiplier <= 0) continue;
      Peak<Scalar>& leader = from[point.leader];
      if (leader.ascended == none && !ascend(leader, to, leader.ascended)) return false;
      if (leader.ascended != none) to[leader.ascended].needed = true;
    }
    for (Index i = 0; i < from.size(); ++i) {
      if (from.leads(i) && from[i].ascended == none && !ascend(from[i], to, from[i].ascended)) {
        return false;
      }
    }
    for (Peak<Scalar>& point : from) {
      if (point.multiplier > 0 && !hold(point, from[point.leader].ascended, to)) return false;
    }
    return true;
  }

  /// Ascends from one point, and offers the result to the set.
  [[nodiscard]] bool ascend(const Peak<Scalar>& point, Peaks<Scalar>& to, Index& position) {
    scratch_.w = point.w;
    scratch_.step = point.step;
    if (!ascent_.climb(*oracle_, scratch_, reach(), routine_steps)) return false;
    position = to.offer(scratch_, *oracle_);
    return true;
  }

  /// The routine look for maximisers that the set lacks.
  [[nodiscard]] bool scan(Peaks<Scalar>& found) {
    if (oracle_->promise != Promise::none) return true;
    const Climber<Scalar> climber{*oracle_, ascent_, scratch_, found, routine_steps};
    if (oracle_->dimension() <= 2) return grid_->scan(climber, samples_, samples_ > first_samples_);
    return multistart_->scan(climber, 0, samples_);
  }

  /// The search that a verdict rests on: long ascents from the `known` points, and a dense scan
  /// on samples of its own.
  template <class Points>
  [[nodiscard]] bool examine(const Points& known, Peaks<Scalar>& found) {
    const bool concave = oracle_->promise == Promise::concave;
    const Climber<Scalar> climber{*oracle_, ascent_, scratch_, found, concave ? 100'000 : 1000};
    found.clear();
    conclusive_ = false;
    for (const auto& point : known) {
      if (!climber.climb_from(point.w, concave ? reach() : Scalar(1e-4))) return false;
      conclusive_ = conclusive_ || !concave || ascent_.converged();
      if (oracle_->promise != Promise::none) return true;
    }
    if (grid_ && !grid_->scan(climber, check_samples_, true)) return false;
    return !multistart_ ||
           multistart_->scan(climber, check_samples_, check_samples_ / (grid_ ? 8 : 1) + 1);
  }

  /// After the routine scan has missed a maximiser.
  void intensify() { samples_ = std::min(4 * samples_ - 3, check_samples_); }

  /// False if the last `examine` of a concave family did not reach the top.
  [[nodiscard]] bool conclusive() const { return conclusive_; }
  [[nodiscard]] bool on_grid() const { return grid_.has_value(); }

  [[nodiscard]] Index examined_samples() const {
    return grid_ ? Grid<Scalar>::samples_for(oracle_->dimension(), check_samples_) : check_samples_;
  }

 private:
  static constexpr int routine_steps = 100;

  [[nodiscard]] Scalar reach() const {
    return oracle_->promise == Promise::none ? Scalar(0.02) : Scalar(1);
  }

  bool hold(Peak<Scalar>& point, Index leader, Peaks<Scalar>& to) {
    if (leader != none && oracle_->length(to[leader].w - point.w) <= Peaks<Scalar>::same_place) {
      return true;
    }
    Scalar value = 0;
    if (!oracle_->value(point.w, value)) return false;
    // A cut above its leader stands on another hill.
    if (leader == none || value > to[leader].value + oracle_->noise(value)) {
      if (!ascend(point, to, leader)) return false;
    }
    if (leader == none || to.size() + 2 >= to.capacity()) return true;
    point.held = to.append(point, leader);
    to[point.held].value = value;
    return true;
  }

  Oracle<Scalar>* oracle_;
  Ascent<Scalar> ascent_;
  Peak<Scalar> scratch_;
  std::optional<Grid<Scalar>> grid_;
  std::optional<Multistart<Scalar>> multistart_;
  Index first_samples_ = 0;
  Index check_samples_ = 0;
  Index samples_ = 0;
  bool conclusive_ = true;
};

}  // namespace semi_infinite

}  // namespace hestenes
