#include <optional>

#include "ours.hpp"

namespace bench {
namespace {

/// A `Solver`, which is set up for solves that never allocate.
class Kept : public Once<double> {
 public:
  using Once::Once;

  Answer cold(double tolerance) override {
    solver_.emplace(converted(*first_), hs::Options{.tolerance = tolerance});
    return answer_of(solver_->solve(VectorXd::Zero(first_->linear.size())));
  }

  Answer again(const Program& program) override {
    solver_->problem().update_linear(program.linear);
    solver_->problem().update_bounds(program.lower, program.upper);
    return answer_of(solver_->solve(solver_->result()));
  }

 private:
  std::optional<hs::Solver<hs::QuadraticProgram<>, hs::QuadraticMethod>> solver_;
};

}  // namespace

std::vector<Contender> double_contenders() {
  return {{ours, "QP, double", 1, open<Once<double>>},
          {ours, "QP Solver, double", 1, open<Kept>},
          {ours, "Split, double", 1, open_split<double>}};
}

}  // namespace bench
