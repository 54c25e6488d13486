#pragma once

#include <functional>

#include "hestenes/sets/box.hpp"
#include "hestenes/sets/proximal.hpp"

// Two types that stand for all terms, so that the tests instantiate few solvers.

namespace admm_terms {

using Eigen::VectorXd;
using hestenes::Index;
using hestenes::View;

/// A user's own proximal map.
struct AnyMap {
  template <hestenes::ProximalOrSet<double> F>
    requires(!std::same_as<F, AnyMap>)
  AnyMap(F function)
      : prox([function](View<double> x, double step) mutable {
          hestenes::apply_prox<double>(function, x, step);
        }),
        value([function](View<double> x) mutable {
          return hestenes::proximal_value<double>(function, x);
        }) {}

  /// The same map, followed by a call.
  [[nodiscard]] AnyMap after(const std::function<void(View<double>)>& call) const {
    AnyMap changed = *this;
    changed.prox = [call, map = prox](View<double> x, double step) {
      map(x, step);
      call(x);
    };
    return changed;
  }

  [[nodiscard]] Index dimension() const { return size; }

  std::function<void(View<double>, double)> prox;
  std::function<double(View<double>)> value;
  Index size = hestenes::dynamic;
};

/// A user's own smooth problem without rows, within a box.
struct Smooth {
  using Scalar = double;

  Index size;
  std::function<double(const VectorXd&, VectorXd&)> function;
  hestenes::Box<double> box{-hestenes::infinity, hestenes::infinity};
  mutable VectorXd slope = VectorXd::Zero(size);

  /// ½‖Dx − b‖²
  static Smooth fit(const Eigen::MatrixXd& design, const VectorXd& target) {
    return {design.cols(), [=](const VectorXd& x, VectorXd& gradient) {
              double sum = 0;
              gradient.setZero();
              for (Index i = 0; i < target.size(); ++i) {
                const double misfit = design.row(i).dot(x) - target[i];
                gradient += misfit * design.row(i).transpose();
                sum += misfit * misfit / 2;
              }
              return sum;
            }};
  }

  [[nodiscard]] Index variables() const { return size; }
  static Index rows() { return 0; }
  static void row_bounds(VectorXd& /*lower*/, VectorXd& /*upper*/) {}
  [[nodiscard]] const auto& set() const { return box; }
  double evaluate(const VectorXd& x, VectorXd& /*rows*/) const { return function(x, slope); }

  void lagrangian_gradient(const VectorXd& /*x*/, const VectorXd& /*y*/, VectorXd& gradient) const {
    gradient = slope;
  }
};

}  // namespace admm_terms
