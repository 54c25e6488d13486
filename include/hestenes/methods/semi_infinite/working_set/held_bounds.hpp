#pragma once

#include "hestenes/methods/semi_infinite/run/model.hpp"

namespace hestenes::semi_infinite {

/// Bounds on too many variables to be rows of the QP: a variable is free, or is sent to a bound and
/// held there for this step.
template <Real Scalar>
class HeldBounds {
 public:
  /// With the size 0 it holds nothing.
  HeldBounds(const Model<Scalar>& model, Index size) : free(size), shift(size), model_(&model) {}

  Vector<Scalar> free;   ///< 1 or 0
  Vector<Scalar> shift;  ///< the move of a held variable

  [[nodiscard]] bool used() const { return free.size() > 0; }

  /// Holds the variables that the Lagrangian's gradient presses against their bound.
  void begin(const Vector<Scalar>& x, const Vector<Scalar>& pull) {
    shift.setZero();
    for (Index j = 0; j < free.size(); ++j) free[j] = pressed(j, x[j], pull[j]) ? 0 : 1;
  }

  /// Zeroes the entries of a gradient that a bound takes up.
  void absorb(const Vector<Scalar>& x, Vector<Scalar>& pull) const {
    for (Index j = 0; j < free.size(); ++j) pull[j] = pressed(j, x[j], pull[j]) ? 0 : pull[j];
  }

  /// Also holds those that `move` takes past a bound. False if there are none.
  bool hold_crossing(const Vector<Scalar>& x, const Vector<Scalar>& move) {
    bool any = false;
    for (Index j = 0; j < free.size(); ++j) {
      const Scalar allowed =
          std::clamp(move[j], model_->x_lower[j] - x[j], model_->x_upper[j] - x[j]);
      if (allowed == move[j] || free[j] == 0) continue;
      free[j] = 0;
      shift[j] = allowed;
      any = true;
    }
    return any;
  }

  void release() {
    shift.setZero();
    for (Index j = 0; j < free.size(); ++j) free[j] = model_->x_lower[j] < model_->x_upper[j];
  }

 private:
  [[nodiscard]] bool pressed(Index j, Scalar x, Scalar pull) const {
    const bool low = x <= model_->x_lower[j];
    const bool high = x >= model_->x_upper[j];
    return (low && pull > 0) || (high && pull < 0) || (low && high);
  }

  const Model<Scalar>* model_;
};

}  // namespace hestenes::semi_infinite
