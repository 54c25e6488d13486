#pragma once

#include "hestenes/problem/autodiff/taped.hpp"

namespace hestenes::autodiff {

/// A tape with the variables that record on it. `Point` is the plain vector that they stand for.
template <class Point>
class Recorder {
 public:
  using Scalar = typename Point::Scalar;
  using Variables = Vector<Taped<Scalar>, Point::SizeAtCompileTime>;

  explicit Recorder(Index variables) : tape_(variables) { variables_.resize(variables); }

  /// Empties the tape, and returns x as numbers that record on it.
  const Variables& start(const Point& x, bool with_curvature = false) {
    tape_.restart(with_curvature);
    for (Index j = 0; j < x.size(); ++j) variables_[j] = Taped<Scalar>::variable(x[j], j, tape_);
    return variables_;
  }

  [[nodiscard]] Tape<Scalar>& tape() { return tape_; }

 private:
  Tape<Scalar> tape_;
  Variables variables_;
};

}  // namespace hestenes::autodiff
