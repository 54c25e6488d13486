#pragma once

#include <span>
#include <vector>

#include "hestenes/core/require.hpp"
#include "hestenes/dual/adaptor.hpp"

namespace hestenes {

/// One row's value in a batch.
template <Real Scalar>
struct Observation {
  Index row;
  Scalar value;
};

/// The multipliers of the rows lower ≤ c ≤ upper under one updater: the whole dual side of a
/// training loop. Each `update` is one iteration, and returns the weights w of the next gradient
/// ∇f + Jᵀw. It allocates nothing, and changes nothing if it throws.
template <Real Scalar, DualUpdater<Scalar> U, int Size = dynamic>
class DualState {
 public:
  using Rows = Vector<Scalar, Size>;

  /// Rows without bounds, until `set_bounds`.
  DualState(U updater, Index rows) : updater_(std::move(updater)) {
    require(rows >= 0, "rows must be at least 0, but is ", rows);
    updater_.require_rows(rows);
    lower_.setConstant(rows, -infinite<Scalar>);
    upper_.setConstant(rows, infinite<Scalar>);
    multipliers_.setZero(rows);
    weights_.setZero(rows);
    memory_.resize(static_cast<std::size_t>(rows));
  }

  template <Dense Lower, Dense Upper>
  DualState(U updater, const Lower& lower, const Upper& upper)
      : DualState(std::move(updater), lower.size()) {
    require_size("upper", upper.size(), rows());
    for (Index row = 0; row < rows(); ++row) set_bounds(row, lower(row), upper(row));
  }

  /// Every row was observed.
  template <Dense Values>
  const Rows& update(const Values& values) {
    require_size("values", values.size(), rows());
    for (Index row = 0; row < rows(); ++row) require_value(row, values(row));
    return update_unchecked(values);
  }

  /// Rows with `observed[row]` false keep their multiplier, memory and weight, whatever their
  /// value.
  template <Dense Values, class Mask>
  const Rows& update(const Values& values, const Mask& observed) {
    require_size("values", values.size(), rows());
    require_size("observed", static_cast<Index>(std::size(observed)), rows());
    const auto each = [&](auto visit) {
      for (Index row = 0; row < rows(); ++row) {
        if (observed[row]) visit(row, values(row));
      }
    };
    each([&](Index row, Scalar value) { require_value(row, value); });
    return iterate(each);
  }

  /// Only these rows were observed, which costs time in proportion to their number. A row that is
  /// listed twice is updated twice.
  const Rows& update(std::span<const Observation<Scalar>> sample) {
    for (const auto& [row, value] : sample) {
      require_row(row);
      require_value(row, value);
    }
    return iterate([&](auto visit) {
      for (const auto& [row, value] : sample) visit(row, value);
    });
  }

  /// For a caller that knows the values to be finite and one per row.
  template <Dense Values>
  const Rows& update_unchecked(const Values& values) {
    return iterate([&](auto visit) {
      for (Index row = 0; row < rows(); ++row) visit(row, values(row));
    });
  }

  /// Sets a row's multiplier and clears its memory. Schedules go on.
  void restart(Index row, Scalar multiplier = 0) {
    require_row(row);
    require(std::isfinite(multiplier) && allowed(row, multiplier), "the multiplier ", multiplier,
            " of row ", row, " is not finite, or has the sign of a bound that the row lacks");
    multipliers_[row] = weights_[row] = multiplier;
    memory_[static_cast<std::size_t>(row)] = {};
  }

  /// Back to zero multipliers and the start of every schedule.
  void reset() {
    updater_.reset();
    for (Index row = 0; row < rows(); ++row) restart(row);
  }

  /// The same with new bounds, and from given multipliers.
  void reset(const Rows& lower, const Rows& upper, const Rows& multipliers) {
    require_size("lower", lower.size(), rows());
    require_size("upper", upper.size(), rows());
    require_size("multipliers", multipliers.size(), rows());
    updater_.reset();
    for (Index row = 0; row < rows(); ++row) {
      set_bounds(row, lower[row], upper[row]);
      restart(row, multipliers[row]);
    }
  }

  /// Moves a row's level. A multiplier that loses its bound restarts.
  void set_bounds(Index row, double lower, double upper) {
    require_row(row);
    require_interval("constraint row", row, lower, upper);
    lower_[row] = static_cast<Scalar>(lower);
    upper_[row] = static_cast<Scalar>(upper);
    if (!allowed(row, multipliers_[row]) || !allowed(row, weights_[row])) restart(row);
  }

  [[nodiscard]] Index rows() const { return weights_.size(); }
  [[nodiscard]] const Rows& lower() const { return lower_; }
  [[nodiscard]] const Rows& upper() const { return upper_; }
  /// Each row's latest weight, which is the estimate of its Lagrange multiplier.
  [[nodiscard]] const Rows& weights() const { return weights_; }
  /// What the updater stores. With a penalty it differs from the weights until convergence.
  [[nodiscard]] const Rows& multipliers() const { return multipliers_; }
  [[nodiscard]] double rate() const { return updater_.rate(); }
  [[nodiscard]] double gain() const { return updater_.gain(); }
  [[nodiscard]] double slack() const { return updater_.slack(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(updater_, lower_, upper_, multipliers_, weights_, memory_);
  }

 private:
  /// `each(visit)` calls `visit(row, value)` for the observed rows.
  template <class Each>
  const Rows& iterate(Each each) {
    each([&](Index row, Scalar value) { updater_.observe(reading(row, value)); });
    updater_.advance();
    each([&](Index row, Scalar value) {
      Scalar multiplier = multipliers_[row];
      auto memory = memory_[static_cast<std::size_t>(row)];
      const Scalar weight = updater_.update(multiplier, memory, reading(row, value));
      // An update that overflows is dropped.
      if (std::isfinite(weight + multiplier)) [[likely]] {
        multipliers_[row] = multiplier;
        memory_[static_cast<std::size_t>(row)] = memory;
        weights_[row] = weight;
      }
    });
    return weights_;
  }

  [[nodiscard]] Reading<Scalar> reading(Index row, Scalar value) const {
    return {row, value, lower_[row], upper_[row]};
  }

  [[nodiscard]] bool allowed(Index row, Scalar multiplier) const {
    return multiplier == 0 || std::isfinite(multiplier > 0 ? upper_[row] : lower_[row]);
  }

  void require_row(Index row) const {
    require(row >= 0 && row < rows(), "row ", row, " does not exist: there are ", rows());
  }

  static void require_value(Index row, Scalar value) {
    require(std::isfinite(value), "the value of row ", row, " is ", value,
            ": mark the row as unobserved if the batch says nothing about it");
  }

  detail::Adaptor<U> updater_;
  Rows lower_;
  Rows upper_;
  Rows multipliers_;
  Rows weights_;
  std::vector<MemoryOf<U, Scalar>> memory_;
};

template <class U, Dense Lower, Dense Upper>
DualState(U, Lower, Upper) -> DualState<typename Lower::Scalar, U>;

}  // namespace hestenes
