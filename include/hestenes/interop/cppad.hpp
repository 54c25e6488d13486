#pragma once

#include <cppad/example/cppad_eigen.hpp>

#include "hestenes/core/scramble.hpp"
#include "hestenes/problem/builder.hpp"

// Sparse derivatives from CppAD, for a function that is written for CppAD's numbers. Link
// `cppad_lib`. CppAD allocates as it works, and serves one thread at a time.

namespace hestenes {

namespace detail {

/// One recording of a function, with the patterns that follow from it.
class CppAdRecording {
 public:
  using Values = Vector<double>;
  using Sizes = CppAD::vector<std::size_t>;
  using Shape = CppAD::sparse_rc<Sizes>;

  template <class Function>
  CppAdRecording(const Function& function, const Values& x, Index rows) {
    Vector<CppAD::AD<double>> variables = x.cast<CppAD::AD<double>>(), values(rows);
    CppAD::Independent(variables);
    try {
      write_values(function, variables, values.data(), rows);
    } catch (...) {
      CppAD::AD<double>::abort_recording();
      throw;
    }
    tape_.check_for_nan(false);
    tape_.Dependent(variables, values);
    tape_.optimize("no_conditional_skip");
  }

  /// False if the function takes another branch at x than it did when it was recorded.
  bool move_to(const Values& x) {
    tape_.Forward(0, x);
    return tape_.compare_change_number() == 0;
  }

  Values product(const Values& weights) { return tape_.Reverse(1, weights); }

  template <class Sink>
  void jacobian(const Values& x, Sink sink) {
    CppAD::sparse_rcv<Sizes, Values> entries;
    tape_.subgraph_jac_rev(all(tape_.Domain()), all(tape_.Range()), x, entries);
    visit(entries, sink);
  }

  /// The lower triangle. Every entry of the pattern is visited, whatever the weights.
  template <class Sink>
  void hessian(const Values& x, const Values& weights, Sink sink) {
    if (shape_.nr() == 0) find_hessian_pattern();
    if (lower_.nnz() > 0) tape_.sparse_hes(x, weights, lower_, shape_, "cppad.symmetric", work_);
    visit(lower_, sink);
  }

 private:
  static CppAD::vectorBool all(std::size_t size) {
    CppAD::vectorBool chosen(size);
    for (std::size_t k = 0; k < size; ++k) chosen[k] = true;
    return chosen;
  }

  template <class Sink>
  static void visit(const CppAD::sparse_rcv<Sizes, Values>& entries, Sink& sink) {
    for (std::size_t k = 0; k < entries.nnz(); ++k) {
      sink(Index(entries.row()[k]), Index(entries.col()[k]), entries.val()[Index(k)]);
    }
  }

  void find_hessian_pattern() {
    const std::size_t size = tape_.Domain();
    Shape identity(size, size, size), jacobian, lower(size, size, 0);
    for (std::size_t j = 0; j < size; ++j) identity.set(j, j, j);
    tape_.for_jac_sparsity(identity, false, false, false, jacobian);
    tape_.rev_hes_sparsity(all(tape_.Range()), false, false, shape_);
    tape_.size_forward_set(0);
    for (std::size_t k = 0; k < shape_.nnz(); ++k) {
      if (shape_.row()[k] >= shape_.col()[k]) lower.push_back(shape_.row()[k], shape_.col()[k]);
    }
    lower_ = CppAD::sparse_rcv<Sizes, Values>(lower);
  }

  CppAD::ADFun<double> tape_;
  Shape shape_;
  CppAD::sparse_rcv<Sizes, Values> lower_;
  CppAD::sparse_hes_work work_;
};

/// A recording freezes branches and captured data, so it is made anew when either has changed. Data
/// shows in the function's values at one fixed, irregular point.
template <class Function, class Point>
class CppAdPart : public PlainValues<Function, Point> {
  static_assert(std::same_as<Point, Vector<double>>, "cppad(f) needs minimize(n, ...) in double");
  using Values = Vector<double>;

 public:
  static constexpr bool sparse = true;

  using PlainValues<Function, Point>::PlainValues;

  void jacobian(const auto& site, const Point& x, auto sink) const {
    at(site, x, [&](CppAdRecording& recording) { recording.jacobian(x, sink); });
  }

  void add_product(const auto& site, const Point& x, const double* weights, Point& sum) const {
    at(site, x, [&](CppAdRecording& recording) {
      sum += recording.product(Values::Map(weights, site.rows));
    });
  }

  void hessian(const auto& site, const Point& x, const double* weights, auto sink) const {
    at(site, x, [&](CppAdRecording& recording) {
      recording.hessian(x, Values::Map(weights, site.rows), sink);
    });
  }

  void jacobian_pattern(const auto& site, auto visit) const {
    jacobian(site, site.probe(), [&](Index i, Index j, double) { visit(i, j); });
  }

  void hessian_pattern(const auto& site, auto visit) const {
    const Values weights = Values::Ones(site.rows);
    hessian(site, site.probe(), weights.data(), [&](Index i, Index j, double) { visit(i, j); });
  }

  [[nodiscard]] Index hessian_entries(const auto& site) const {
    Index count = 0;
    hessian_pattern(site, [&](Index, Index) { ++count; });
    return count;
  }

 private:
  struct State {
    std::optional<CppAdRecording> recording;
    Point recorded_at, witness;
    Values seen;
  };

  /// The values at the witness and where the recording was made, in case the first are not finite.
  Values fingerprint(const auto& site, const State& state) const {
    Values both(2 * site.rows);
    this->values(site, state.witness, both.data());
    this->values(site, state.recorded_at, both.data() + site.rows);
    return both.array().isNaN().select(0, both);
  }

  void at(const auto& site, const Point& x, auto use) const {
    if (site.rows == 0) return;
    states_.borrow([&](State& state) {
      if (!state.recording || fingerprint(site, state) != state.seen ||
          !state.recording->move_to(x)) {
        state.recording.reset();
        state.recorded_at = x;
        state.witness = x + Point::NullaryExpr(x.size(), [](Index j) { return scrambled(j) / 8; });
        site.set.project(state.witness);
        state.seen = fingerprint(site, state);
        state.recording.emplace(this->function_, x, site.rows).move_to(x);
      }
      use(*state.recording);
    });
  }

  Pool<State> states_;
};

}  // namespace detail

template <class Function>
struct WithCppAd {
  Function function;

  template <class Point>
  auto bind(Index /*variables*/) && {
    return detail::CppAdPart<Function, Point>(std::move(function));
  }
};

/// An objective or constraint function that is generic over double and CppAD::AD<double>.
template <class Function>
WithCppAd<Function> cppad(Function function) {
  return {std::move(function)};
}

}  // namespace hestenes
