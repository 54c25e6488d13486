#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "hestenes/core/types.hpp"

namespace hestenes::ampl {

enum class Operation : std::uint8_t {
  input,    ///< a variable, or the constant 1
  sum,      ///< of the terms from `first` up to `second`
  product,  ///< first·second
  gate,     ///< first where second ≠ 0, and 0 elsewhere, even if first is NaN
  // Functions of `first`:
  power,  ///< to the constant `exponent`
  square,
  reciprocal,
  abs,
  sqrt,
  exp,
  log,
  log10,
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  asinh,
  acosh,
  atanh,
  // Piecewise constant functions of `first`:
  floor,
  ceil,
  trunc,
  is_negative,
  is_zero,
};

struct Node {
  Operation operation = Operation::input;
  std::uint8_t degree = 0;  ///< as a polynomial; 3 stands for anything higher or else
  int first = 0;
  int second = 0;
  double exponent = 0;
};

/// coefficient·node
struct Term {
  int node;
  double coefficient;

  friend bool operator==(const Term&, const Term&) = default;
};

/// The functions of a model as one flat graph in which operands come first. Nodes 0 to n − 1 are
/// the variables and node n is the constant 1. An expression that occurs again is stored once.
class Expressions {
 public:
  explicit Expressions(int variables) : one_(variables), table_(256, empty) {
    nodes_.assign(static_cast<std::size_t>(variables), {Operation::input, 1});
    nodes_.emplace_back();
  }

  [[nodiscard]] Term constant(double value) const { return {one_, value}; }

  Term sum(std::span<const Term> parts) {
    const std::size_t begin = terms_.size();
    double offset = 0;
    std::uint8_t degree = 0;
    for (const Term& part : parts) {
      if (part.node == one_) {
        offset += part.coefficient;
      } else {
        terms_.push_back(part);
        degree = std::max(degree, nodes_[part.node].degree);
      }
    }
    if (offset != 0 || terms_.size() == begin) terms_.push_back(constant(offset));
    if (terms_.size() == begin + 1) {
      const Term only = terms_.back();
      terms_.pop_back();
      return only;
    }
    const int node =
        intern({Operation::sum, degree, static_cast<int>(begin), static_cast<int>(terms_.size())});
    if (nodes_[node].first != static_cast<int>(begin)) terms_.resize(begin);
    return {node, 1};
  }

  Term sum(Term a, Term b, double sign = 1) {
    return sum(std::array{a, Term{b.node, sign * b.coefficient}});
  }

  Term product(Term a, Term b) {
    const double coefficient = a.coefficient * b.coefficient;
    const auto [low, high] = std::minmax(a.node, b.node);
    if (low == one_ || high == one_) return {low == one_ ? high : low, coefficient};
    const auto degree =
        static_cast<std::uint8_t>(std::min(3, nodes_[low].degree + nodes_[high].degree));
    return {intern({low == high ? Operation::square : Operation::product, degree, low, high}),
            coefficient};
  }

  Term power(Term base, double exponent) {
    if (exponent == 1) return base;
    if (exponent == 2) return product(base, base);
    return {intern({Operation::power, 3, plain(base), 0, exponent}), 1};
  }

  Term apply(Operation function, Term argument) {
    if (function == Operation::reciprocal && argument.node == one_)
      return constant(1 / argument.coefficient);
    return {intern({function, 3, plain(argument)}), 1};
  }

  Term choose(Term condition, Term then, Term otherwise) {
    const auto gate = [&](Term open, Term value) {
      return Term{intern({Operation::gate, 3, value.node, plain(open)}), value.coefficient};
    };
    const Term taken = gate(condition, then);
    return sum(taken, gate(apply(Operation::is_zero, condition), otherwise));
  }

  [[nodiscard]] int variables() const { return one_; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

  [[nodiscard]] std::span<const Term> terms(const Node& sum) const {
    return {terms_.data() + sum.first, terms_.data() + sum.second};
  }

 private:
  static constexpr int empty = -1;

  /// A node with the term's value.
  int plain(Term term) {
    if (term.coefficient == 1) return term.node;
    const int begin = static_cast<int>(terms_.size());
    terms_.push_back(term);
    const int node = intern({Operation::sum, nodes_[term.node].degree, begin, begin + 1});
    if (nodes_[node].first != begin) terms_.pop_back();
    return node;
  }

  [[nodiscard]] std::size_t hash(const Node& node) const {
    auto state = static_cast<std::uint64_t>(node.operation);
    const auto mix = [&](int whole, double real) {
      state = (std::rotl(state, 23) ^ static_cast<std::uint64_t>(whole) ^
               std::rotr(std::bit_cast<std::uint64_t>(real), 32)) *
              0x9e3779b97f4a7c15;
    };
    if (node.operation == Operation::sum) {
      for (const Term& term : terms(node)) mix(term.node, term.coefficient);
    } else {
      mix(node.first, node.exponent);
      mix(node.second, 0);
    }
    return state >> 32;
  }

  [[nodiscard]] bool same(const Node& a, const Node& b) const {
    if (a.operation != b.operation) return false;
    if (a.operation != Operation::sum)
      return a.first == b.first && a.second == b.second && a.exponent == b.exponent;
    const auto left = terms(a);
    const auto right = terms(b);
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
  }

  /// The place in the open-addressed table that holds the node, or where it belongs.
  int& place(const Node& node) {
    for (std::size_t slot = hash(node);; ++slot) {
      int& entry = table_[slot & (table_.size() - 1)];
      if (entry == empty || same(nodes_[entry], node)) return entry;
    }
  }

  int intern(const Node& node) {
    if (2 * (nodes_.size() - one_) > table_.size()) {
      table_.assign(4 * table_.size(), empty);
      for (int k = one_ + 1; k < std::ssize(nodes_); ++k) place(nodes_[k]) = k;
    }
    int& entry = place(node);
    if (entry == empty) {
      entry = static_cast<int>(nodes_.size());
      nodes_.push_back(node);
    }
    return entry;
  }

  int one_;
  std::vector<Node> nodes_;
  std::vector<Term> terms_;
  std::vector<int> table_;
};

}  // namespace hestenes::ampl
