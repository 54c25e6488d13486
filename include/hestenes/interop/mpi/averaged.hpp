#pragma once

#include "hestenes/interop/mpi/channel.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::mpi::detail {

/// The weighted mean over all ranks of a problem's objective and rows. NaN on one rank is NaN
/// on all of them.
///
/// With a Jacobian, one collective carries f, c, ∇f and J. A problem that gives only ∇f + Jᵀy needs
/// a second one, because y depends on the mean of c.
template <Problem Held>
class Averaged {
 public:
  using Scalar = ScalarOf<Held>;
  using Point = PointOf<Held>;
  using Rows = RowsOf<Held>;
  using Jacobian = JacobianOf<Held>;
  static constexpr int fixed_variables = hestenes::fixed_variables<Held>;
  static constexpr int fixed_rows = hestenes::fixed_rows<Held>;

  Averaged(Held&& problem, Channel& channel, double weight)
      : local_(std::forward<Held>(problem)), channel_(&channel), weight_(weight) {
    Index size = std::max(2 + rows(), 1 + variables());
    if constexpr (HasJacobian<Held>) {
      gradient_.setZero(variables());
      jacobian_ = local_.make_jacobian();
      size = 2 + rows() + variables() + entries(jacobian_).size();
    }
    message_.setZero(size);
  }

  [[nodiscard]] Index variables() const { return local_.variables(); }
  [[nodiscard]] Index rows() const { return local_.rows(); }
  [[nodiscard]] decltype(auto) set() { return local_.set(); }
  [[nodiscard]] std::string_view row_name(Index row) const { return local_.row_name(row); }
  void row_bounds(Rows& lower, Rows& upper) { local().row_bounds(lower, upper); }
  [[nodiscard]] const Jacobian& jacobian_pattern() const
    requires HasSparseJacobian<Held>
  {
    return jacobian_;
  }

  Scalar evaluate(const Point& x, Rows& constraints) {
    Scalar objective = 0;
    bool finite = local_.evaluate(x, objective, constraints);
    if constexpr (HasJacobian<Held>) {
      finite = finite && local_.derivatives(x, gradient_, jacobian_);
      message_.segment(2 + rows(), variables()) = gradient_.template cast<double>();
      message_.tail(entries(jacobian_).size()) = entries(jacobian_).template cast<double>();
    }
    message_[1] = objective;
    message_.segment(2, rows()) = constraints.template cast<double>();
    average(finite, 0);
    constraints = message_.segment(2, rows()).template cast<Scalar>();
    return static_cast<Scalar>(message_[1]);
  }

  void derivatives(const Point& /*x*/, Point& gradient, Jacobian& jacobian)
    requires HasJacobian<Held>
  {
    gradient = message_.segment(2 + rows(), variables()).template cast<Scalar>();
    entries(jacobian) = message_.tail(entries(jacobian).size()).template cast<Scalar>();
  }

  void lagrangian_gradient(const Point& x, const Rows& multipliers, Point& gradient)
    requires(!HasJacobian<Held>)
  {
    local_.lagrangian_gradient(x, multipliers, gradient);
    message_.segment(1, variables()) = gradient.template cast<double>();
    average(all_finite(gradient) || local_.fail("the Lagrangian's gradient"), 1);
    gradient = message_.segment(1, variables()).template cast<Scalar>();
  }

  /// This rank's own problem.
  [[nodiscard]] Held& local() { return local_.problem(); }
  [[nodiscard]] Index message_size() const { return message_.size(); }

  /// What was not finite on this rank, unless a later mean was.
  [[nodiscard]] const NonFinite& fault() const { return fault_; }

  /// The same for problems of one shape.
  [[nodiscard]] double signature() const {
    auto hash = static_cast<unsigned>(variables());
    if constexpr (HasSparseJacobian<Held>) {
      for (Index i = 0; i < rows(); ++i) {
        for_each_in_row(jacobian_, i, [&](Index j, Scalar /*entry*/) {
          hash = 1'000'003U * hash + static_cast<unsigned>(i * variables() + j);
        });
      }
    }
    return hash;
  }

 private:
  static auto entries(Jacobian& jacobian) {
    if constexpr (Sparse<Jacobian>) {
      return stored_values(jacobian);
    } else {
      return Eigen::Map<Vector<Scalar>>(jacobian.data(), jacobian.size());
    }
  }

  /// Entry 0 carries the weight. If one rank's entries are not finite, the mean is NaN everywhere.
  void average(bool finite, int kind) {
    message_[0] = 1;
    message_ *= weight_;
    if (!finite) message_.setConstant(std::numeric_limits<double>::quiet_NaN());
    channel_->sum(message_, kind);
    message_ /= double{message_[0]};
    if (finite && all_finite(message_)) fault_ = {};
    if (!finite) fault_ = local_.non_finite();
  }

  Evaluator<Held> local_;
  Channel* channel_;
  double weight_;
  Point gradient_;
  Jacobian jacobian_;
  Vector<double> message_;
  NonFinite fault_;
};

}  // namespace hestenes::mpi::detail
