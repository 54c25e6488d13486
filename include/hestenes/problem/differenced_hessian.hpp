#pragma once

#include "hestenes/linalg/colouring.hpp"
#include "hestenes/linalg/pattern_search.hpp"
#include "hestenes/problem/gradient_probe.hpp"

namespace hestenes {

/// A problem with a Jacobian, given a Hessian from differences of its first derivatives inside its
/// box. Variables that share no row of the Hessian move together, so a sparse one takes few calls.
/// `Held` is the problem's type, or a reference to borrow it.
template <Problem Held>
class DifferencedHessian {
  static_assert(HasJacobian<Held>, "DifferencedHessian needs derivatives(x, gradient, jacobian)");
  static_assert(BoxLike<SetOf<Held>>, "DifferencedHessian needs a Box as the set, or no set");

 public:
  using Scalar = ScalarOf<Held>;
  using Point = PointOf<Held>;
  using Rows = RowsOf<Held>;
  static constexpr int fixed_variables = hestenes::fixed_variables<Held>;
  static constexpr int fixed_rows = hestenes::fixed_rows<Held>;
  /// Up to this size the Hessian is taken as dense, and needs no `discover`.
  static constexpr Index largest_dense = 16;

  /// Evaluates nothing.
  explicit DifferencedHessian(Held&& problem)
      : probe_(std::forward<Held>(problem)), difference_(probe_.base.x), allowance_(difference_) {
    const auto size = static_cast<int>(variables());
    if (size > largest_dense) return;
    adopt(detail::collect_lists(size,
                                [&](auto add) {
                                  for (int k = 0; k < size * size; ++k) {
                                    if (k / size != k % size) add(k / size, k % size);
                                  }
                                }),
          detail::identity_order(size));
  }

  /// Looks for the Hessian's pattern at a seeded point close to `near`, and allocates. It gives up
  /// early if one Hessian would take more than `most_calls`. Returns `hessian_is_cheap()`.
  bool discover(const ConstView<Scalar>& near, Budget& budget, int most_calls = 200) {
    require_size("start", near.size(), variables());
    require_finite("start", near);
    require_dimension("the set", set(), variables());
    if (variables() <= largest_dense) return true;
    cheap_ = has_base_ = false;
    // A wide move shows weak terms, but may leave a function's domain.
    for (const double reach : {1e-1, 1e-3, 1e-5}) {
      const detail::Ints nodes = scatter(near, reach);
      bool finite = probe_.differentiate(probe_.base, budget);
      const auto probe = [&](std::span<const int> columns, std::vector<double>& hit) {
        finite = finite && probe_.move(columns, budget);
        if (!finite) return false;
        std::fill(hit.begin(), hit.end(), 0);
        probe_.for_each_change([&](Index i, Index j, Scalar before, Scalar after) {
          if (std::abs(after - before) <= 8 * epsilon<Scalar> * std::abs(before)) return;
          hit[j] += (1 + detail::scrambled(i + 1)) * (after - before) /
                    (std::abs(after) + std::abs(before));
        });
        return true;
      };
      const auto graph =
          detail::PatternSearch(static_cast<int>(variables()), most_calls, probe).run(nodes);
      if (!finite) continue;
      if (graph) adopt(*graph, nodes);
      return cheap_ = graph && calls_per_hessian() <= most_calls;
    }
    return false;
  }

  bool discover(const ConstView<Scalar>& near) {
    Budget unlimited;
    return discover(near, unlimited);
  }

  [[nodiscard]] bool hessian_is_cheap() const { return cheap_; }
  /// At most this many gradients for one Hessian, and one more to test if the last still holds.
  [[nodiscard]] int calls_per_hessian() const { return pattern_.groups.size(); }

  [[nodiscard]] const SparseMatrix<Scalar>& hessian_pattern() const {
    require(hessian_.rows() > 0,
            "DifferencedHessian has no pattern: discover() must succeed first");
    return hessian_;
  }

