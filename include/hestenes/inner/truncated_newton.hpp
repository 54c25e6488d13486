#pragma once

#include "hestenes/inner/descent.hpp"

namespace hestenes {

struct TruncatedNewtonOptions {
  int max_products = 100;  ///< of the Hessian with a vector in one step, at one gradient each
};

/// Solves Hd = −r along the face by conjugate gradients, until the residual has fallen enough or
/// the curvature turns negative. Each product with H is a difference of gradients inside the set.
class TruncatedNewton {
 public:
  explicit TruncatedNewton(TruncatedNewtonOptions options = {}) : options_(options) {
    require(options.max_products >= 1, "TruncatedNewton max_products must be at least 1, but is ",
            options.max_products);
  }

  template <Real Scalar>
  class Rule {
   public:
    Rule(Index variables, int max_products)
        : near_(variables),
          residual_(near_.x),
          conjugate_(near_.x),
          product_(near_.x),
          max_products_(max_products) {}

    void reset() { largest_ = 0; }

    template <class Function, class S>
    bool step(Function& function, const S& set, Descent<Scalar>& descent) {
      constexpr auto flatness = Scalar(0.9);
      return (find_direction(function, set, descent) &&
              descent.follow_direction(function, set, flatness)) ||
             descent.follow_gradient(function, set, flatness);
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(largest_);
    }

   private:
    template <class Function, class S>
    bool find_direction(Function& function, const S& set, Descent<Scalar>& descent) {
      descent.direction.setZero();
      conjugate_ = residual_ = -descent.at.reduced;
      Scalar square = residual_.squaredNorm();
      if (!std::isnormal(square)) return false;
      largest_ = std::max(largest_, square);
      // The residual must fall by √(‖r‖/‖first r‖), which makes the convergence superlinear.
      const Scalar goal =
          square * std::clamp(std::sqrt(square / largest_), Scalar(1e-6), Scalar(1e-2));
      int products = 0;
      for (; products < max_products_ && square > goal; ++products) {
        if (!multiply(function, set, descent)) break;
        const Scalar length = square / conjugate_.dot(product_);
        if (!(length > 0 && std::isfinite(length))) break;
        descent.direction += length * conjugate_;
        residual_ -= length * product_;
        const Scalar previous = std::exchange(square, residual_.squaredNorm());
        conjugate_ = residual_ + square / previous * conjugate_;
      }
      return products > 0;
    }

    template <class Function, class S>
    bool multiply(Function& function, const S& set, const Descent<Scalar>& descent) {
      const Scalar length =
          std::sqrt(epsilon<Scalar>) * (1 + max_norm(descent.at.x)) / max_norm(conjugate_);
      near_.x = descent.at.x + length * conjugate_;
      if (!all_finite(near_.x)) return false;
      set.project(near_.x);
      if (!near_.evaluate(function, set)) return false;
      if constexpr (BoxLike<S>) {
        product_ = (near_.gradient - descent.at.gradient) / length;
        descent.at.confine(set, product_);
      } else {
        product_ = (near_.reduced - descent.at.reduced) / length;
      }
      return true;
    }

    Sample<Scalar> near_;
    Vector<Scalar> residual_;
    Vector<Scalar> conjugate_;
    Vector<Scalar> product_;
    Scalar largest_ = 0;  ///< ‖r‖² so far
    int max_products_;
  };

  template <Real Scalar>
  [[nodiscard]] Rule<Scalar> prepare(Index variables) const {
    return {variables, options_.max_products};
  }

 private:
  TruncatedNewtonOptions options_;
};

}  // namespace hestenes
