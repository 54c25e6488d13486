#pragma once

#include "hestenes/driver/explain.hpp"
#include "hestenes/methods/admm/shard.hpp"
#include "hestenes/methods/admm/sharded.hpp"
#include "hestenes/methods/admm/team.hpp"
#include "hestenes/methods/splitting/splitting.hpp"

namespace hestenes::detail {

/// Consensus and sharing ADMM (Boyd et al., 2011, §7.1 and §7.3) on N shards, with v̄ their mean:
///
///   consensus  z = argmin g + Nρ/2‖z − v̄‖²         wᵢ = z
///   sharing    z = argmin g + ρ/(2N)‖z − Nv̄‖²      wᵢ = vᵢ − v̄ + z/N
///
/// One exchange a step carries all sums, so every process takes the same decisions. A consensus is
/// tested at z itself, on the sum of the shards' residuals.
template <class Held>
class ShardedStepper {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 20'000;

  /// Without an exchange, this process holds every shard.
  ShardedStepper(Held&& problem, const AdmmOptions& options, Exchange* exchange = nullptr)
      : problem_(std::forward<Held>(problem)),
        size_(problem_->size()),
        count_(std::ssize(problem_->shards())),
        identity_("I", Identity(size_)),
        terms_(problem_->shards().data()),
        joint_(problem_->joint(), identity_),
        splitting_(count_ * size_, options, size_),
        team_(std::make_unique<Team>(options.threads, count_)),
        exchange_(exchange),
        message_(2 * size_ + splitting_.sums() + Tally::entries),
        x_(Vector<Scalar>::Zero(shares ? count_ * size_ : size_)),
        multipliers_(Vector<Scalar>::Zero(shares ? size_ : count_ * size_)),
        constraints_(multipliers_),
        price_(size_) {
    remark_.reserve(100);
    shards_.reserve(count_);
    for (auto& term : problem_->shards()) shards_.emplace_back(term, identity_);
  }

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    require_start(from, x_.size(), multipliers_.size());
    require(problem_->shards().data() == terms_ && std::ssize(problem_->shards()) == count_ &&
                problem_->size() == size_,
            "the shards were replaced after set-up: change each one in place");
    problem_->require_sizes();
    tolerance_ = tolerance;
    unit_ = 1;
    steps_ = 0;
    moved_ = false;
    remark_.clear();
    x_ = from.x;
    objective_ = infinite<Scalar>;
    residuals_ = {};
    multipliers_.setZero();
    if (from.warm) multipliers_ = from.multipliers;
    joint_.block.start(identity_);
    joint_.x.setZero();
    if constexpr (!shares) joint_.x = x_;
    joint_.block.confine(joint_.x);
    survey();
    for (Index k = 0; k < count_; ++k) {
      part(splitting_.offered, k) = shares ? shards_[k].x : joint_.x;
      part(splitting_.point, k) =
          part(splitting_.offered, k) + part(multipliers_, shares ? 0 : k) / splitting_.penalty();
    }
    splitting_.residual.setZero();
    return round(false);
  }

  Status step() {
    if (std::exchange(moved_, false)) {
      splitting_.advance(message_.segment(2 * size_, splitting_.sums()));
    }
    const Scalar penalty = splitting_.penalty();
    const auto mean = part(splitting_.point, count_);
    auto offered = part(splitting_.offered, count_);
    joint_.budget = {};
    if (!joint_.solve((shares ? total_ : 1) * mean, shares ? penalty / total_ : penalty * total_)) {
      return fail(count_);
    }
    offered = joint_.x / (shares ? total_ : 1);
    price_ = (shares ? penalty : penalty * total_) * (mean - offered);
    for (Index k = 0; k < count_; ++k) {
      part(splitting_.offered, k) = offered;
      if constexpr (shares) part(splitting_.offered, k) += part(splitting_.point, k) - mean;
    }
    return round(true);
  }

  [[nodiscard]] Iterate<Scalar> iterate() const {
    return {x_, objective_, multipliers_, constraints_};
  }
  [[nodiscard]] Residuals<Scalar> check() const { return residuals_; }
  [[nodiscard]] std::string_view remark() const { return remark_; }
  [[nodiscard]] Splitting<Scalar>& splitting() { return splitting_; }
  [[nodiscard]] Budget& budget() { return budget_; }
  [[nodiscard]] auto& problem() { return *problem_; }
  [[nodiscard]] Index message_size() const { return message_.size(); }

 private:
  static constexpr bool shares = std::remove_cvref_t<Held>::shares;
  using ShardTerm = std::remove_reference_t<decltype(std::declval<Held&>().shards()[0])>;
  using JointTerm = std::remove_reference_t<decltype(std::declval<Held&>().joint())>;

