#pragma once

#include <array>

#include "hestenes/core/reduce.hpp"
#include "hestenes/driver/best.hpp"
#include "hestenes/driver/concepts.hpp"
#include "hestenes/dual/dual_state.hpp"
#include "hestenes/primal/concepts.hpp"
#include "hestenes/training/average.hpp"
#include "hestenes/training/buffer.hpp"

namespace hestenes {

struct TrainerOptions {
  std::optional<Averaging> averaging = std::nullopt;
  bool keep_best = false;  ///< sets room aside for `offer`
  double tolerance = 0;    ///< the relative violation that `offer` still calls feasible
};

/// Constrained training in a loop of your own, on parameters that stay in your buffers:
///
///   forward pass;  weights = trainer.weigh(values);  backward pass of f + weightsᵀc;
///   trainer.step()
///
/// The values that it weighs need not be the functions that you differentiate, so a true rate can
/// drive the multiplier of a smooth proxy. It sees only batches, and so never says `solved`.
template <Real Scalar, PrimalOptimizer<Scalar> Optimizer, class Updater>
class Trainer {
 public:
  Trainer(Optimizer optimizer, DualState<Scalar, Updater> dual, TrainerOptions options = {})
      : optimizer_(std::move(optimizer)),
        dual_(std::move(dual)),
        options_(options),
        values_(Vector<Scalar>::Zero(dual_.rows())) {
    detail::validate(options.averaging);
    require_nonnegative("tolerance", options.tolerance);
    if (options.keep_best) best_.multipliers = best_.constraints = values_;
  }

  /// Registers a tensor and the buffer that your backward pass fills, before the first step. Both
  /// must outlive the trainer. Each tensor has an optimizer state of its own.
  template <Tensor<Scalar> Values, Tensor<const Scalar> Gradient>
  void add(Values&& values, Gradient&& gradient) {
    require(steps_ == 0 && best_.objective == infinite<Scalar>, "add() must come before training");
    detail::require_same_layout(values, gradient);
    const auto size = static_cast<Index>(values.size());
    parts_.push_back({{"a tensor", std::forward<Values>(values)},
                      {"a tensor's gradient", std::forward<Gradient>(gradient)},
                      optimizer_.template prepare<Scalar>(size),
                      size_});
    size_ += size;
    if (options_.keep_best) best_.x.setZero(size_);
    if (options_.averaging) {
      average_.setZero(size_);
      aside_.setZero(size_);
    }
  }

  /// The dual step, in the three forms of `DualState::update`.
  template <Dense Values>
  const Vector<Scalar>& weigh(const Values& values) {
    dual_.update(values);
    batch_ = none_violated;
    for (Index row = 0; row < values.size(); ++row) note(row, values(row));
    return dual_.weights();
  }

  template <Dense Values, class Mask>
  const Vector<Scalar>& weigh(const Values& values, const Mask& observed) {
    dual_.update(values, observed);
    batch_ = none_violated;
    for (Index row = 0; row < values.size(); ++row) {
      if (observed[row]) note(row, values(row));
    }
    return dual_.weights();
  }

  const Vector<Scalar>& weigh(std::span<const Observation<Scalar>> sample) {
    dual_.update(sample);
    batch_ = none_violated;
    for (const auto& [row, value] : sample) note(row, value);
    return dual_.weights();
  }

  /// The primal step. False, with nothing changed, if a gradient holds NaN or infinity.
  bool step() {
    require(!parts_.empty(), "step() needs a tensor: call add(values, gradient) first");
    for (const Part& part : parts_) {
      if (!all_finite(part.gradient.entries())) return false;
    }
    ++steps_;
    for (Part& part : parts_) {
      auto x = part.values.entries();
      part.optimizer.step(x, part.gradient.entries());
      if (options_.averaging && steps_ > options_.averaging->after) {
        detail::add_to_average(*options_.averaging, steps_, part.of(average_), x);
      }
    }
    return true;
  }

