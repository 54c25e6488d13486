#pragma once

#include "hestenes/inner/sample.hpp"

namespace hestenes {

/// Searches the projected path x(t) = Π(x + t·d) from t = 1, for sufficient decrease and a slope
/// that has flattened. Both are judged along the chord to x(t). A point that is not finite only
/// shortens the step.
template <Real Scalar>
class LineSearch {
 public:
  explicit LineSearch(Index variables) : trial_(variables), best_(variables) {}

  /// Returns t, with the new point in `found()`, or 0 if there is no decrease. A step is taken at
  /// once if |last slope| ≤ flatness·|first slope|.
  template <SmoothFunction<Scalar> Function, class S>
  Scalar search(Function& function, const S& set, const Sample<Scalar>& from,
                const Vector<Scalar>& direction, Scalar flatness, Scalar magnitude) {
    End low{0, 0, 0};
    End high{infinite<Scalar>, 0, 0};
    Scalar length = 1;
    for (int tries = 0, refinements = 0; tries < 50 && refinements < 10 && !halted(function);
         ++tries) {
      refinements += low.length > 0;
      trial_.x = from.x + length * direction;
      if (all_finite(trial_.x)) set.project(trial_.x);
      if (trial_.x == (low.length > 0 ? best_.x : from.x)) {
        if (low.length > 0 || high.length < infinite<Scalar> || tries >= 4) break;
        length *= 100;  // the step was lost in the rounding of x
        continue;
      }
      // The set can bend a long step uphill, which needs no evaluation to be seen.
      if (!(from.slope(set, trial_.x - from.x) < 0) || !trial_.evaluate(function, set)) {
        if (low.length > 0) break;
        high = {length, infinite<Scalar>, 0};
        length /= tries < 4 ? 4 : 16;
        continue;
      }
      const Chord<Scalar> chord(set, from, trial_, magnitude);
      const End end{length, chord.change, chord.last_slope / length};
      if (low.length == 0) low.slope = chord.first_slope / length;
      if (!(chord.change <= Scalar(1e-4) * chord.first_slope && chord.change < low.change)) {
        high = end;
      } else {
        best_.swap(trial_);
        if (std::abs(chord.last_slope) <= -flatness * chord.first_slope) return length;
        if (end.slope * (length - low.length) > 0) high = low;
        const End before = std::exchange(low, end);
        if (high.length == infinite<Scalar>) {
          length = extrapolate(before, low);
          continue;
        }
        if (refinements >= 3 || flatness > Scalar(0.5)) return length;
      }
      length = interpolate(low, high);
    }
    return low.length;
  }

  [[nodiscard]] Sample<Scalar>& found() { return best_; }

 private:
  struct End {
    Scalar length;
    Scalar change;
    Scalar slope;
  };

  /// The zero of the slope's secant, within 1.2 to 10 times the length.
  static Scalar extrapolate(const End& before, const End& last) {
    const Scalar rise = last.slope - before.slope;
    const Scalar further =
        rise > 0 ? -last.slope * (last.length - before.length) / rise : infinite<Scalar>;
    return last.length + std::clamp(further, last.length / 5, 9 * last.length);
  }

  /// The minimum of the cubic through both ends, kept away from them.
  static Scalar interpolate(const End& low, const End& high) {
    const Scalar width = high.length - low.length;
    const Scalar first = low.slope * width;
    const Scalar rise = (high.change - low.change) / -first;
    const Scalar last = high.slope * width / -first;
    // With the first slope scaled to −1, p(u) = −u + a·u² + b·u³.
    const Scalar a = 3 * rise + 2 - last;
    const Scalar b = last - 1 - 2 * rise;
    Scalar fraction = 1 / (a + std::sqrt(a * a + 3 * b));
    // Against a steep wall the cubic is too timid, and the parabola tempers it.
    const Scalar parabola = 1 / (2 * (rise + 1));
    if (rise > 0 && parabola < fraction) fraction = (fraction + parabola) / 2;
    if (!(fraction > 0 && fraction < 1)) fraction = rise < 1 ? Scalar(0.5) : Scalar(0.1);
    return low.length + width * std::clamp(fraction, Scalar(1e-3), Scalar(0.9));
  }

  Sample<Scalar> trial_;
  Sample<Scalar> best_;
};

}  // namespace hestenes
