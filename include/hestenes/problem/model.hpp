#pragma once

#include <array>
#include <tuple>

#include "hestenes/problem/assembly.hpp"
#include "hestenes/problem/concepts.hpp"
#include "hestenes/problem/constraint.hpp"
#include "hestenes/problem/functions/part.hpp"

namespace hestenes::detail {

/// The `Problem` that an objective, constraints and a set make together. Each function is a part
/// (see functions/part.hpp). It is sparse if one part is, and has the derivatives that all parts
/// have.
template <class Point, class Set, class Objective, class... Constraints>
class Model {
  template <class C>
  using PartOf = decltype(C::function);

  static constexpr int summed_rows = (0 + ... + PartOf<Constraints>::fixed_rows);
  static constexpr bool all_rows_fixed = ((PartOf<Constraints>::fixed_rows != dynamic) && ...);
  static constexpr bool has_jacobian = (GivesJacobian<PartOf<Constraints>, Point, Set> && ...);
  static constexpr bool has_hessian =
      GivesHessian<Objective, Point, Set> && (GivesHessian<PartOf<Constraints>, Point, Set> && ...);
  static constexpr bool sparse = SparsePart<Objective> || (SparsePart<PartOf<Constraints>> || ...);

 public:
  using Scalar = typename Point::Scalar;
  static constexpr int fixed_variables = Point::SizeAtCompileTime;
  static constexpr int fixed_rows =
      fixed_variables != dynamic && all_rows_fixed && summed_rows <= 64 ? summed_rows : dynamic;
  using Rows = Vector<Scalar, fixed_rows>;
  using Jacobian = std::conditional_t<sparse, SparseJacobian<Scalar>,
                                      DenseJacobian<Scalar, fixed_rows, fixed_variables>>;
  using Hessian = std::conditional_t<sparse, SparseMatrix<Scalar>,
                                     Matrix<Scalar, fixed_variables, fixed_variables>>;

  Model(Index variables, Set set, Objective objective, std::tuple<Constraints...> constraints)
      : variables_(variables),
        set_(std::move(set)),
        objective_(std::move(objective)),
        constraints_(std::move(constraints)) {}

  [[nodiscard]] Index variables() const { return variables_; }
  [[nodiscard]] Index rows() const { return first_rows().back(); }
  [[nodiscard]] const Set& set() const { return set_; }

  /// To change the set, or the `lower` and `upper` of a constraint, between solves.
  [[nodiscard]] Set& set() { return set_; }

  template <std::size_t Position>
  [[nodiscard]] auto& constraint() {
    return std::get<Position>(constraints_);
  }

