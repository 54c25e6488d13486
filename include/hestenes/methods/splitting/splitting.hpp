#pragma once

#include <array>

#include "hestenes/driver/concepts.hpp"
#include "hestenes/methods/splitting/anderson.hpp"
#include "hestenes/methods/splitting/options.hpp"

namespace hestenes::detail {

/// What every form of ADMM shares: the iteration on the one vector v = w + y/ρ.
///
///   second block   z = argmin g(z) + ρ/2‖Bz + v‖²           w = −Bz,  y = ρ(v − w)
///   first block    x = argmin f(x) + ρ/2‖Ax − c − 2w + v‖²   r = Ax − c − w
///   here           v ← v + αr,  accelerated
///
/// A stepper solves the blocks and writes `offered` and `residual`. The vectors may end in
/// `carried` entries that follow the same recurrence but enter no norm: the mean over all shards.
template <Real Scalar>
class Splitting {
 public:
  Splitting(Index size, const AdmmOptions& options, Index carried = 0)
      : point(Vector<Scalar>::Zero(size + carried)),
        offered(point),
        image(point),
        residual(Vector<Scalar>::Zero(size)),
        options_(options),
        anderson_(size + carried, size, options.memory),
        earlier_dual_(size),
        earlier_offered_(size),
        own_sums_(sums()) {}

  Vector<Scalar> point;     ///< v
  Vector<Scalar> offered;   ///< w
  Vector<Scalar> image;     ///< v + αr
  Vector<Scalar> residual;  ///< r

  [[nodiscard]] const AdmmOptions& options() const { return options_; }
  [[nodiscard]] Scalar penalty() const { return penalty_; }
  [[nodiscard]] Index sums() const { return anderson_.sums() + balance_sums; }

  /// ‖r‖₂ at the last `advance`.
  [[nodiscard]] double residual_norm() const { return std::sqrt(square_); }

  /// The factor on the first penalty from the next step on, where that is not adaptive.
  void schedule(double factor) { scheduled_ = factor; }

  /// `natural` serves if the options name no penalty, and 1 if it is 0. Adaptation stays within a
  /// factor of `range` from it.
  void restart(double natural, double range = 1e20) {
    if (!std::isnormal(natural)) natural = 1;
    first_penalty_ = options_.penalty.value_or(natural);
    least_ = std::min(first_penalty_, natural / range);
    most_ = std::max(first_penalty_, natural * range);
    penalty_ = static_cast<Scalar>(scheduled_ * first_penalty_);
    anderson_.clear();
    steps_ = 0;
    interval_ = 8;
    next_balance_ = 4;
    square_ = infinity;
  }

  /// This process's share of the inner products that `advance` needs.
  void measure(View<double> sums) {
    const Index size = residual.size();
    image.head(size) = point.head(size) + static_cast<Scalar>(options_.relaxation) * residual;
    anderson_.measure(image, residual, sums.head(anderson_.sums()));
    auto norms = sums.tail<balance_sums>();
    norms.setZero();
    if (!options_.adaptive || steps_ + 1 < next_balance_) return;
    const auto primal = offered.head(size);
    const auto dual = point.head(size) - primal;
    if (steps_ >= next_balance_) {
      norms[0] = dual.squaredNorm();
      norms[1] = primal.squaredNorm() + (primal + residual).squaredNorm();
      norms[2] = (dual - earlier_dual_).squaredNorm();
      norms[3] = (primal - earlier_offered_).squaredNorm();
    }
    earlier_dual_ = dual;
    earlier_offered_ = primal;
  }

  /// Moves v.
  void advance(const ConstView<double>& sums) {
    const auto products = sums.head(anderson_.sums());
    double wanted = options_.adaptive ? penalty_ : scheduled_ * first_penalty_;
    square_ = products[0];
    if (options_.adaptive && steps_ >= next_balance_ && !anderson_.rejects(products)) {
      wanted = balanced(sums.tail<balance_sums>());
      next_balance_ = steps_ + interval_;
      if (wanted != penalty_) interval_ += interval_ / 4;
    }
    ++steps_;
    const auto next = static_cast<Scalar>(wanted);
    if (next == penalty_) return anderson_.advance(image, residual, products, point);
    // y = ρ(v − w) keeps its value, so a solution stays where it is.
    const Scalar ratio = penalty_ / next;
    point = offered + ratio * (point - offered) + std::min(ratio, Scalar(1)) * (image - point);
    penalty_ = next;
    anderson_.clear();
  }

  /// Makes the next step a plain one.
  void forget() { anderson_.clear(); }

  /// Both halves, where nothing is shared.
  void advance_alone() {
    measure(own_sums_);
    advance(own_sums_);
  }

  std::span<const Metric> metrics() {
    metrics_ = {{{"penalty", static_cast<double>(penalty_)}}};
    return metrics_;
  }

 private:
  static constexpr int balance_sums = 4;

  /// Holds the relative residual ‖Δy‖/(ρ‖w‖) near half of ρ‖Δw‖/‖y‖. No change of units alters
  /// either. A small imbalance is not worth a factorisation and Anderson's memory.
  [[nodiscard]] double balanced(const Eigen::Vector4d& squares) const {
    const double dual = std::sqrt(squares[0]);
    const double primal = std::sqrt(squares[1] / 2);
    const double raise = std::sqrt(squares[2]) * dual;
    const double lower = std::sqrt(squares[3]) * primal / 2;
    if (raise == lower) return penalty_;
    double factor = std::clamp(std::sqrt(raise / lower), 0.1, 10.0);
    // y/ρ must not drown in the rounding of w + y/ρ.
    const double room = std::pow(epsilon<Scalar>, 0.25);
    if (factor > 1 && dual < room * factor * primal) factor = std::max(1.0, dual / (room * primal));
    if (!(factor < 0.5 || factor > 2)) return penalty_;
    return std::clamp(penalty_ * factor, least_, most_);
  }

  AdmmOptions options_;
  Anderson<Scalar> anderson_;
  Vector<Scalar> earlier_dual_;
  Vector<Scalar> earlier_offered_;
  Vector<double> own_sums_;
  std::array<Metric, 1> metrics_{};
  Scalar penalty_ = 1;
  double first_penalty_ = 1;
  double least_ = 0;
  double most_ = 0;
  double scheduled_ = 1;
  double square_ = infinity;
  Count steps_ = 0;
  Count interval_ = 0;
  Count next_balance_ = 0;
};

}  // namespace hestenes::detail
