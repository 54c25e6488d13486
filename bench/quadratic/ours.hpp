#pragma once

#include <hestenes/methods/admm/admm.hpp>
#include <hestenes/methods/quadratic/quadratic_method.hpp>

#include "workloads.hpp"

namespace bench {

namespace hs = hestenes;

template <class Scalar>
Answer answer_of(const hs::Result<Scalar>& result) {
  return {result.x.template cast<double>(), result.multipliers.template cast<double>()};
}

/// `solve(program)`
template <class Scalar>
class Once : public Session {
 public:
  explicit Once(const Program& program)
      : quadratic_(program.quadratic.cast<Scalar>()),
        matrix_(program.matrix.cast<Scalar>()),
        first_(&program) {}

  Answer cold(double tolerance) override {
    tolerance_ = tolerance;
    return again(*first_);
  }

  Answer again(const Program& program) override {
    return answer_of(hs::solve(converted(program), {.tolerance = tolerance_}));
  }

 protected:
  [[nodiscard]] hs::QuadraticProgram<Scalar> converted(const Program& program) const {
    return {quadratic_, program.linear.cast<Scalar>(), matrix_, program.lower.cast<Scalar>(),
            program.upper.cast<Scalar>()};
  }

  Eigen::SparseMatrix<Scalar> quadratic_;
  Eigen::SparseMatrix<Scalar> matrix_;
  const Program* first_;
  double tolerance_ = 0;
};

/// Solves the lasso in its own form, and answers in the dual's.
template <class Scalar>
class LassoSplit : public Session {
 public:
  explicit LassoSplit(const Lasso& lasso)
      : design_(lasso.design.cast<Scalar>()),
        target_(lasso.target.cast<Scalar>()),
        weight_(lasso.weight) {}

  Answer cold(double tolerance) override {
    const hs::Split problem(hs::LeastSquares(design_, target_), hs::L1Norm(weight_));
    const auto result =
        hs::solve(problem, hs::Vector<Scalar>::Zero(design_.cols()), {.tolerance = tolerance});
    return {(design_ * result.z - target_).eval().template cast<double>(),
            -result.z.template cast<double>()};
  }

  Answer again(const Program& /*program*/) override { throw std::logic_error("only timed cold"); }

 private:
  hs::Matrix<Scalar> design_;
  hs::Vector<Scalar> target_;
  double weight_;
};

template <class Kind>
std::unique_ptr<Session> open(const Program& program) {
  return std::make_unique<Kind>(program);
}

template <class Scalar>
std::unique_ptr<Session> open_split(const Program& program) {
  return std::make_unique<LassoSplit<Scalar>>(*program.lasso);
}

}  // namespace bench
