#pragma once

#include "hestenes/core/sparse.hpp"
#include "hestenes/interop/ampl/gradients.hpp"

namespace hestenes::ampl {

/// The Hessian of a weighted sum of nodes, as outer products of the gradients already at hand:
///
///   H = Σ adjoint·g″·∇u∇uᵀ  over functions g(u)   +   Σ adjoint·(∇u∇vᵀ + ∇v∇uᵀ)  over products uv
///
/// Nested functions of one node share one outer product. Columns are summed one at a time, so
/// memory follows the gradients' sizes and not their squares.
class Curvature {
 public:
  Curvature() = default;

  explicit Curvature(const Gradients& gradients)
      : adjoints_(gradients.graph().nodes().size()),
        outer_of_(adjoints_.size(), none),
        starts_(static_cast<std::size_t>(gradients.graph().variables()) + 2),
        column_(starts_.size()) {
    std::vector<std::pair<Gradients::Span, Gradients::Span>> outers;
    std::vector<int> square_at(gradients.entries().size(), none);
    for (int k = gradients.graph().variables() + 1; k < std::ssize(adjoints_); ++k) {
      const Node& node = gradients.graph().nodes()[k];
      const bool product = node.operation == Operation::product;
      if (!product && (node.operation <= Operation::gate || node.operation >= Operation::floor))
        continue;
      const Gradients::Span& left = gradients.span(node.first);
      const Gradients::Span& right = gradients.span(product ? node.second : node.first);
      if (left.begin == left.end || right.begin == right.end) continue;
      int& outer = left.begin == right.begin ? square_at[left.begin] : outer_of_[k];
      if (outer == none) {
        outer = static_cast<int>(outers.size());
        outers.emplace_back(left, right);
      }
      outer_of_[k] = outer;
    }
    weights_.resize(outers.size());

    const std::vector<int>& variables = gradients.variables();
    const auto for_each_piece = [&](auto visit) {
      const auto side = [&](int outer, const Gradients::Span& own, const Gradients::Span& other) {
        int begin = other.begin;
        for (int k = own.begin; k < own.end; ++k) {
          while (begin < other.end && variables[begin] < variables[k]) ++begin;
          if (begin < other.end) visit(variables[k], Piece{outer, k, begin, other.end});
        }
      };
      for (int outer = 0; outer < std::ssize(outers); ++outer) {
        const auto& [left, right] = outers[outer];
        side(outer, left, right);
        if (left.begin != right.begin) side(outer, right, left);
      }
    };
    for_each_piece([&](int column, const Piece&) { ++starts_[column + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    pieces_.resize(starts_.back());
    for_each_piece([&](int column, const Piece& piece) { pieces_[starts_[column + 1]++] = piece; });
  }

  /// Of the lower triangle.
  [[nodiscard]] SparseMatrix<double> pattern(const Gradients& gradients) const {
    const int size = gradients.graph().variables();
    SparseMatrix<double> matrix(size, size);
    std::vector<int> rows;
    std::vector<int> seen_in(static_cast<std::size_t>(size), none);
    for (int j = 0; j < size; ++j) {
      for (const Piece& piece : pieces(j)) {
        for (int k = piece.begin; k < piece.end; ++k) {
          const int row = gradients.variables()[k];
          if (std::exchange(seen_in[row], j) != j) rows.push_back(row);
        }
      }
      require(rows.size() <= most_entries, "the Hessian has over ", most_entries,
              " entries; set hessian_approximation=limited-memory");
      std::sort(rows.begin() + matrix.outerIndexPtr()[j], rows.end());
      matrix.outerIndexPtr()[j + 1] = static_cast<int>(rows.size());
    }
    matrix.resizeNonZeros(std::ssize(rows));
    std::copy(rows.begin(), rows.end(), matrix.innerIndexPtr());
    return matrix;
  }

  /// Adds weight·term to the sum that the next `write` differentiates.
  void seed(Term term, double weight) { adjoints_[term.node] += weight * term.coefficient; }

  void write(const Gradients& gradients, SparseMatrix<double>& hessian) {
    sweep_back(gradients);
    const int* variables = gradients.variables().data();
    const double* entries = gradients.entries().data();
    for (int j = 0; j < hessian.cols(); ++j) {
      for (const Piece& piece : pieces(j)) {
        if (weights_[piece.outer] == 0) continue;
        const double weight = weights_[piece.outer] * entries[piece.own];
        for (int k = piece.begin; k < piece.end; ++k) column_[variables[k]] += weight * entries[k];
      }
      for (SparseMatrix<double>::InnerIterator entry(hessian, j); entry; ++entry) {
        entry.valueRef() = std::exchange(column_[entry.index()], 0);
      }
    }
  }

 private:
  static constexpr int none = -1;
  static constexpr std::size_t most_entries = 200'000'000;

  /// What one outer product adds to one column: its weight · entry `own` · entries [begin, end).
  struct Piece {
    int outer;
    int own;
    int begin;
    int end;
  };

  [[nodiscard]] std::span<const Piece> pieces(int column) const {
    return {pieces_.data() + starts_[column], pieces_.data() + starts_[column + 1]};
  }

  void sweep_back(const Gradients& gradients) {
    std::fill(weights_.begin(), weights_.end(), 0);
    for (int k = static_cast<int>(adjoints_.size()) - 1; k > gradients.graph().variables(); --k) {
      const double adjoint = std::exchange(adjoints_[k], 0);
      const Node& node = gradients.graph().nodes()[k];
      if (adjoint == 0 || node.degree < 2) continue;
      gradients.for_each_partial(
          k, [&](int operand, double partial) { adjoints_[operand] += adjoint * partial; });
      if (outer_of_[k] == none) continue;
      const Gradients::Span& left = gradients.span(node.first);
      if (node.operation == Operation::product) {
        const Gradients::Span& right = gradients.span(node.second);
        weights_[outer_of_[k]] +=
            (left.begin == right.begin ? 2 : 1) * adjoint * left.factor * right.factor;
      } else {
        weights_[outer_of_[k]] += adjoint * gradients.curvature(k) * left.factor * left.factor;
      }
    }
  }

  std::vector<double> adjoints_;
  std::vector<int> outer_of_;  ///< the outer product to which a node adds
  std::vector<double> weights_;
  std::vector<int> starts_;  ///< of each column's pieces
  std::vector<Piece> pieces_;
  std::vector<double> column_;
};

}  // namespace hestenes::ampl
