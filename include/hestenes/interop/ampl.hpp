#pragma once

// Needs the AMPL Solver Library, whose headers define many short macros: include this one last.

#include "hestenes/interop/ampl/curvature.hpp"
#include "hestenes/problem/concepts.hpp"
#include "hestenes/sets/box.hpp"

#include "hestenes/interop/ampl/file.hpp"
#include "hestenes/interop/ampl/translator.hpp"

namespace hestenes {

/// A model in an AMPL .nl file, as a minimisation with sparse first and second derivatives. The
/// library reads the file; the expressions are then evaluated from a flat graph, which is several
/// times faster than the library's own trees.
class AmplModel {
 public:
  using Scalar = double;

  /// `stub` is the file's path, with or without ".nl".
  explicit AmplModel(const std::string& stub, ampl::Library library = ampl::make_library())
      : file_(stub, std::move(library)),
        box_(file_.variable_bounds().row(0).transpose(),
             file_.variable_bounds().row(1).transpose()),
        linear_rows_(file_.linear_rows()),
        linear_objective_(file_.sense() * file_.linear_objective()),
        gradients_(translate()) {
    locate_row_entries();
  }

  [[nodiscard]] const ampl::File& file() const { return file_; }
  [[nodiscard]] Index variables() const { return file_.variables(); }
  [[nodiscard]] Index rows() const { return file_.rows(); }
  [[nodiscard]] const Box<Eigen::VectorXd>& set() const { return box_; }
  [[nodiscard]] std::string_view row_name(Index row) const { return file_.row_name(row); }
  [[nodiscard]] const SparseJacobian<double>& jacobian_pattern() const { return linear_rows_; }

  void row_bounds(Eigen::VectorXd& lower, Eigen::VectorXd& upper) const {
    lower = file_.row_bounds().row(0);
    upper = file_.row_bounds().row(1);
  }

  [[nodiscard]] Structure structure() const {
    const auto degree = [&](ampl::Term term) {
      return gradients_.graph().nodes()[term.node].degree;
    };
    return {std::all_of(bodies_.begin(), bodies_.end(),
                        [&](const Body& body) { return degree(body.term) < 2; }),
            degree(objective_) <= 2};
  }

  double evaluate(const Eigen::VectorXd& x, Eigen::VectorXd& constraints) {
    gradients_.evaluate(x.data());
    differentiated_ = false;
    constraints.noalias() = linear_rows_ * x;
    for (const Body& body : bodies_) constraints[body.row] += value(body.term);
    return linear_objective_.dot(x) + value(objective_);
  }

  void derivatives(const Eigen::VectorXd& /*x*/, Eigen::VectorXd& gradient,
                   SparseJacobian<double>& jacobian) {
    differentiate();
    gradient = linear_objective_;
    for_each_entry(objective_, [&](int variable, double entry) { gradient[variable] += entry; });
    stored_values(jacobian) = stored_values(linear_rows_);
    const int* slot = slots_.data();
    for (const Body& body : bodies_) {
      for_each_entry(body.term, [&](int /*variable*/, double entry) {
        jacobian.valuePtr()[*slot++] += entry;
      });
    }
  }

  SparseMatrix<double> hessian_pattern() {
    curvature_ = ampl::Curvature(gradients_);
    return curvature_.pattern(gradients_);
  }

  void hessian(const Eigen::VectorXd& /*x*/, double weight, const Eigen::VectorXd& multipliers,
               SparseMatrix<double>& hessian) {
    differentiate();
    curvature_.seed(objective_, weight);
    for (const Body& body : bodies_) curvature_.seed(body.term, multipliers[body.row]);
    curvature_.write(gradients_, hessian);
  }

 private:
  /// What a row adds to its linear part.
  struct Body {
    int row;
    ampl::Term term;
  };

  ampl::Expressions translate() {
    ampl::Expressions graph(file_.variables());
    ampl::Translator translator(file_.library(), graph);
    for (int i = 0; i < file_.rows(); ++i) {
      const ampl::Term term = translator.row(i);
      if (term != graph.constant(0)) bodies_.push_back({i, term});
    }
    objective_ = file_.has_objective() ? translator.objective() : graph.constant(0);
    objective_.coefficient *= file_.sense();
    return graph;
  }

  void locate_row_entries() {
    const int* columns = linear_rows_.innerIndexPtr();
    for (const Body& body : bodies_) {
      int slot = linear_rows_.outerIndexPtr()[body.row];
      const int end = linear_rows_.outerIndexPtr()[body.row + 1];
      for_each_entry(body.term, [&](int variable, double /*entry*/) {
        while (slot < end && columns[slot] < variable) ++slot;
        require(slot < end && columns[slot] == variable, "the model is corrupt: row ", body.row,
                " does not list its variable ", variable);
        slots_.push_back(slot);
      });
    }
  }

  void differentiate() {
    if (!std::exchange(differentiated_, true)) gradients_.differentiate();
  }

  [[nodiscard]] double value(ampl::Term term) const {
    return term.coefficient * gradients_.value(term.node);
  }

  template <class Visitor>
  void for_each_entry(ampl::Term term, Visitor visit) const {
    const ampl::Gradients::Span& span = gradients_.span(term.node);
    const double weight = term.coefficient * span.factor;
    for (int k = span.begin; k < span.end; ++k)
      visit(gradients_.variables()[k], weight * gradients_.entries()[k]);
  }

  ampl::File file_;
  Box<Eigen::VectorXd> box_;
  SparseJacobian<double> linear_rows_;
  Eigen::VectorXd linear_objective_;
  std::vector<Body> bodies_;
  ampl::Term objective_{};
  ampl::Gradients gradients_;
  ampl::Curvature curvature_;
  std::vector<int> slots_;  ///< where each entry of each body's gradient stands in the Jacobian
  bool differentiated_ = false;
};

}  // namespace hestenes