  void row_bounds(Rows& lower, Rows& upper) const {
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      each.require_bound_sizes(site.rows);
      for (Index i = 0; i < site.rows; ++i) {
        lower[first + i] = static_cast<Scalar>(bound_entry(each.lower, i));
        upper[first + i] = static_cast<Scalar>(bound_entry(each.upper, i));
      }
    });
  }

  [[nodiscard]] std::string_view row_name([[maybe_unused]] Index row) const {
    std::string_view name;
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      if (row >= first && row < first + site.rows) name = each.name;
    });
    return name;
  }

  [[nodiscard]] Structure structure() const {
    return {(LinearPart<PartOf<Constraints>> && ...), LinearPart<Objective>};
  }

  Scalar evaluate(const Point& x, Rows& values) const {
    Scalar objective = 0;
    objective_.values(site_of(1), x, &objective);
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      each.function.values(site, x, values.data() + first);
    });
    return objective;
  }

  void derivatives(const Point& x, Point& gradient, Jacobian& jacobian) const
    requires has_jacobian
  {
    objective_gradient(x, gradient);
    clear_entries(jacobian);
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      each.function.jacobian(site, x, sink_into(jacobian, first));
    });
  }

  void lagrangian_gradient(const Point& x, const Rows& multipliers, Point& gradient) const {
    objective_gradient(x, gradient);
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      add_product(each.function, site, x, multipliers.data() + first, gradient);
    });
  }

  void hessian(const Point& x, Scalar weight, const Rows& multipliers, Hessian& hessian) const
    requires has_hessian
  {
    clear_entries(hessian);
    objective_.hessian(site_of(1), x, &weight, sink_into(hessian));
    for_each_constraint([&](const auto& each, const auto& site, Index first) {
      each.function.hessian(site, x, multipliers.data() + first, sink_into(hessian));
    });
  }

  [[nodiscard]] Jacobian jacobian_pattern() const
    requires(sparse && has_jacobian)
  {
    return assemble_pattern<Jacobian>("the Jacobian", rows(), variables_, [&](auto visit) {
      for_each_constraint([&](const auto& each, const auto& site, Index first) {
        visit_jacobian_pattern(each.function, site, [&](Index i, Index j) { visit(first + i, j); });
      });
    });
  }

  [[nodiscard]] Hessian hessian_pattern() const
    requires(sparse && has_hessian)
  {
    return assemble_pattern<Hessian>("the Hessian", variables_, variables_, [&](auto visit) {
      for_each_part(
          [&](const auto& part, const auto& site) { visit_hessian_pattern(part, site, visit); });
    });
  }

  /// False where the Hessian is so large and full that first derivatives alone solve faster.
  [[nodiscard]] bool hessian_is_cheap() const
    requires has_hessian
  {
    constexpr Index most_entries_per_line = 200;
    if (variables_ <= most_dense_variables) return true;
    Index entries = 0;
    if constexpr (sparse) {
      for_each_part([&](const auto& part, const auto& site) {
        entries = std::max(entries, hessian_entries(part, site));
      });
    }
    return sparse && entries <= most_entries_per_line * (variables_ + rows());
  }

 protected:
  Index variables_;
  Set set_;
  Objective objective_;
  std::tuple<Constraints...> constraints_;

 private:
  using FirstRows = std::array<Index, sizeof...(Constraints) + 1>;

  [[nodiscard]] Site<Point, Set> site_of(Index rows) const {
    return {set_, recorders_, variables_, rows};
  }

  void objective_gradient(const Point& x, Point& gradient) const {
    const Scalar one = 1;
    gradient.setZero(variables_);
    add_product(objective_, site_of(1), x, &one, gradient);
  }

  /// Sets the problem up at its first use: only then is the set known, in which to count rows.
  [[nodiscard]] const FirstRows& first_rows() const {
    return first_rows_.get([this] {
      require_size("the objective's result", set_up(objective_, dynamic), 1);
      FirstRows first{};
      std::size_t k = 0;
      [[maybe_unused]] const auto append = [&](const auto& each) {
        first[k + 1] = first[k] + set_up(each.function, each.bound_rows());
        ++k;
      };
      std::apply([&](const auto&... each) { (append(each), ...); }, constraints_);
      return first;
    });
  }

  template <class Part>
  Index set_up(const Part& part, Index bound_rows) const {
    const Index count = part.count_rows(site_of(bound_rows));
    prepare(part, site_of(count));
    return count;
  }

  /// Calls visit(constraint, site, first row). Fixed counts stay visible to the compiler.
  template <class Visitor>
  void for_each_constraint([[maybe_unused]] Visitor visit) const {
    Index first = 0;
    std::size_t k = 0;
    [[maybe_unused]] const auto one = [&]<class C>(const C& each) {
      constexpr int fixed = PartOf<C>::fixed_rows;
      const Index count = fixed != dynamic ? fixed : first_rows()[k + 1] - first;
      visit(each, site_of(count), first);
      first += count;
      ++k;
    };
    std::apply([&](const auto&... each) { (one(each), ...); }, constraints_);
  }

  template <class Visitor>
  void for_each_part(Visitor visit) const {
    visit(objective_, site_of(1));
    for_each_constraint(
        [&](const auto& each, const auto& site, Index) { visit(each.function, site); });
  }

  Pool<autodiff::Recorder<Point>> recorders_;
  Lazy<FirstRows> first_rows_;
};

}  // namespace hestenes::detail
