#pragma once

#include "hestenes/inner/descent.hpp"

namespace hestenes {

/// d = −r + max(0, rᵀy/sᵀy)·s: Hestenes and Stiefel's rule, for the reduced gradient r, the last
/// step s and the gradient's change y. It needs no vectors of its own.
struct ConjugateGradient {
  template <Real Scalar>
  class Rule {
   public:
    void reset() { moved_ = false; }

    template <class Function, class S>
    bool step(Function& function, const S& set, Descent<Scalar>& descent) {
      constexpr auto flatness = Scalar(0.1);
      const Scalar curvature = moved_ ? descent.step.dot(descent.change) : 0;
      if (curvature > 0) {
        const Scalar weight =
            std::max(Scalar(0), descent.at.reduced.dot(descent.change) / curvature);
        auto& direction = descent.direction;
        direction = weight * descent.step - descent.at.reduced;
        // The first trial assumes the curvature that the last step met.
        direction *= std::abs(descent.at.reduced.dot(direction)) / direction.squaredNorm() *
                     (descent.step.squaredNorm() / curvature);
        if (descent.follow_direction(function, set, flatness)) return true;
      }
      return moved_ = descent.follow_gradient(function, set, flatness);
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(moved_);
    }

   private:
    bool moved_ = false;
  };

  template <Real Scalar>
  [[nodiscard]] Rule<Scalar> prepare(Index /*variables*/) const {
    return {};
  }
};

}  // namespace hestenes
