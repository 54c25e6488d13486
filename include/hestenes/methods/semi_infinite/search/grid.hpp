#pragma once

#include "hestenes/methods/semi_infinite/search/shortlist.hpp"
#include "hestenes/methods/semi_infinite/search/zoom.hpp"

namespace hestenes::semi_infinite {

/// A scan of W on an even grid over its box, projected onto W.
template <Real Scalar>
class Grid {
 public:
  Grid(Index dimension, Index most_samples, Index starts)
      : values_(samples_for(dimension, most_samples)),
        rough_(side_for(dimension, most_samples) + 2 * margin),
        w_(dimension),
        place_(dimension),
        summits_(starts),
        starts_(starts),
        zoom_(dimension) {}

  /// The size of the largest grid within that many samples. It has at least 3 on each axis.
  static Index samples_for(Index dimension, Index samples) {
    return power(side_for(dimension, samples), dimension);
  }

  /// Ascends from the highest local maxima and from every one that may hide a higher point. With
  /// `refine`, it also zooms in wherever ψ is much rougher than around.
  [[nodiscard]] bool scan(const Climber<Scalar>& climber, Index samples, bool refine) {
    side_ = side_for(w_.size(), samples);
    size_ = power(side_, w_.size());
    spacing_ = 1 / static_cast<Scalar>(side_ - 1);
    for (Index first = 0; first < size_; first += side_) {
      locate(climber.oracle, first);
      if (!climber.oracle.sweep(w_, values_.segment(first, side_))) return false;
    }
    summits_.restart(starts_);
    each_summit([&](Index sample) {
      summits_.offer(values_[sample], sample);
      return true;
    });
    for (const auto& summit : summits_) {
      if (!climb(climber, summit.sample)) return false;
    }
    if (summits_.end() - summits_.begin() == starts_ && !climb_doubtful(climber)) return false;
    return !refine || zoom_in(climber);
  }

 private:
  static Index power(Index side, Index dimension) {
    return dimension == 0 ? 1 : side * power(side, dimension - 1);
  }

  static Index side_for(Index dimension, Index samples) {
    const double side = std::pow(static_cast<double>(samples), 1 / static_cast<double>(dimension));
    return std::max(Index{3}, static_cast<Index>(side + 1e-6));
  }

  void locate(const Oracle<Scalar>& oracle, Index sample) {
    for (Index axis = 0; axis < w_.size(); ++axis, sample /= side_) {
      const auto steps = static_cast<Scalar>(sample % side_);
      w_[axis] = oracle.coordinate(axis, steps / static_cast<Scalar>(side_ - 1));
    }
  }

  bool climb(const Climber<Scalar>& climber, Index sample) {
    locate(climber.oracle, sample);
    climber.oracle.project(w_);
    return climber.explains(w_, values_[sample], spacing_) || climber.climb_from(w_, spacing_ / 2);
  }

  /// A summit that falls by δ to its neighbours may lie up to about δ below its maximum.
  bool climb_doubtful(const Climber<Scalar>& climber) {
    const Scalar listed = (summits_.end() - 1)->value;
    Scalar highest = climber.found.highest();
    return each_summit([&](Index sample) {
      const Scalar value = values_[sample];
      if (value > listed || value + fall_ <= highest + climber.oracle.noise(highest)) return true;
      const bool finite = climb(climber, sample);
      highest = climber.found.highest();
      return finite;
    });
  }

  /// Calls visit(sample) for each local maximum, until that returns false. A plateau counts once.
  template <class Visitor>
  bool each_summit(Visitor visit) {
    const Scalar* values = values_.data();
    for (Index first = 0; first < size_; first += side_) {
      for (Index i = first, last = first + side_ - 1; i <= last; ++i) {
        if ((i > first && values[i - 1] >= values[i]) || (i < last && values[i + 1] > values[i])) {
          continue;
        }
        if (tops_neighbours(i) && !visit(i)) return false;
      }
    }
    return true;
  }

  bool tops_neighbours(Index sample) {
    for (Index axis = 0, rest = sample; axis < w_.size(); ++axis, rest /= side_) {
      place_[axis] = rest % side_;
    }
    fall_ = 0;
    for (Index code = 0, codes = power(3, w_.size()); code < codes; ++code) {
      Index other = 0;
      for (Index axis = 0, stride = 1, rest = code; axis < w_.size(); ++axis, rest /= 3) {
        other += stride * std::clamp(place_[axis] + rest % 3 - 1, Index{0}, side_ - 1);
        stride *= side_;
      }
      const Scalar fall = values_[sample] - values_[other];
      if (fall < 0 || (fall == 0 && other < sample)) return false;
      fall_ = std::max(fall_, fall);
    }
    return true;
  }

  bool zoom_in(const Climber<Scalar>& climber) {
    // Noise is rough everywhere, so the zooms are limited.
    Index zooms = 64 + size_ / 16;
    for (Index axis = 0, stride = 1; axis < w_.size(); ++axis, stride *= side_) {
      for (Index block = 0; block < size_; block += stride * side_) {
        for (Index line = block; line < block + stride; ++line) {
          measure_line(line, stride);
          for (Index i = next_rough(climber.oracle, line, stride, 0); i != none && zooms > 0;
               i = next_rough(climber.oracle, line, stride, i + 2), --zooms) {
            locate(climber.oracle, line + (i + 2) * stride);
            if (!zoom_.explore(climber, w_, axis, spacing_)) return false;
          }
        }
      }
    }
    return true;
  }

  /// The roughness of each window of five samples along a line.
  void measure_line(Index line, Index stride) {
    const Index windows = side_ - 4;
    Scalar* rough = rough_.data() + margin;
    const Scalar* values = values_.data() + line;
    for (Index i = 0; i < windows; ++i) rough[i] = roughness(values + i * stride, stride);
    std::fill_n(rough - margin, margin, infinite<Scalar>);
    std::fill_n(rough + std::max(windows, Index{0}), margin, infinite<Scalar>);
  }

  /// The first window of that line, from `window` on, that is rougher than those next to it and
  /// much rougher than one a little way off.
  [[nodiscard]] Index next_rough(const Oracle<Scalar>& oracle, Index line, Index stride,
                                 Index window) const {
    const Scalar* rough = rough_.data() + margin;
    const Scalar noise = 16 * oracle.noise(0);
    for (const Index windows = side_ - 4; window < windows; ++window) {
      const Scalar here = rough[window];
      if (here <= noise + 2 * std::min(rough[window - margin], rough[window + margin])) continue;
      if (here > 16 * oracle.noise(values_[line + (window + 2) * stride]) &&
          (window == 0 || here > rough[window - 1]) &&
          (window + 1 == windows || here >= rough[window + 1])) {
        return window;
      }
    }
    return none;
  }

  static constexpr Index margin = 4;

  Vector<Scalar> values_;
  Vector<Scalar> rough_;
  Vector<Scalar> w_;
  Vector<Index> place_;
  Shortlist<Scalar> summits_;
  Index starts_;
  Zoom<Scalar> zoom_;
  Index side_ = 0;
  Index size_ = 0;
  Scalar spacing_ = 0;
  Scalar fall_ = 0;  ///< from the latest summit to its lowest neighbour
};

}  // namespace hestenes::semi_infinite