  auto part(Vector<Scalar>& stacked, Index k) const { return stacked.segment(k * size_, size_); }
  auto own_sums() { return message_.head(size_); }
  auto dual_sums() { return message_.segment(size_, size_); }

  /// Starts the shards, counts them over all processes, and chooses the first penalty.
  void survey() {
    message_.setZero();
    for (Index k = 0; k < count_; ++k) {
      auto& shard = shards_[k];
      shard.block.start(identity_);
      shard.x = shares ? part(x_, k) : part(joint_.x, 0);
      shard.block.confine(shard.x);
      if constexpr (!shares) dual_sums() += part(multipliers_, k).template cast<double>();
      message_.template tail<2>() += Eigen::Vector2d(1, shard.block.curvature());
    }
    if (exchange_ != nullptr) exchange_->sum(message_);
    const Eigen::Vector2d sums = message_.tail(2);
    total_ = static_cast<Scalar>(sums[0]);
    splitting_.restart(sums[1] / sums[0]);
    price_ = dual_sums().template cast<Scalar>();
    if constexpr (shares) price_ = multipliers_;
  }

  /// Solves the shards, unless this is the start, then tests and publishes the point.
  Status round(bool solves) {
    const Scalar force = max_norm(price_);
    const bool probes = solves && steps_++ % 10 == 9;
    team_->run([&](Index k) { shards_[k].succeeded = visit(k, solves, probes, force); });
    Count spent = 1;
    for (const auto& shard : shards_) {
      spent = std::max(spent, shard.budget.evaluations() - budget_.evaluations());
      if (shard.budget.status() == Status::evaluation_limit) ++spent;
    }
    while (spent > 0 && budget_.spend()) --spent;
    if (budget_.exhausted() || (solves && budget_.out_of_time())) return budget_.status();
    message_.setZero();
    for (Index k = 0; k < count_; ++k) {
      if (!shards_[k].succeeded) return fail(k);
      own_sums() += shards_[k].x.template cast<double>();
      dual_sums() +=
          (part(splitting_.point, k) - part(splitting_.offered, k)).template cast<double>();
      shards_[k].tally.add_to(message_.tail(Tally::entries));
    }
    if (solves) splitting_.measure(message_.segment(2 * size_, splitting_.sums()));
    if (exchange_ != nullptr) exchange_->sum(message_);
    moved_ = solves;
    return conclude(solves, probes, force);
  }

  /// One shard's work, on any thread.
  bool visit(Index k, bool solves, bool probes, Scalar force) {
    auto& shard = shards_[k];
    const auto offered = part(splitting_.offered, k);
    const auto point = part(splitting_.point, k);
    shard.budget = budget_;
    if (solves) {
      if (!shard.solve(2 * offered - point, splitting_.penalty())) return false;
      part(splitting_.residual, k) = shard.x - offered;
    }
    const bool stuck =
        probes && shard.block.withstands(shard.x, part(splitting_.residual, k), gap());
    shard.tally.yielding = stuck ? 0 : 1;
    shard.tested = shares ? shard.x : joint_.x;
    shard.force = price_;
    if constexpr (!shares) {
      shard.block.confine(shard.tested);
      shard.tally.distance = max_norm(shard.tested - joint_.x);
      shard.force = splitting_.penalty() * (point - offered);
    }
    // Forces that cancel leave rounding error, so very large ones widen the tolerance a little.
    const Scalar scale = std::max({unit_, force, Scalar(1e-3) * max_norm(shard.force)});
    if (!shard.test(scale, tolerance_, force < 1)) {
      if (shares || !solves) return false;
      // The common point may lie outside a domain that the shard's own point respects.
      shard.tally = {
          .objective = infinity, .stationarity = infinity, .distance = infinity, .yielding = 1};
    }
    if constexpr (shares) shard.tally.stationarity *= shard.tally.stationarity;
    return true;
  }

  /// Reads the sums.
  Status conclude(bool solved, bool probed, Scalar force) {
    const Tally tally = Tally::read(message_.tail(Tally::entries));
    const auto own = own_sums().template cast<Scalar>();
    const auto dual = dual_sums().template cast<Scalar>();
    auto offered = part(splitting_.offered, count_);
    if (shares && !solved) {
      joint_.x = own;
      joint_.block.confine(joint_.x);
      offered = own / total_;
    } else if (!solved) {
      offered = joint_.x;
    }
    part(splitting_.point, count_) = offered + dual / total_;
    part(splitting_.image, count_) =
        part(splitting_.point, count_) +
        static_cast<Scalar>(splitting_.options().relaxation) * (own / total_ - offered);
    joint_.tested = joint_.x;
    joint_.force = -(shares ? splitting_.penalty() / total_ : splitting_.penalty()) * dual;
    if (!joint_.test(std::max(unit_, force), tolerance_, force < 1)) return fail(count_);
    publish(tally, force);
    if (const Status status = watch_growth(solved); status != Status::running) return status;
    joint_.force = total_ * offered - own;
    if (!probed || tally.yielding > 0 || residuals_.feasibility <= tolerance_)
      return Status::running;
    // The shards and the joint term pull apart as far as they can, and sharers all pull alike.
    const bool alike =
        !shares || joint_.force.squaredNorm() >= (1 - 1e-9) * total_ * message_[2 * size_];
    return alike && joint_.block.withstands(joint_.x, joint_.force, gap()) ? Status::infeasible
                                                                           : Status::running;
  }

