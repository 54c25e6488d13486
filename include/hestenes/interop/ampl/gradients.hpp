#pragma once

#include <numeric>
#include <utility>

#include "hestenes/core/require.hpp"
#include "hestenes/interop/ampl/curve.hpp"

namespace hestenes::ampl {

/// The value and the sparse gradient of every node, by forward sweeps over patterns found once.
/// A function of one node shares that node's entries and keeps only a factor.
class Gradients {
 public:
  /// ∇node = factor·entries[begin, end), in ascending order of variable.
  struct Span {
    int begin = 0;
    int end = 0;
    double factor = 1;
  };

  explicit Gradients(Expressions expressions)
      : graph_(std::move(expressions)),
        curves_(graph_.nodes().size()),
        spans_(curves_.size()),
        variables_(static_cast<std::size_t>(graph_.variables())),
        entries_(variables_.size(), 1.0) {
    std::iota(variables_.begin(), variables_.end(), 0);
    for (int j = 0; j < graph_.variables(); ++j) spans_[j] = {j, j + 1};
    curves_[graph_.variables()].level = 1;
    std::vector<int> places(variables_.size(), -1);
    for (int k = graph_.variables() + 1; k < std::ssize(spans_); ++k) lay_out(k, places);
  }

  void evaluate(const double* x) {
    for (int j = 0; j < graph_.variables(); ++j) curves_[j].level = x[j];
    for (int k = graph_.variables() + 1; k < std::ssize(curves_); ++k) {
      const Node& node = graph_.nodes()[k];
      if (node.operation == Operation::sum) {
        double sum = 0;
        for (const Term& term : graph_.terms(node)) sum += term.coefficient * value(term.node);
        curves_[k].level = sum;
      } else if (node.operation == Operation::product) {
        curves_[k].level = value(node.first) * value(node.second);
      } else if (node.operation == Operation::gate) {
        curves_[k].level = value(node.second) == 0
                               ? 0
                               : value(node.second) / value(node.second) * value(node.first);
      } else {
        curves_[k] = curve_of(node, value(node.first));
      }
    }
  }

  /// At the point last evaluated.
  void differentiate() {
    const int* target = targets_.data();
    for (int k = graph_.variables() + 1; k < std::ssize(spans_); ++k) {
      const Node& node = graph_.nodes()[k];
      if (node.operation > Operation::gate) {
        spans_[k].factor = curves_[k].slope * spans_[node.first].factor;
      } else if (node.degree > 1) {
        combine(k, target);
      }
    }
  }

  /// Calls visit(operand, ∂node/∂operand), with nothing for the operand of a closed gate.
  template <class Visitor>
  void for_each_partial(int index, Visitor visit) const {
    const Node& node = graph_.nodes()[index];
    if (node.operation == Operation::sum) {
      for (const Term& term : graph_.terms(node)) visit(term.node, term.coefficient);
    } else if (node.operation == Operation::product) {
      visit(node.first, value(node.second));
      visit(node.second, value(node.first));
    } else if (node.operation != Operation::gate) {
      visit(node.first, curves_[index].slope);
    } else if (value(node.second) != 0) {
      visit(node.first, 1.0);
    }
  }

  [[nodiscard]] const Expressions& graph() const { return graph_; }
  [[nodiscard]] double value(int node) const { return curves_[node].level; }
  [[nodiscard]] double curvature(int node) const { return curves_[node].curvature; }
  [[nodiscard]] const Span& span(int node) const { return spans_[node]; }
  [[nodiscard]] const std::vector<int>& variables() const { return variables_; }
  [[nodiscard]] const std::vector<double>& entries() const { return entries_; }

 private:
  /// Gives a node the union of its operands' patterns, and notes where each of their entries goes.
  void lay_out(int index, std::vector<int>& places) {
    const Node& node = graph_.nodes()[index];
    if (node.operation > Operation::gate) {
      if (node.operation < Operation::floor) spans_[index] = spans_[node.first];
      return;
    }
    const auto for_each_variable = [&](auto visit) {
      const auto all_of = [&](int operand, double /*partial*/) {
        for (int k = spans_[operand].begin; k < spans_[operand].end; ++k) visit(variables_[k]);
      };
      node.operation == Operation::gate ? all_of(node.first, 1) : for_each_partial(index, all_of);
    };
    const int begin = static_cast<int>(variables_.size());
    for_each_variable([&](int variable) {
      if (std::exchange(places[variable], begin) < begin) variables_.push_back(variable);
    });
    require(variables_.size() < std::size_t{1} << 30, "the model's derivatives are too large");
    std::sort(variables_.begin() + begin, variables_.end());
    spans_[index] = {begin, static_cast<int>(variables_.size())};
    entries_.resize(variables_.size());
    for (int k = begin; k < spans_[index].end; ++k) places[variables_[k]] = k;
    const std::size_t first_target = targets_.size();
    for_each_variable([&](int variable) { targets_.push_back(places[variable]); });
    if (node.degree > 1) return;
    const int* target = targets_.data() + first_target;
    combine(index, target);  // a linear node's gradient never changes
    targets_.resize(first_target);
  }

  void combine(int index, const int*& target) {
    const Span& own = spans_[index];
    for (int k = own.begin; k < own.end; ++k) entries_[k] = 0;
    const Node& node = graph_.nodes()[index];
    if (node.operation == Operation::gate && value(node.second) == 0) target += own.end - own.begin;
    for_each_partial(index, [&](int operand, double partial) {
      const Span& from = spans_[operand];
      const double weight = partial * from.factor;
      for (int k = from.begin; k < from.end; ++k) entries_[*target++] += weight * entries_[k];
    });
  }

  Expressions graph_;
  std::vector<Curve> curves_;
  std::vector<Span> spans_;
  std::vector<int> variables_;  ///< of each entry
  std::vector<double> entries_;
  std::vector<int> targets_;
};

}  // namespace hestenes::ampl
