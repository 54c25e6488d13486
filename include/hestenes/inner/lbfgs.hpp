#pragma once

#include <optional>

#include "hestenes/inner/descent.hpp"
#include "hestenes/inner/lbfgs_memory.hpp"

namespace hestenes {

struct LbfgsOptions {
  /// Pairs of vectors kept. By default twice the variables, from 6 to 20, or 8 beyond 10,000 of
  /// them.
  std::optional<int> memory = std::nullopt;
};

/// d = −Hr, for the reduced gradient r and the limited-memory BFGS estimate H. On a box, H starts
/// from a diagonal that is learnt from the steps (Gilbert and Lemaréchal), which scales x.
class Lbfgs {
 public:
  explicit Lbfgs(LbfgsOptions options = {}) : options_(options) {
    const int memory = options.memory.value_or(1);
    require(memory >= 1, "Lbfgs memory must be at least 1, but is ", memory);
  }

  template <Real Scalar>
  class Rule {
   public:
    Rule(Index variables, Index pairs)
        : memory_(variables, pairs), diagonal_(Vector<Scalar>::Ones(variables)) {}

    void reset() {
      memory_.reset();
      diagonal_.setOnes();
    }

    template <class Function, class S>
    bool step(Function& function, const S& set, Descent<Scalar>& descent) {
      constexpr auto flatness = Scalar(0.9);
      bool moved = false;
      if (memory_.size() > 0) {
        descent.direction = -descent.at.reduced;
        if constexpr (BoxLike<S>) {
          memory_.apply(descent.direction,
                        [&](View<Scalar>& v) { v.array() *= diagonal_.array(); });
        } else {
          memory_.apply(descent.direction);
        }
        moved = descent.follow_direction(function, set, flatness);
      }
      if (!moved) {
        reset();
        if (!descent.follow_gradient(function, set, flatness)) return false;
      }
      if (memory_.push(descent.step, descent.change) && BoxLike<S>) {
        learn_diagonal(descent.step.array(), descent.change.array());
      }
      return true;
    }

    template <class Archive>
    void serialize(Archive& archive) {
      archive(memory_, diagonal_);
    }

   private:
    /// Scales D so that yᵀDy = sᵀy, then takes the diagonal of the BFGS update of D⁻¹.
    void learn_diagonal(const auto& step, const auto& change) {
      auto diagonal = diagonal_.array();
      const Scalar curvature = (step * change).sum();
      diagonal *= curvature / (diagonal * change.square()).sum();
      const Scalar length = (step.square() / diagonal).sum();
      diagonal /=
          (1 + diagonal * change.square() * (1 / curvature) - step.square() / (diagonal * length))
              .max(Scalar(1e-4));
      if (!all_finite(diagonal) || diagonal.minCoeff() <= 0) diagonal = memory_.scale();
    }

    LbfgsMemory<Scalar> memory_;
    Vector<Scalar> diagonal_;
  };

  template <Real Scalar>
  [[nodiscard]] Rule<Scalar> prepare(Index variables) const {
    const Index pairs = variables <= 10'000 ? std::clamp<Index>(2 * variables, 6, 20) : 8;
    return {variables, options_.memory ? *options_.memory : pairs};
  }

 private:
  LbfgsOptions options_;
};

}  // namespace hestenes
