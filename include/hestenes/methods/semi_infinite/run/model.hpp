#pragma once

#include <memory>
#include <vector>

#include "hestenes/methods/semi_infinite/search/peaks.hpp"
#include "hestenes/problem/evaluator.hpp"

namespace hestenes::semi_infinite {

/// A semi-infinite problem without its type. Its groups are the finite rows, then the families;
/// its rows are the constraints in the user's order.
template <Real Scalar>
class Model {
 public:
  using Point = Vector<Scalar>;

  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Reads the problem anew, checks the start, and copies it with x projected.
  virtual void begin(const Start<Scalar>& start, Point& x) = 0;
  /// The finite part, as `Evaluator` has it. The gradient of row i is column i.
  [[nodiscard]] virtual bool evaluate(const Point& x, Scalar& objective, Point& values) = 0;
  [[nodiscard]] virtual bool derivatives(Point& gradient, Matrix<Scalar>& gradients) = 0;
  virtual void project(Point& x) = 0;
  [[nodiscard]] virtual Budget& budget() = 0;

  [[nodiscard]] Index variables() const { return x_lower.size(); }
  [[nodiscard]] Index finite_rows() const { return groups() - families(); }
  [[nodiscard]] Index families() const { return static_cast<Index>(oracles_.size()); }
  [[nodiscard]] Index groups() const { return row_of.size(); }
  [[nodiscard]] Index rows() const { return lower_.size(); }
  [[nodiscard]] bool minimax() const { return rows() < groups(); }

  [[nodiscard]] Oracle<Scalar>& family(Index k) const {
    return *oracles_[static_cast<std::size_t>(k)];
  }

  [[nodiscard]] const Point& lower() const { return lower_; }
  [[nodiscard]] const Point& upper() const { return upper_; }

  [[nodiscard]] std::pair<Scalar, Scalar> bounds(Index group) const {
    const Index row = row_of[group];
    if (row == none) return {-infinite<Scalar>, infinite<Scalar>};
    return {lower_[row], upper_[row]};
  }

  [[nodiscard]] std::string_view row_name(Index row) const {
    Index group = 0;
    while (row_of[group] != row) ++group;
    return group < finite_rows() ? finite_name(group) : family(group - finite_rows()).name;
  }

  /// The family that failed since `forget_failures`, or `none`.
  [[nodiscard]] Index failed_family() const {
    for (Index k = 0; k < families(); ++k) {
      if (!family(k).failure.empty()) return k;
    }
    return none;
  }

  void forget_failures() {
    for (const auto& oracle : oracles_) oracle->failure = {};
  }

  [[nodiscard]] NonFinite non_finite() const {
    const Index k = failed_family();
    if (k == none) {
      const NonFinite finite = finite_failure();
      return finite.row ? NonFinite{finite.what, row_of[*finite.row]} : finite;
    }
    if (family(k).is_objective) return {family(k).failure, std::nullopt};
    return {family(k).failure, row_of[finite_rows() + k]};
  }

  Vector<Index> row_of;  ///< each group's row, or `none` for a worst-case objective
  bool on_box = true;    ///< the simple set is the box below
  Point x_lower;
  Point x_upper;

 protected:
  std::vector<std::unique_ptr<Oracle<Scalar>>> oracles_;
  Point lower_;
  Point upper_;

 private:
  [[nodiscard]] virtual std::string_view finite_name(Index row) const = 0;
  [[nodiscard]] virtual NonFinite finite_failure() const = 0;
};

}  // namespace hestenes::semi_infinite