  /// Keeps a copy of the parameters if this evaluation of them, on all the data, beats `best()`.
  template <Dense Values>
  bool offer(Scalar objective, const Values& values) {
    require(options_.keep_best, "offer() needs the option keep_best");
    require_size("values", values.size(), dual_.rows());
    if (!std::isfinite(objective) || !all_finite(values)) return false;
    Residuals<Scalar> residuals = none_violated;
    for (Index row = 0; row < values.size(); ++row) count(row, values(row), residuals);
    if (!detail::improves(objective, residuals, best_, static_cast<Scalar>(options_.tolerance))) {
      return false;
    }
    gather(best_.x);
    best_.objective = objective;
    best_.multipliers = dual_.weights();
    best_.constraints = values;
    best_.residuals = residuals;
    best_.iterations = steps_;
    return true;
  }

  /// The feasible offer of least objective or, without one, the least violating. Its x joins the
  /// tensors in the order of `add`, and its status stays `running`.
  [[nodiscard]] const Result<Scalar>& best() const { return best_; }

  void load_best() {
    require(best_.objective < infinite<Scalar>, "load_best() needs a finite offer() first");
    scatter(best_.x);
  }

  /// Overwrites the parameters with their average, once averaging has begun.
  void load_average() {
    require(options_.averaging.has_value(), "the average needs the option averaging");
    if (steps_ > options_.averaging->after) scatter(average_);
  }

  /// Returns `call()`, during which the buffers hold the average.
  template <std::invocable Call>
  auto with_average(Call call) {
    require(options_.averaging.has_value(), "the average needs the option averaging");
    gather(aside_);
    const Restore restore{*this};
    load_average();
    return call();
  }

  /// For an observer. It describes the last batch, and its x is empty.
  [[nodiscard]] Progress<Scalar> progress(Scalar objective) {
    metrics_ = {{{"gain", dual_.gain()},
                 {"step", parts_.empty() ? 0 : rate_of(parts_.front().optimizer)},
                 {"dual step", dual_.rate()}}};
    return {{values_.head(0), objective, dual_.weights(), values_},
            steps_,
            steps_,
            Status::running,
            batch_,
            false,
            metrics_,
            detail::span_of(dual_.lower()),
            detail::span_of(dual_.upper())};
  }

  [[nodiscard]] DualState<Scalar, Updater>& dual() { return dual_; }
  [[nodiscard]] Count steps() const { return steps_; }

  /// Clears the optimizer's memory and its place in its schedule.
  void restart_optimizer() {
    for (Part& part : parts_) part.optimizer.reset();
  }

  /// Includes the parameters, which a restore writes into your buffers.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(dual_, values_, steps_, average_, best_.iterations);
    detail::serialize_residuals(archive, batch_);
    detail::serialize_best(archive, best_);
    for (Part& part : parts_) {
      auto x = part.values.entries();
      archive(x, part.optimizer);
    }
  }

 private:
  struct Part {
    detail::Buffer<Scalar> values;
    detail::Buffer<const Scalar> gradient;
    RunningOf<Optimizer, Scalar> optimizer;
    Index offset;

    auto of(auto& joined) const { return joined.segment(offset, values.size()); }
  };

  struct Restore {
    Trainer& trainer;
    ~Restore() { trainer.scatter(trainer.aside_); }
  };

  static constexpr Residuals<Scalar> none_violated{.feasibility = 0, .violation = 0};

  void count(Index row, Scalar value, Residuals<Scalar>& residuals) const {
    const Scalar lower = dual_.lower()[row];
    const Scalar upper = dual_.upper()[row];
    residuals.violation = std::max(residuals.violation, violation(value, lower, upper));
    residuals.feasibility =
        std::max(residuals.feasibility, relative_violation(value, lower, upper));
  }

  void note(Index row, Scalar value) {
    values_[row] = value;
    count(row, value, batch_);
  }

  void gather(Vector<Scalar>& joined) const {
    for (const Part& part : parts_) part.of(joined) = part.values.entries();
  }

  template <Dense Joined>
  void scatter(const Joined& joined) {
    for (Part& part : parts_) part.values.entries() = part.of(joined).template cast<Scalar>();
  }

  Optimizer optimizer_;
  DualState<Scalar, Updater> dual_;
  TrainerOptions options_;
  std::vector<Part> parts_;
  Index size_ = 0;
  Count steps_ = 0;
  Vector<Scalar> values_;  ///< each row's latest
  Residuals<Scalar> batch_;
  Vector<double> average_;
  Vector<Scalar> aside_;
  Result<Scalar> best_;
  std::array<Metric, 3> metrics_{};
};

}  // namespace hestenes
