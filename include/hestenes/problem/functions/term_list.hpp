#pragma once

#include <array>
#include <vector>

#include "hestenes/problem/assembly.hpp"
#include "hestenes/problem/autodiff/jet.hpp"
#include "hestenes/problem/functions/term_shape.hpp"

namespace hestenes::detail {

/// Many copies of one small function, each on its own `Width` variables.
template <class Function, int Width>
struct TermList {
  Function function;
  std::vector<std::array<int, Width>> variables;

  /// Term k as a function of its variables alone.
  [[nodiscard]] auto term(Index k) const {
    return [this, k](const auto& local) {
      if constexpr (std::is_invocable_v<const Function&, decltype(local), Index>) {
        return function(local, k);
      } else {
        return (void)k, function(local);
      }
    };
  }
};

/// The part for a list of terms: their sum if `Summed`, and else the rows of each in turn.
template <class Function, int Width, bool Summed, class Point>
class Terms {
  using Scalar = typename Point::Scalar;
  using List = TermList<Function, Width>;
  using Local = Vector<Scalar, Width>;
  using Term = decltype(std::declval<List>().term(0));

  static_assert(!takes_plain_only<Function>, "a term must be generic: [](const auto& v) {...}");
  static constexpr int height = rows_of<Term, Local>();
  static_assert(height != dynamic, "a term must return a fixed number of rows");
  static_assert(height == 1 || !Summed, "a term of a sum must return one number");

 public:
  static constexpr int fixed_rows = Summed ? 1 : dynamic;
  static constexpr bool sparse = true;

  Terms(List list, Index variables) : list_(std::move(list)) {
    for (Index k = 0; k < count(); ++k) {
      for (const int j : list_.variables[k]) {
        require(j < variables, "term ", k, " names variable ", j, ", but there are ", variables);
      }
    }
  }

  template <class Site>
  [[nodiscard]] Index count_rows([[maybe_unused]] const Site& site) const {
    if constexpr (ReturnsExpression<Term, Local>) {
      if (count() > 0) require_live_result(list_.term(0), gather(site.probe(), 0));
    }
    return Summed ? 1 : count() * height;
  }

  template <class Site>
  void prepare([[maybe_unused]] const Site& site) const {
    if constexpr (!Summed) (void)places(site);
  }

  template <class Site>
  [[gnu::flatten]] void values(const Site&, const Point& x, Scalar* out) const {
    Scalar total = 0;
    for (Index k = 0; k < count(); ++k) {
      std::array<Scalar, height> rows;
      write_values(list_.term(k), gather(x, k), rows.data(), height);
      if constexpr (Summed) {
        total += rows[0];
      } else {
        autodiff::unrolled<height>([&](int i) { out[k * height + i] = rows[i]; });
      }
    }
    if constexpr (Summed) *out = total;
  }

  template <class Site, class Sink>
  void jacobian(const Site& site, const Point& x, Sink sink) const {
    if constexpr (!Summed && requires { sink.row(0); }) {
      const auto* row_places = places(site).data();
      for_each_slope(x, [&](Index, Index row, int j, Scalar slope) {
        const int place = row_places[row][j];
        if (place >= 0) {
          sink.row(row)[place] += slope;
        } else {
          require_no_new_entry(slope);
        }
      });
    } else {
      for_each_slope(x, [&](Index k, Index row, int j, Scalar slope) {
        sink(row, list_.variables[k][j], slope);
      });
    }
  }

  template <class Site, class Sink>
  [[gnu::flatten]] void hessian(const Site&, const Point& x, const Scalar* weights,
                                Sink sink) const {
    differentiate<2>(x, [&](Index k, Index row, const auto& jet) {
      const Scalar weight = weights[row];
      if (weight == 0) return;
      jet.for_each_curvature([&](int i, int j, Scalar curvature) {
        const int a = list_.variables[k][i], b = list_.variables[k][j];
        if (i != j && a == b) curvature *= 2;
        if (curvature != 0) sink(std::max(a, b), std::min(a, b), weight * curvature);
      });
    });
  }

  template <class Site, class Visitor>
  void jacobian_pattern(const Site& site, Visitor visit) const {
    const Shape& used = shape(site);
    for (Index k = 0; k < count(); ++k) {
      visit_rectangle(height, Width, [&](Index i, Index j) {
        if (used.in_row(i, j)) visit(row_of(k, i), list_.variables[k][j]);
      });
    }
  }

  template <class Site, class Visitor>
  void hessian_pattern(const Site& site, Visitor visit) const {
    const Shape& used = shape(site);
    for (const auto& named : list_.variables) {
      for (const auto& [i, j] : used.curved_pairs()) {
        visit(std::max(named[i], named[j]), std::min(named[i], named[j]));
      }
    }
  }

  template <class Site>
  [[nodiscard]] Index hessian_entries(const Site& site) const {
    return count() * std::ssize(shape(site).curved_pairs());
  }

 private:
  using Shape = TermShape<Width, height>;

  [[nodiscard]] Index count() const { return std::ssize(list_.variables); }
  static Index row_of(Index k, Index i) { return Summed ? 0 : k * height + i; }

  [[nodiscard]] Local gather(const Point& x, Index k) const {
    Local local;
    autodiff::unrolled<Width>([&](int j) { local[j] = x[list_.variables[k][j]]; });
    return local;
  }

  template <int Order, class Visitor>
  void differentiate(const Point& x, Visitor visit) const {
    for (Index k = 0; k < count(); ++k) {
      std::array<autodiff::Jet<Scalar, Width, Order>, height> rows;
      write_values(list_.term(k), autodiff::jets<Scalar, Width, Order>(gather(x, k)), rows.data(),
                   height);
      autodiff::for_each_index<height>(height, [&](Index i) { visit(k, row_of(k, i), rows[i]); });
    }
  }

  template <class Visitor>
  [[gnu::flatten]] void for_each_slope(const Point& x, Visitor visit) const {
    differentiate<1>(x, [&](Index k, Index row, const auto& jet) {
      jet.for_each_slope([&](int j, Scalar slope) { visit(k, row, j, slope); });
    });
  }

  /// Terms that do not see their number k are all alike, so one of them shows the shape.
  template <class Site>
  const Shape& shape(const Site& site) const {
    return shape_.get([&] {
      constexpr bool alike = !std::is_invocable_v<const Function&, const Local&, Index>;
      const Point x = site.probe();
      autodiff::Recorder<Local> recorder(Width);
      std::array<autodiff::Taped<Scalar>, height> rows;
      Shape used;
      for (Index k = 0; k < count() && !used.full() && (k == 0 || !alike); ++k) {
        write_values(list_.term(k), recorder.start(gather(x, k), true), rows.data(), height);
        used.include(recorder.tape(), rows);
      }
      return used;
    });
  }

  template <class Site>
  const auto& places(const Site& site) const {
    return places_.get([&] { return shape(site).places(list_.variables); });
  }

  List list_;
  Lazy<Shape> shape_;
  Lazy<std::vector<typename Shape::Places>> places_;
};

}  // namespace hestenes::detail
