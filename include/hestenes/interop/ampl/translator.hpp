#pragma once

#include <cmath>
#include <optional>

#include "hestenes/core/require.hpp"
#include "hestenes/interop/ampl/codes.hpp"
#include "hestenes/interop/ampl/library.hpp"

namespace hestenes::ampl {

/// Turns the library's expression trees, read with operation codes, into `Expressions`.
class Translator {
 public:
  Translator(const ASL& library, Expressions& graph)
      : trees_(reinterpret_cast<const ASL_fg&>(library).I),
        graph_(graph),
        shared_(library.i.ncom0_),
        defined_(static_cast<std::size_t>(shared_ + library.i.ncom1_)) {
    // A defined variable refers to earlier ones, so this order keeps the recursion shallow.
    for (int k = 0; k < std::ssize(defined_); ++k) variable(trees_.var_e_ + graph.variables() + k);
  }

  Term row(Index index) { return term(trees_.con_de_[index].e); }
  Term objective() { return term(trees_.obj_de_[0].e); }

 private:
  static Code code(const expr* tree) {
    require(tree != nullptr, "the model is incomplete: an expression is missing");
    return static_cast<Code>(reinterpret_cast<std::size_t>(tree->op));
  }

  static double number(const expr* tree) { return reinterpret_cast<const expr_n*>(tree)->v; }

  Term term(const expr* tree) {
    const std::size_t begin = pending_.size();
    collect(tree, 1);
    return close(begin);
  }

  Term close(std::size_t begin) {
    const Term sum = pending_.size() == begin + 1 ? pending_.back()
                                                  : graph_.sum(std::span(pending_).subspan(begin));
    pending_.resize(begin);
    return sum;
  }

  /// Adds weight·tree to the pending sum, flattening whatever is linear.
  void collect(const expr* tree, double weight) {
    const Code kind = code(tree);
    if (kind == Code::plus || kind == Code::minus) {
      collect(tree->L.e, weight);
      collect(tree->R.e, kind == Code::plus ? weight : -weight);
    } else if (kind == Code::sum) {
      for (expr** part = tree->L.ep; part != tree->R.ep; ++part) collect(*part, weight);
    } else if (kind == Code::negate) {
      collect(tree->L.e, -weight);
    } else if (kind == Code::times && code(tree->L.e) == Code::number) {
      collect(tree->R.e, weight * number(tree->L.e));
    } else {
      const Term part = nonlinear(tree);
      pending_.push_back({part.node, weight * part.coefficient});
    }
  }

  Term variable(const expr_v* slot) {
    const auto index = static_cast<int>(slot - trees_.var_e_);
    const int offset = index - graph_.variables();
    if (offset < 0) return {index, 1};
    if (defined_[offset]) return *defined_[offset];
    require(++depth_ <= std::ssize(defined_),
            "the model is corrupt: a variable is defined by itself");
    const auto define = [&](const auto& definition) {
      const std::size_t begin = pending_.size();
      for (const linpart& part :
           std::span(definition.L, static_cast<std::size_t>(definition.nlin))) {
        const auto* address = reinterpret_cast<const char*>(part.v.rp) - offsetof(expr_v, v);
        const Term used = variable(reinterpret_cast<const expr_v*>(address));
        pending_.push_back({used.node, part.fac * used.coefficient});
      }
      collect(definition.e, 1);
      return close(begin);
    };
    defined_[offset] =
        offset < shared_ ? define(trees_.cexps_[offset]) : define(trees_.cexps1_[offset - shared_]);
    --depth_;
    return *defined_[offset];
  }

  Term nonlinear(const expr* tree) {
    for (const auto& [kind, function] : unary_codes) {
      if (kind == code(tree)) return graph_.apply(function, term(tree->L.e));
    }
    switch (code(tree)) {
      case Code::number:
        return graph_.constant(number(tree));
      case Code::variable:
        return variable(reinterpret_cast<const expr_v*>(tree));
      case Code::square:
        return graph_.power(term(tree->L.e), 2);
      case Code::minimum:
      case Code::maximum:
        return extreme(tree);
      case Code::piecewise_linear:
        return piecewise_linear(*tree->L.p, term(tree->R.e));
      case Code::choice: {
        const auto* choice = reinterpret_cast<const expr_if*>(tree);
        const Term condition = term(choice->e);
        const Term then = term(choice->T);
        return graph_.choose(condition, then, term(choice->F));
      }
      default:
        return binary(tree);
    }
  }

