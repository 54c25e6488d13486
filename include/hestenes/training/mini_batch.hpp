#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/dual/dual_state.hpp"
#include "hestenes/methods/primal_dual/first_order.hpp"
#include "hestenes/methods/primal_dual/primal_move.hpp"
#include "hestenes/training/average.hpp"

namespace hestenes {

/// The rows that a batch says something about.
template <Real Scalar>
using BatchRows = std::vector<Observation<Scalar>>;

/// A `Problem`, whose functions stand for all the data, with two more members for one batch.
/// `evaluate_batch` chooses the batch from the iteration, appends the rows that it observes to an
/// empty sample and returns the batch's objective. `batch_gradient` then writes the batch's
/// ∇f + Jᵀw, in which a smooth proxy may stand for a row.
template <class P>
concept BatchProblem = Problem<P> && requires(P& problem, Count iteration, const PointOf<P>& x,
                                              BatchRows<ScalarOf<P>>& sample,
                                              const RowsOf<P>& weights, PointOf<P>& gradient) {
  { problem.evaluate_batch(iteration, x, sample) } -> std::convertible_to<ScalarOf<P>>;
  problem.batch_gradient(x, weights, gradient);
};

struct MiniBatchOptions {
  Count check_every = 100;                            ///< batches between full evaluations
  std::optional<Averaging> averaging = std::nullopt;  ///< evaluate and return the average instead
};

namespace detail {

/// The batches move `live_`. The point that the driver sees catches up at each full evaluation.
template <class Held, class Optimizer, class Updater>
class MiniBatchStepper : public FirstOrder<Held> {
 public:
  using Scalar = ScalarOf<Held>;
  static constexpr Count default_iterations = 10'000;

  MiniBatchStepper(Held&& problem, const Optimizer& optimizer, const Updater& updater,
                   const MiniBatchOptions& options)
      : FirstOrder<Held>(std::forward<Held>(problem), options.check_every),
        move_(optimizer, this->x_.size()),
        dual_(updater, this->constraints_.size()),
        averaging_(options.averaging),
        live_(this->x_),
        average_(Vector<double>::Zero(averaging_ ? live_.size() : 0)) {
    sample_.reserve(static_cast<std::size_t>(dual_.rows()));
  }

  Status start(const Start<Scalar>& from, Scalar tolerance) {
    const Status status = this->begin(from, tolerance, this->spare_rows_);
    move_.optimizer().reset();
    dual_.reset(this->evaluator_.lower(), this->evaluator_.upper(), this->spare_rows_);
    live_ = this->x_;
    batch_objective_ = this->objective_;
    moves_ = 0;
    behind_ = false;
    return status;
  }

  Status step() {
    ++this->iteration_;
    if (this->ended_ != Status::running) return this->ended_;
    if (!this->budget().spend()) return this->budget().status();
    this->forward_ = FirstOrder<Held>::Forward::elsewhere;
    if (!evaluate_batch()) return this->failure(max_norm(live_));
    this->evaluator_.problem().batch_gradient(live_, dual_.update(sample_), this->spare_);
    require_size("the batch's gradient", this->spare_.size(), live_.size());
    if (!move_(this->evaluator_.set(), live_, this->spare_)) return this->failed_move();
    live_.swap(this->spare_);
    behind_ = true;
    ++moves_;
    if (averaged()) add_to_average(*averaging_, moves_, average_, live_);
    return Status::running;
  }

  [[nodiscard]] Iterate<Scalar> iterate() const { return this->at(dual_.weights()); }

  Residuals<Scalar> check() {
    if (std::exchange(behind_, false)) {
      this->spare_ = live_;
      if (averaged()) {
        this->spare_ = average_.template cast<Scalar>();
        this->evaluator_.set().project(this->spare_);
      }
      const Status status = this->move_to_spare();
      if (status != Status::running) this->ended_ = status;
    }
    // Batches that change nothing say nothing about the batches to come.
    return this->certify(dual_.weights(), true);
  }

  std::span<const Metric> metrics() {
    metrics_ = {{{"gain", dual_.gain()},
                 {"step", rate_of(move_.optimizer())},
                 {"dual step", dual_.rate()},
                 {"batch objective", batch_objective_}}};
    return metrics_;
  }

  [[nodiscard]] auto& dual() { return dual_; }
  [[nodiscard]] auto& optimizer() { return move_.optimizer(); }

  template <class Archive>
  void serialize(Archive& archive) {
    this->serialize_point(archive);
    archive(move_.optimizer(), dual_, live_, average_, batch_objective_, moves_, behind_);
  }

 private:
  [[nodiscard]] bool averaged() const { return averaging_ && moves_ > averaging_->after; }

  bool evaluate_batch() {
    sample_.clear();
    const auto objective =
        static_cast<Scalar>(this->evaluator_.problem().evaluate_batch(moves_, live_, sample_));
    if (!std::isfinite(objective)) return this->evaluator_.fail("a batch's objective");
    batch_objective_ = objective;
    for (const auto& [row, value] : sample_) {
      require(row >= 0 && row < dual_.rows(), "a batch names row ", row, ", but there are ",
              dual_.rows());
      if (!std::isfinite(value)) return this->evaluator_.fail_row("a batch's value", row);
    }
    return true;
  }

  PrimalMove<Held, Optimizer> move_;
  DualState<Scalar, Updater, fixed_rows<Held>> dual_;
  std::optional<Averaging> averaging_;
  PointOf<Held> live_;
  Vector<double> average_;
  BatchRows<Scalar> sample_;
  Scalar batch_objective_ = 0;
  Count moves_ = 0;
  bool behind_ = false;
  std::array<Metric, 4> metrics_{};
};

}  // namespace detail

/// `PrimalDual` on mini-batches. The verdict, the residuals and the best point all come from full
/// evaluations, so that no lucky batch gives `solved`.
template <class Optimizer, class Updater>
class MiniBatch {
 public:
  MiniBatch(Optimizer optimizer, Updater updater, MiniBatchOptions options = {})
      : optimizer_(std::move(optimizer)), updater_(std::move(updater)), options_(options) {
    require(options.check_every >= 1, "check_every must be at least 1");
    detail::validate(options.averaging);
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    static_assert(
        BatchProblem<Held>,
        "MiniBatch needs a problem that also has evaluate_batch(iteration, x, sample) and "
        "batch_gradient(x, weights, gradient)");
    return detail::MiniBatchStepper<Held, Optimizer, Updater>(std::forward<Held>(problem),
                                                              optimizer_, updater_, options_);
  }

 private:
  Optimizer optimizer_;
  Updater updater_;
  MiniBatchOptions options_;
};

}  // namespace hestenes
