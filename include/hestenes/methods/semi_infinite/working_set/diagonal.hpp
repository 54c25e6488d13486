#pragma once

#include <algorithm>
#include <cmath>

#include "hestenes/core/types.hpp"

namespace hestenes::semi_infinite {

/// The diagonal D from which the limited form of H starts. A few pairs cannot learn the units of
/// many variables, so each Dⱼ is kept near |sⱼ|/|uⱼ|: its recent steps over its gradient's changes.
/// That estimate is noisy, so D stays a multiple of I until an entry is far off.
template <Real Scalar>
class Diagonal {
 public:
  explicit Diagonal(Index variables) : entries_(variables), moved_(variables), bent_(variables) {}

  void reset() {
    entries_.setOnes();
    moved_.setZero();
    bent_.setZero();
    uniform_ = true;
  }

  /// From the step s, along which the Lagrangian's gradient changed from `pull` by u.
  void learn(const Vector<Scalar>& s, const Vector<Scalar>& u, const Vector<Scalar>& pull) {
    const Scalar size = s.cwiseProduct(u).cwiseAbs().sum();
    if (!std::isnormal(size) || !rescale(s, u)) return;
    const Scalar gain = entries_.dot(pull.cwiseAbs2());
    const Scalar slight = gain / (pace * static_cast<Scalar>(s.size()));
    for (Index j = 0; j < s.size(); ++j) {
      const Scalar own_gain = entries_[j] * pull[j] * pull[j];
      if (pace * pace * std::abs(u[j]) < std::abs(pull[j]) &&
          own_gain < (uniform_ ? slight : gain / pace)) {
        // Its step is too short to show any curvature.
        entries_[j] *= pace;
        moved_[j] = bent_[j] = 0;
        uniform_ = false;
      } else if (s[j] != 0) {
        moved_[j] = Scalar(0.8) * moved_[j] + s[j] * s[j] / size;
        bent_[j] = Scalar(0.8) * bent_[j] + u[j] * u[j] / size;
        approach(entries_[j], std::sqrt(moved_[j]) / std::sqrt(bent_[j]));
      }
    }
  }

  /// Makes uᵀDu = sᵀu. False, with nothing changed, unless that is positive.
  bool rescale(const Vector<Scalar>& s, const Vector<Scalar>& u) {
    const Scalar factor = s.dot(u) / entries_.dot(u.cwiseAbs2());
    if (!(factor > 0 && std::isnormal(factor))) return false;
    entries_ *= factor;
    return true;
  }

  [[nodiscard]] bool uniform() const { return uniform_; }
  [[nodiscard]] const Vector<Scalar>& entries() const { return entries_; }

 private:
  void approach(Scalar& entry, Scalar fitted) {
    if (!std::isnormal(fitted)) return;
    uniform_ = uniform_ && fitted < pace * entry && entry < pace * fitted;
    if (uniform_) return;
    entry = std::clamp(std::clamp(entry, fitted / 2, fitted * 2), entry / pace, entry * pace);
  }

  static constexpr Scalar pace = 100;

  Vector<Scalar> entries_;
  Vector<Scalar> moved_;  ///< Σ sⱼ², fading
  Vector<Scalar> bent_;   ///< Σ uⱼ², fading
  bool uniform_ = true;
};

}  // namespace hestenes::semi_infinite
