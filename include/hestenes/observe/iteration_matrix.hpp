#pragma once

#include "hestenes/dual/adaptor.hpp"
#include "hestenes/observe/linearization.hpp"
#include "hestenes/primal/concepts.hpp"

namespace hestenes::detail {

/// An archive that collects where a state keeps its real numbers.
template <Real Number>
struct NumberFinder {
  template <class... Parts>
  void operator()(Parts&... parts) {
    (visit(parts), ...);
  }

  template <class Part>
  void visit([[maybe_unused]] Part& part) {
    if constexpr (std::same_as<Part, Number>) {
      found.push_back(&part);
    } else if constexpr (requires { part.serialize(*this); }) {
      part.serialize(*this);
    } else if constexpr (requires { part.data(); }) {
      for (Index i = 0; i < static_cast<Index>(part.size()); ++i) visit(part.data()[i]);
    } else {
      static_assert(std::is_scalar_v<Part> || std::is_empty_v<Part>,
                    "a stability analysis finds a policy's memory through its serialize(archive)");
    }
  }

  std::vector<Number*> found;
};

/// A method's own policies on a linearised problem, in deviations from the solution. There an
/// active row is the equality c = 0, any other is c ≤ 1, and the fixed point is 0.
template <Real Number, class Optimizer, class Updater>
class LinearRun {
 public:
  LinearRun(const Linearization<Number>& model, const Optimizer& optimizer, const Updater& updater)
      : model_(model),
        optimizer_(optimizer.template prepare<Number>(model.hessian.rows())),
        updater_(updater),
        x_(Vector<Number>::Zero(model.hessian.rows())),
        multipliers_(Vector<Number>::Zero(model.jacobian.rows())),
        memory_(model.active.size()) {
    updater_.require_rows(multipliers_.size());
    updater_.advance();
    step();  // past the special case of a first step
  }

  void step() {
    Vector<Number> gradient = model_.hessian.lazyProduct(x_);
    for (Index row = 0; row < multipliers_.size(); ++row) {
      const auto position = static_cast<std::size_t>(row);
      Reading<Number> reading{row, model_.jacobian.row(row).dot(x_), -infinite<Number>, 1};
      if (model_.active[position]) reading.lower = reading.upper = 0;
      gradient += updater_.update(multipliers_[row], memory_[position], reading) *
                  model_.jacobian.row(row).transpose();
    }
    optimizer_.step(x_, gradient);
  }

  std::vector<Number*> numbers() {
    NumberFinder<Number> finder;
    finder(x_, optimizer_, multipliers_, memory_);
    return finder.found;
  }

 private:
  const Linearization<Number>& model_;
  RunningOf<Optimizer, Number> optimizer_;
  Adaptor<Updater> updater_;
  Vector<Number> x_;
  Vector<Number> multipliers_;
  std::vector<MemoryOf<Updater, Number>> memory_;
};

/// The Jacobian of one iteration. The state is every number that rests at 0 and that some step
/// changes; the others are settings. As the fixed point is 0, a tiny nudge loses nothing to
/// rounding.
template <Real Number, class Optimizer, class Updater>
Matrix<Number> iteration_matrix(const Linearization<Number>& model, const Optimizer& optimizer,
                                const Updater& updater) {
  constexpr Number nudge = 0x1p-100;
  LinearRun<Number, Optimizer, Updater> rest(model, optimizer, updater);
  std::vector<std::size_t> state;
  const std::vector<Number*> resting = rest.numbers();
  for (std::size_t k = 0; k < resting.size(); ++k) {
    if (*resting[k] == 0) state.push_back(k);
  }
  const auto size = static_cast<Index>(state.size());
  Matrix<Number> matrix(size, size);
  Index column = 0;
  for (const std::size_t nudged : state) {
    auto run = rest;
    *run.numbers()[nudged] = nudge;
    run.step();
    const std::vector<Number*> after = run.numbers();
    Index row = 0;
    for (const std::size_t k : state) matrix(row++, column) = *after[k] / nudge;
    ++column;
  }
  std::vector<Index> moving;
  for (Index row = 0; row < size; ++row) {
    // A variable that never moves does count, with the eigenvalue 1.
    const bool variable = row < model.hessian.rows();
    if (variable || matrix(row, row) != 1 || (matrix.row(row).array() != 0).count() > 1) {
      moving.push_back(row);
    }
  }
  return matrix(moving, moving);
}

}  // namespace hestenes::detail
