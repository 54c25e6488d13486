#pragma once

#include "hestenes/driver/solver.hpp"
#include "hestenes/methods/semi_infinite/run/problem_model.hpp"
#include "hestenes/methods/semi_infinite/working_set/steps.hpp"

namespace hestenes {

struct WorkingSetOptions {
  /// The pairs of a limited-memory Hessian, or 0 for the full one. By default the full one serves
  /// up to 400 variables, and 10 pairs beyond.
  std::optional<Index> memory = std::nullopt;
  SearchOptions search = {};
};

/// The default for semi-infinite problems: quasi-Newton sequential quadratic programming over the
/// local maximisers wᵢ of each family, which are tracked as x moves.
///
///   d minimises ∇fᵀd + ½dᵀH⁻¹d   subject to   ψ(x, wᵢ) + ∇ₓψ(x, wᵢ)ᵀd ≤ 0
///
/// With one point and H = I that is the dynamic barrier's step, with the violation as the barrier.
class WorkingSetBarrier {
 public:
  WorkingSetBarrier() = default;

  explicit WorkingSetBarrier(const WorkingSetOptions& options) : options_(options) {
    require(options.memory.value_or(0) >= 0 && options.memory.value_or(0) <= 1000,
            "memory must lie in [0, 1000], but is ", options.memory.value_or(0));
    validate(options.search);
  }

  template <class Held>
  [[nodiscard]] auto stepper(Held&& problem) const {
    const Index pairs = options_.memory.value_or(problem.variables() <= 400 ? 0 : 10);
    require(pairs > 0 || problem.variables() <= 10'000,
            "memory = 0 stores a full Hessian, which is limited to 10,000 variables");
    return semi_infinite::Typed<Held, semi_infinite::WorkingSetSteps<ScalarOf<Held>>>(
        std::forward<Held>(problem), options_.search, pairs);
  }

 private:
  WorkingSetOptions options_;
};

template <class Finite, class... Families>
struct DefaultMethod<SemiInfinite<Finite, Families...>> {
  using type = WorkingSetBarrier;
};

}  // namespace hestenes
