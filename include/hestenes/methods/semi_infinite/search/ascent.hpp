#pragma once

#include <array>

#include "hestenes/methods/semi_infinite/search/peaks.hpp"

namespace hestenes::semi_infinite {

/// Climbs to a local maximiser of ψ(x, ·) by the spectral projected gradient method of Birgin,
/// Martínez and Raydan: w ← w + t(Π(w + σ∇ψ) − w), with the Barzilai-Borwein step σ and a line
/// search against the lowest of the last few values. Lengths are measured in widths of W.
template <Real Scalar>
class Ascent {
 public:
  explicit Ascent(Index dimension)
      : w_(dimension),
        gradient_(dimension),
        move_(dimension),
        next_(dimension),
        next_gradient_(dimension) {}

  /// The first move is at most `reach` long. The point only ever rises, but for rounding.
  [[nodiscard]] bool climb(Oracle<Scalar>& oracle, Peak<Scalar>& point, Scalar reach, int steps) {
    converged_ = true;
    if (oracle.promise == Promise::exact) return oracle.maximize(point.w, point.value);
    w_ = point.w;
    if (!oracle.slope(w_, value_, gradient_)) return false;
    point.value = value_;
    std::array<Scalar, 6> recent;
    recent.fill(value_);
    Scalar step = point.step;
    int quiet = 0;
    for (int k = 0; k < steps; ++k) {
      const Scalar pull = max_norm(gradient_.cwiseProduct(oracle.width));
      if (pull < std::numeric_limits<Scalar>::min() / epsilon<Scalar>) return true;
      const Scalar size = std::max(Scalar(1), oracle.length(w_));
      if (size > 1 / (epsilon<Scalar> * epsilon<Scalar>)) return oracle.fail("the maximum", w_);
      // A step that is remembered from another x must be long enough to show the curvature here.
      if (k == 0) step = step > 0 ? std::max(step, 10 * resolution / pull) : reach / pull;
      step = std::min(step, size / std::cbrt(epsilon<Scalar>) / pull);
      move_ = w_ + step * gradient_.cwiseProduct(oracle.width.cwiseAbs2());
      oracle.project(move_);
      const Scalar length = oracle.length(move_ - w_);
      if (length <= (k == 0 ? 0 : resolution)) return true;

      const Scalar lowest = *std::min_element(recent.begin(), recent.end());
      const Outcome outcome = search(oracle, std::min(Scalar(1), reach / length), length, lowest);
      if (outcome == Outcome::failed) return false;
      if (outcome == Outcome::blocked) return true;
      const Scalar bend = -move_.dot(next_gradient_ - gradient_);
      step = bend > 0 ? move_.cwiseQuotient(oracle.width).squaredNorm() / bend : 16 * step;
      quiet = gradient_.dot(move_) <= oracle.noise(value_) ? quiet + 1 : 0;
      w_.swap(next_);
      gradient_.swap(next_gradient_);
      recent[static_cast<std::size_t>(k) % recent.size()] = value_;
      if (value_ >= point.value - oracle.noise(value_)) {
        point.w = w_;
        point.value = value_;
        point.step = std::isfinite(step) ? step : 0;
      }
      if (quiet == 3) return true;
      reach = std::min(4 * reach, 16 * size);
    }
    converged_ = false;
    return true;
  }

  /// False if the last climb used up its steps.
  [[nodiscard]] bool converged() const { return converged_; }

 private:
  enum class Outcome { moved, blocked, failed };

  static constexpr Scalar resolution =
      sizeof(Scalar) < sizeof(double) ? Scalar(2e-7) : Scalar(1e-11);

  /// Backtracks towards the point in `move_`, and leaves the move that it made there.
  Outcome search(Oracle<Scalar>& oracle, Scalar share, Scalar length, Scalar lowest) {
    const Scalar slope = gradient_.dot(move_ - w_);
    for (Scalar value = 0;;) {
      next_ = move_;
      if (share < 1) {
        next_ = w_ + share * (move_ - w_);
        oracle.project(next_);
      }
      if (!oracle.slope(next_, value, next_gradient_)) return Outcome::failed;
      if (value >= lowest + Scalar(1e-4) * share * slope - oracle.noise(lowest)) {
        value_ = value;
        move_ = next_ - w_;
        return Outcome::moved;
      }
      // The top of the parabola through both values.
      const Scalar top = share * slope / (2 * (value_ + share * slope - value));
      share *= top > Scalar(0.1) ? std::min(top, Scalar(0.5)) : Scalar(0.1);
      if (share * length <= resolution) return Outcome::blocked;
    }
  }

  Vector<Scalar> w_;
  Vector<Scalar> gradient_;
  Vector<Scalar> move_;
  Vector<Scalar> next_;
  Vector<Scalar> next_gradient_;
  Scalar value_ = 0;
  bool converged_ = true;
};

}  // namespace hestenes::semi_infinite
