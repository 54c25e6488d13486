#pragma once

#include "hestenes/methods/admm/blocks/block.hpp"

namespace hestenes::detail {

/// One block of a `Split`, with its variables and the matrix that couples them.
template <class F, Real Scalar>
struct Side {
  Side(F& term, const LinearMap<Scalar>& coupling)
      : block(term, coupling),
        map(coupling),
        point(Vector<Scalar>::Zero(map.cols())),
        next(point),
        force(point) {}

  void start(const LinearMap<Scalar>& coupling) {
    require(coupling.rows() == map.rows() && coupling.cols() == map.cols(),
            "the size of A or B changed after set-up");
    map = coupling;
    block.start(map);
  }

  bool minimize(const Vector<Scalar>& target, Scalar penalty, Budget& budget) {
    next = point;
    return all_finite(target) && block.minimize(target, penalty, next, budget);
  }

  /// Sets the force Mᵀy, and returns its size.
  Scalar feel(const Vector<Scalar>& multipliers) {
    force.setZero();
    map.add_transposed(1, multipliers, force);
    return max_norm(force);
  }

  Scalar stationarity(Scalar unit, Budget& budget) {
    return block.stationarity(point, force, std::max(unit, max_norm(force)), budget);
  }

  /// True if no move of this side lowers ‖Ax + Bz − c‖.
  bool withstands(const Vector<Scalar>& residual) {
    return feel(residual) == 0 || block.withstands(point, force, largest * max_norm(residual));
  }

  Block<F, Scalar> block;
  LinearMap<Scalar> map;
  Vector<Scalar> point;
  Vector<Scalar> next;
  Vector<Scalar> force;
  Scalar largest = 0;  ///< entry of the map
};

}  // namespace hestenes::detail