  Term binary(const expr* tree) {
    const Code kind = code(tree);
    const auto number = static_cast<std::size_t>(kind);
    const auto refuse = [&] {
      reject("the model uses the operation o", number, ", which is not supported");
    };
    if (optypeb[number] != 2 && kind != Code::power_of_number && kind != Code::number_to_power)
      refuse();
    const Term a = term(tree->L.e);
    const Term b = term(tree->R.e);
    const auto is_false = [&](Term truth) { return graph_.apply(Operation::is_zero, truth); };
    switch (kind) {
      case Code::times:
        return graph_.product(a, b);
      case Code::divide:
        return ratio(a, b);
      case Code::quotient:
        return graph_.apply(Operation::trunc, ratio(a, b));
      case Code::remainder:
        return graph_.sum(a, graph_.product(b, graph_.apply(Operation::trunc, ratio(a, b))), -1);
      case Code::less:
        return excess(a, b);
      case Code::power:
      case Code::power_of_number:
      case Code::number_to_power:
        return power(a, b);
      case Code::atan2:
        return angle(a, b);
      case Code::below:
        return below(a, b);
      case Code::above:
        return below(b, a);
      case Code::at_most:
        return is_false(below(b, a));
      case Code::at_least:
        return is_false(below(a, b));
      case Code::equal:
        return is_false(graph_.sum(a, b, -1));
      case Code::unequal:
        return is_false(is_false(graph_.sum(a, b, -1)));
      case Code::both:
        return graph_.choose(a, b, graph_.constant(0));
      case Code::either:
        return graph_.choose(a, graph_.constant(1), b);
      default:
        refuse();
    }
    return a;
  }

  Term ratio(Term a, Term b) { return graph_.product(a, graph_.apply(Operation::reciprocal, b)); }
  Term below(Term a, Term b) { return graph_.apply(Operation::is_negative, graph_.sum(a, b, -1)); }

  /// max(a − b, 0)
  Term excess(Term a, Term b) {
    const Term difference = graph_.sum(a, b, -1);
    return graph_.choose(below(b, a), difference, graph_.constant(0));
  }

  Term power(Term base, Term exponent) {
    const int one = graph_.variables();
    if (exponent.node == one) return graph_.power(base, exponent.coefficient);
    const Term rate = base.node == one ? graph_.constant(std::log(base.coefficient))
                                       : graph_.apply(Operation::log, base);
    return graph_.apply(Operation::exp, graph_.product(exponent, rate));
  }

  /// atan2(y, x) by the half angle, in the form that does not cancel.
  Term angle(Term y, Term x) {
    const Term square = graph_.product(x, x);
    const Term radius = graph_.apply(Operation::sqrt, graph_.sum(square, graph_.product(y, y)));
    const Term left = ratio(graph_.sum(radius, x, -1), y);
    const Term right = ratio(y, graph_.sum(radius, x));
    return {graph_.apply(Operation::atan, graph_.choose(below(x, graph_.constant(0)), left, right))
                .node,
            2};
  }

  Term extreme(const expr* tree) {
    const de* part = reinterpret_cast<const expr_va*>(tree)->L.d;
    Term best = term(part->e);
    while ((++part)->e != nullptr) {
      const Term next = term(part->e);
      best = graph_.choose(code(tree) == Code::minimum ? below(next, best) : below(best, next),
                           next, best);
    }
    return best;
  }

  /// Slopes and breakpoints alternate, and the function is 0 at 0.
  Term piecewise_linear(const plterm& pieces, Term x) {
    const double* numbers = pieces.bs;
    std::vector<Term> parts{{x.node, numbers[0] * x.coefficient}};
    for (int k = 1; k < 2 * pieces.n - 1; k += 2) {
      const double bend = numbers[k + 1] - numbers[k - 1];
      parts.push_back(
          graph_.product(graph_.constant(bend), excess(x, graph_.constant(numbers[k]))));
      parts.push_back(graph_.constant(bend * std::min(numbers[k], 0.0)));
    }
    return graph_.sum(parts);
  }

  const Edag1info& trees_;
  Expressions& graph_;
  int shared_;  ///< how many defined variables serve several functions; they come first
  std::vector<std::optional<Term>> defined_;
  std::vector<Term> pending_;
  int depth_ = 0;
};

}  // namespace hestenes::ampl
