#pragma once

#include <initializer_list>

#include "nonlinear/small_problem.hpp"

namespace nonlinear {

using Vector = Eigen::VectorXd;
using Jacobian = hs::SparseJacobian<double>;
using Hessian = hs::SparseMatrix<double>;

/// Fills a pattern one row (Jacobian) or column (Hessian) after the other.
template <class Storage>
class PatternWriter {
 public:
  PatternWriter(Index rows, Index columns, Index entries) : matrix_(rows, columns) {
    matrix_.reserve(entries);
  }

  void add(std::initializer_list<Index> inner) {
    matrix_.startVec(outer_);
    for (const Index index : inner) matrix_.insertBackByOuterInner(outer_, index) = 0;
    ++outer_;
  }

  Storage finish() {
    matrix_.finalize();
    Storage result;
    result.swap(matrix_);
    return result;
  }

 private:
  Storage matrix_;
  Index outer_ = 0;
};

}  // namespace nonlinear