  /// Each evaluation is paid from the budget. If that runs out, the entries are NaN.
  void hessian(const Point& x, Scalar weight, const Rows& multipliers, SparseMatrix<Scalar>& out,
               Budget& budget) {
    require_size("the Hessian's storage", out.nonZeros(), hessian_pattern().nonZeros());
    if (!has_base_ || probe_.base.x != x) {
      probe_.base.x = x;
      has_base_ = probe_.differentiate(probe_.base, budget);
    }
    const bool finite = has_base_ && update(weight, multipliers, budget);
    stored_values(out) = stored_values(hessian_);
    if (!finite) stored_values(out).setConstant(std::numeric_limits<Scalar>::quiet_NaN());
  }

  void hessian(const Point& x, Scalar weight, const Rows& multipliers, SparseMatrix<Scalar>& out) {
    Budget unlimited;
    hessian(x, weight, multipliers, out, unlimited);
  }

  void derivatives(const Point& x, Point& gradient, JacobianOf<Held>& jacobian) {
    auto& base = probe_.base;
    base.x = x;
    has_base_ = false;
    has_base_ = probe_.evaluator.derivatives(x, gradient, jacobian);
    base.gradient = gradient;
    if constexpr (Sparse<JacobianOf<Held>>) {
      stored_values(base.jacobian) = stored_values(jacobian);
    } else {
      base.jacobian = jacobian;
    }
  }

  /// Every solve begins with this call, and the problem's data may have changed.
  void row_bounds(Rows& lower, Rows& upper) {
    has_base_ = has_hessian_ = false;
    problem().row_bounds(lower, upper);
  }

  Scalar evaluate(const Point& x, Rows& constraints) { return problem().evaluate(x, constraints); }
  decltype(auto) jacobian_pattern()
    requires HasSparseJacobian<Held>
  {
    return problem().jacobian_pattern();
  }
  [[nodiscard]] Index variables() const { return problem().variables(); }
  [[nodiscard]] Index rows() const { return problem().rows(); }
  [[nodiscard]] decltype(auto) set() const { return set_of(problem()); }
  [[nodiscard]] Structure structure() const { return structure_of(problem()); }
  [[nodiscard]] std::string_view row_name(Index row) const {
    return probe_.evaluator.row_name(row);
  }
  [[nodiscard]] Held& problem() const { return probe_.evaluator.problem(); }

 private:
  /// Sets the base and the targets, and returns the variables that can move.
  detail::Ints scatter(const ConstView<Scalar>& near, double reach) {
    detail::Ints nodes;
    for (int j = 0; j < near.size(); ++j) {
      const Scalar from = std::clamp(near[j], probe_.lower(j), probe_.upper(j));
      const auto step = [&](int key) {
        return static_cast<Scalar>(reach * (0.2 + detail::scrambled(2 * j + key))) *
               std::min(std::max(Scalar(1), std::abs(from)), probe_.upper(j) - probe_.lower(j));
      };
      probe_.base.x[j] = probe_.step_inside(j, from, step(0));
      probe_.targets[j] = probe_.step_inside(j, probe_.base.x[j], step(1));
      if (probe_.targets[j] != probe_.base.x[j]) nodes.push_back(j);
    }
    return nodes;
  }

  void adopt(const detail::Lists& graph, const detail::Ints& nodes) {
    pattern_ = detail::ColouredPattern(graph, nodes);
    const detail::Lists& columns = pattern_.lower;
    hessian_.resize(graph.size(), graph.size());
    hessian_.resizeNonZeros(static_cast<Index>(columns.items.size()));
    std::copy(columns.starts.begin(), columns.starts.end(), hessian_.outerIndexPtr());
    std::copy(columns.items.begin(), columns.items.end(), hessian_.innerIndexPtr());
    stored_values(hessian_).setZero();
    cheap_ = true;
    has_hessian_ = false;
  }

