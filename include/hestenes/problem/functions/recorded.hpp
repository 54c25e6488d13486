#pragma once

#include "hestenes/problem/functions/part.hpp"

namespace hestenes::detail {

/// A generic function of many variables, differentiated on a `Tape`. It is recorded anew at every
/// point, so branches are followed. The tape also gives the sparsity pattern, unless the function
/// branches on a variable: then every entry counts.
template <class Function, class Point>
class Recorded : public PlainValues<Function, Point> {
  using Base = PlainValues<Function, Point>;
  using Scalar = typename Point::Scalar;
  using Number = autodiff::Taped<Scalar>;
  using Tape = autodiff::Tape<Scalar>;

 public:
  static constexpr bool sparse = Point::SizeAtCompileTime == dynamic;

  using Base::Base;

  template <class Site>
  void prepare(const Site& site) const {
    site.recorders.borrow([](auto&) {}, site.variables);
    buffer_.prepare(site.rows, 1);
  }

  template <class Site, class Sink>
  void jacobian(const Site& site, const Point& x, Sink sink) const {
    record(site, x, false, [&](Tape& tape, const Number* out) {
      if (site.rows == 1) {
        tape.seed(out->link(), 1);
        return tape.sweep([&](int j, Scalar slope) { sink(0, j, slope); });
      }
      for (Index row = 0; row < site.rows; ++row) {
        for (const auto& [j, value] : tape.gradient(out[row].link())) sink(row, j, value);
      }
    });
  }

  template <class Site>
  void add_product(const Site& site, const Point& x, const Scalar* weights, Point& sum) const {
    if (idle(site, weights)) return;
    record(site, x, false, [&](Tape& tape, const Number* out) {
      for (Index row = 0; row < site.rows; ++row) tape.seed(out[row].link(), weights[row]);
      tape.add_gradient(sum.data());
    });
  }

  template <class Site, class Sink>
  void hessian(const Site& site, const Point& x, const Scalar* weights, Sink sink) const {
    if (idle(site, weights)) return;
    record(site, x, true, [&](Tape& tape, const Number* out) {
      for (Index row = 0; row < site.rows; ++row) tape.seed(out[row].link(), weights[row]);
      tape.add_hessian(sink);
    });
  }

  template <class Site, class Visitor>
  void jacobian_pattern(const Site& site, Visitor visit) const {
    if (site.rows == 1 || site.variables <= always_full) {
      return visit_rectangle(site.rows, site.variables, visit);
    }
    record(site, site.probe(), false, [&](Tape& tape, const Number* out) {
      if (tape.branched()) {
        require(site.rows * site.variables <= most_full_entries, "a function with ", site.rows,
                " rows branches on a variable, which would make its Jacobian full: write it with "
                "each(...), or use abs, min and max");
        return visit_rectangle(site.rows, site.variables, visit);
      }
      for (Index row = 0; row < site.rows; ++row) {
        for (const auto& entry : tape.gradient(out[row].link())) visit(row, entry.variable);
      }
    });
  }

  template <class Site, class Visitor>
  void hessian_pattern(const Site& site, Visitor visit) const {
    if (site.variables <= always_full) return visit_triangle(site.variables, visit);
    record(site, site.probe(), true, [&](Tape& tape, const Number*) {
      const Index all = site.variables * (site.variables + 1) / 2;
      if (entries(tape, site.variables) == all) return visit_triangle(site.variables, visit);
      tape.add_hessian([&](Index i, Index j, Scalar) { visit(i, j); }, true);
    });
  }

  template <class Site>
  [[nodiscard]] Index hessian_entries(const Site& site) const {
    Index count = 0;
    record(site, site.probe(), true,
           [&](Tape& tape, const Number*) { count = entries(tape, site.variables); });
    return count;
  }

 private:
  /// A full pattern holds however the function's data change, and is cheap for one row or up to
  /// this many variables.
  static constexpr Index always_full = 16;
  static constexpr Index most_full_entries = 50'000'000;

  static Index entries(Tape& tape, Index variables) {
    const Index all = variables * (variables + 1) / 2;
    return tape.branched() ? all : std::min(all, tape.hessian_work(all));
  }

  template <class Site>
  static bool idle(const Site& site, const Scalar* weights) {
    return std::all_of(weights, weights + site.rows, [](Scalar weight) { return weight == 0; });
  }

  template <class Site, class Use>
  void record(const Site& site, const Point& x, bool with_curvature, Use use) const {
    const auto on = [&](autodiff::Recorder<Point>& recorder) {
      buffer_.with(site.rows, 1, [&](auto& out) {
        write_values(this->function_, recorder.start(x, with_curvature), out.data(), site.rows);
        use(recorder.tape(), out.data());
      });
    };
    site.recorders.borrow(on, site.variables);
  }

  [[no_unique_address]] Scratch<Vector<Number, Base::fixed_rows>> buffer_;
};

}  // namespace hestenes::detail
