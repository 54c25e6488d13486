#include <hestenes/methods/admm/admm.hpp>
#include <hestenes/methods/quadratic/quadratic_method.hpp>
#include <optional>

#include "workloads.hpp"

namespace bench {
namespace {

namespace hs = hestenes;

hs::QuadraticProgram<> converted(const Program& program) {
  return {program.quadratic, program.linear, program.matrix, program.lower, program.upper};
}

/// `solve(program)`
class Once : public Session {
 public:
  explicit Once(Program program) : program_(std::move(program)) {}

  Answer cold(double tolerance) override {
    tolerance_ = tolerance;
    return again(program_);
  }

  Answer again(const Program& program) override {
    const auto result = hs::solve(converted(program), {.tolerance = tolerance_});
    return {result.x, result.multipliers};
  }

 private:
  Program program_;
  double tolerance_ = 0;
};

/// A `Solver`, which is set up for solves that never allocate.
class Kept : public Session {
 public:
  explicit Kept(Program program) : program_(std::move(program)) {}

  Answer cold(double tolerance) override {
    solver_.emplace(converted(program_), hs::Options{.tolerance = tolerance});
    const auto& result = solver_->solve(VectorXd::Zero(program_.linear.size()));
    return {result.x, result.multipliers};
  }

  Answer again(const Program& program) override {
    solver_->problem().update_linear(program.linear);
    solver_->problem().update_bounds(program.lower, program.upper);
    const auto& result = solver_->solve(solver_->result());
    return {result.x, result.multipliers};
  }

 private:
  Program program_;
  std::optional<hs::Solver<hs::QuadraticProgram<>, hs::QuadraticMethod>> solver_;
};

class LassoSplit : public Session {
 public:
  explicit LassoSplit(const Lasso& lasso) : lasso_(&lasso) {}

  Answer cold(double tolerance) override {
    const hs::Split problem(hs::LeastSquares(lasso_->design, lasso_->target),
                            hs::L1Norm(lasso_->weight));
    const auto result =
        hs::solve(problem, VectorXd::Zero(lasso_->design.cols()), {.tolerance = tolerance});
    return {lasso_->design * result.z - lasso_->target, -result.z};
  }

  Answer again(const Program& /*program*/) override { throw std::logic_error("only timed cold"); }

 private:
  const Lasso* lasso_;
};

}  // namespace

std::vector<Contender> hestenes_contenders() {
  return {{"Hestenes", "solve", 1e-6,
           [](const Program& program) { return std::make_unique<Once>(program); }},
          {"Hestenes", "Solver", 1e-6,
           [](const Program& program) { return std::make_unique<Kept>(program); }}};
}

Contender hestenes_split(const Lasso& lasso) {
  return {"Hestenes", "Split", 1e-6,
          [&lasso](const Program&) { return std::make_unique<LassoSplit>(lasso); }};
}

}  // namespace bench