  /// Near a bound, where curvature often grows without limit, the step shrinks with the distance.
  void choose_steps(std::span<const int> variables, Scalar sign) {
    const Structure promise = structure();
    const bool exact = promise.linear_rows && promise.quadratic_objective;
    const Scalar relative = 4 * std::sqrt(epsilon<Scalar>);
    for (const int j : variables) {
      const Scalar x = probe_.base.x[j];
      const Scalar room = std::min(x - probe_.lower(j), probe_.upper(j) - x);
      Scalar step = std::max(Scalar(1), std::abs(x));
      if (!exact) {
        step *= relative;
        if (room > 0)
          step = std::clamp(
              room / 100, std::max(step * std::sqrt(relative), 64 * epsilon<Scalar> * std::abs(x)),
              step);
      }
      probe_.targets[j] =
          probe_.step_inside(j, x, sign * step * static_cast<Scalar>(1 + (j * 5 % 16) / 16.0));
    }
  }

  /// The change of the Lagrangian's gradient, and a bound on its rounding error.
  bool difference(std::span<const int> variables, Scalar weight, const Rows& multipliers,
                  Budget& budget) {
    choose_steps(variables, 1);
    if (!probe_.move(variables, budget)) {
      choose_steps(variables, -1);
      if (!probe_.move(variables, budget)) return false;
    }
    difference_.setZero();
    allowance_.setZero();
    probe_.for_each_change([&](Index i, Index j, Scalar before, Scalar after) {
      const Scalar factor = i < 0 ? weight : multipliers[i];
      difference_[j] += factor * (after - before);
      allowance_[j] += 4 * epsilon<Scalar> * std::abs(factor * before);
    });
    return true;
  }

  /// Whether the last Hessian predicts the change when all variables move, as it does for a
  /// quadratic or after a short step.
  bool still_holds(Scalar weight, const Rows& multipliers, Budget& budget) {
    if (!difference(pattern_.groups.items, weight, multipliers, budget)) return false;
    for (Index p = 0; p < hessian_.nonZeros(); ++p) {
      const auto subtract = [&](int row, int variable) {
        const Scalar term =
            hessian_.valuePtr()[p] * (probe_.targets[variable] - probe_.base.x[variable]);
        difference_[row] -= term;
        allowance_[row] += Scalar(1e-6) * std::abs(term);
      };
      const auto [i, j] = pattern_.sources[p];
      subtract(i, j);
      if (i != j) subtract(j, i);
    }
    return std::all_of(pattern_.groups.items.begin(), pattern_.groups.items.end(),
                       [&](int j) { return std::abs(difference_[j]) <= allowance_[j]; });
  }

  bool update(Scalar weight, const Rows& multipliers, Budget& budget) {
    if (pattern_.groups.size() == 0) return true;
    if (!(has_hessian_ && pattern_.groups.size() >= 8 &&
          still_holds(weight, multipliers, budget))) {
      for (int group = 0; group < pattern_.groups.size() && !budget.exhausted(); ++group) {
        // Where both sides lie outside a function's domain, a step without curvature moves away.
        if (!difference(pattern_.groups[group], weight, multipliers, budget)) difference_.setZero();
        for (const int p : pattern_.entries[group]) {
          const auto [row, variable] = pattern_.sources[p];
          const Scalar step = probe_.targets[variable] - probe_.base.x[variable];
          hessian_.valuePtr()[p] = step != 0 ? difference_[row] / step : 0;
        }
      }
    }
    // The problem may keep the forward pass of its last point.
    return has_hessian_ = probe_.evaluate(probe_.base.x, budget);
  }

  mutable detail::GradientProbe<Held> probe_;
  Point difference_;
  Point allowance_;
  SparseMatrix<Scalar> hessian_;
  detail::ColouredPattern pattern_;
  bool cheap_ = false;
  bool has_base_ = false;  ///< the probe's base holds the derivatives at its x
  bool has_hessian_ = false;
};

template <class P>
DifferencedHessian(P&&) -> DifferencedHessian<P>;

}  // namespace hestenes