  void publish(const Tally& tally, Scalar force) {
    objective_ = static_cast<Scalar>(tally.objective + joint_.tally.objective);
    const double stationarity = shares ? std::sqrt(tally.stationarity) : tally.stationarity;
    residuals_.stationarity = static_cast<Scalar>(stationarity + joint_.tally.stationarity);
    residuals_.complementarity = 0;
    if constexpr (shares) {
      for (Index k = 0; k < count_; ++k) part(x_, k) = shards_[k].x;
      multipliers_ = shards_[0].force;
      constraints_ = own_sums().template cast<Scalar>();
      residuals_.violation = max_norm(constraints_ - joint_.x);
      residuals_.feasibility =
          max_norm((constraints_ - joint_.x).array() / joint_.x.array().abs().max(1));
    } else {
      x_ = joint_.x;
      for (Index k = 0; k < count_; ++k) {
        part(multipliers_, k) = shards_[k].force;
        part(constraints_, k) = shards_[k].tested - x_;
      }
      residuals_.feasibility = residuals_.violation = static_cast<Scalar>(tally.distance);
    }
    if (!residuals_.within(tolerance_) || force >= 1) return;
    // Every term passed, and so has measured its slope. The residual grows at most as the unit
    // falls.
    const Scalar before = std::max(unit_, force);
    unit_ = objective_unit(static_cast<Scalar>(tally.slope + joint_.tally.slope));
    residuals_.stationarity *= std::max(Scalar(1), before / std::max(unit_, force));
  }

  /// Far out, rounding can hide a gap, so `unbounded` needs a feasible point of ordinary size too.
  Status watch_growth(bool solved) {
    const Scalar size = max_norm(joint_.x);
    if (!solved) first_size_ = std::max(Scalar(1), size);
    const bool feasible = residuals_.feasibility <= tolerance_;
    was_feasible_ = (solved && was_feasible_) || (feasible && size <= Scalar(1e6) * first_size_);
    if (size <= Scalar(1e18) * first_size_) return Status::running;
    const bool falls = was_feasible_ && objective_ < -Scalar(1e6) * first_size_ &&
                       residuals_.violation <= 1000 * epsilon<Scalar> * size;
    return falls ? Status::unbounded : Status::diverged;
  }

  /// The size of a shard's residual.
  [[nodiscard]] Scalar gap() const {
    return static_cast<Scalar>(splitting_.residual_norm()) / std::sqrt(total_);
  }

  /// Shard number `count_` is the joint term.
  Status fail(Index shard) {
    remark_ = shard < count_ ? "Shard " : "The joint term";
    if (shard < count_) append_number(remark_, shard);
    remark_ += " gave NaN or infinity, or its quadratic is not convex.";
    return Status::evaluation_error;
  }

  Pinned<Held> problem_;
  Index size_;
  Index count_;       ///< of the shards here
  Scalar total_ = 1;  ///< N
  LinearMap<Scalar> identity_;
  ShardTerm* terms_;
  std::vector<Shard<ShardTerm, Scalar>> shards_;
  Shard<JointTerm, Scalar> joint_;
  Splitting<Scalar> splitting_;
  std::unique_ptr<Team> team_;
  Exchange* exchange_;
  Vector<double> message_;  ///< Σxᵢ, Σyᵢ/ρ, the sums of the splitting, and a Tally
  Vector<Scalar> x_;
  Vector<Scalar> multipliers_;
  Vector<Scalar> constraints_;
  Vector<Scalar> price_;  ///< the joint term's gradient
  Budget budget_;
  Residuals<Scalar> residuals_;
  std::string remark_;
  Scalar objective_ = 0;
  Scalar tolerance_ = 0;
  Scalar unit_ = 1;
  Scalar first_size_ = 1;
  Count steps_ = 0;
  bool was_feasible_ = false;
  bool moved_ = false;  ///< `message_` holds sums that v has not followed yet
};

}  // namespace hestenes::detail
