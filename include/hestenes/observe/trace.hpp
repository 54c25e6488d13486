#pragma once

#include <algorithm>
#include <initializer_list>

#include "hestenes/observe/record.hpp"

namespace hestenes {

struct TraceOptions {
  Index capacity = 2048;  ///< rows; when they are used up, every second one is dropped
  Index entries = 8;      ///< how many of x, of the multipliers y and of the rows c get a column
};

/// An observer that keeps a run as a table of numbers. Its memory is fixed at the first row: a long
/// run is thinned evenly, and keeps its first and last iteration. A new run replaces the old one.
class Trace {
 public:
  explicit Trace(TraceOptions options = {}) : options_(options) {
    require(options.capacity >= 4, "Trace capacity must be at least 4, but is ", options.capacity);
    require(options.entries >= 0, "Trace entries must be at least 0, but is ", options.entries);
  }

  template <Real Scalar>
  void operator()(const Progress<Scalar>& now) {
    add(now.iteration, now.status != Status::running,
        [&](auto visit) { detail::for_each_column(now, options_.entries, visit); });
  }

  /// For a loop of your own. Each call gives the same names in the same order.
  void record(Count iteration, std::initializer_list<Metric> values) {
    add(iteration, true, [&](auto visit) {
      for (const Metric& metric : values) visit(metric.name, -1, metric.value);
    });
  }

  /// "iteration" and "seconds" come first.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] double at(Index row, Index column) const { return table_[row * width() + column]; }

  [[nodiscard]] std::vector<double> column(std::string_view name) const {
    const Index found = std::find(names_.begin(), names_.end(), name) - names_.begin();
    require(found < width(), "the trace has no column named '", name, "'");
    std::vector<double> values(rows_);
    for (Index row = 0; row < rows_; ++row) values[row] = at(row, found);
    return values;
  }

 private:
  [[nodiscard]] Index width() const { return std::ssize(names_); }

  /// A row off the stride is stored only if it `may_be_last`, and only until the next one.
  template <class Columns>
  void add(Count iteration, bool may_be_last, Columns columns) {
    if (rows_ == 0 || iteration < iteration_ || iteration == 0) begin(columns);
    iteration_ = iteration;
    const bool on_stride = (calls_++ & (stride_ - 1)) == 0;
    if (!on_stride && !may_be_last) return;

    double* row = &table_[kept_ * width()];
    row[0] = static_cast<double>(iteration);
    row[1] = clock_.seconds();
    Index column = 2;
    columns([&](std::string_view name, Index entry, double value) {
      require(column < width() && (entry >= 0 || names_[column] == name), "the trace's column '",
              name, "' was not in that place in its first row");
      row[column++] = value;
    });
    require_size("this row of the trace", column, width());
    rows_ = kept_ + 1;
    if (on_stride && ++kept_ == options_.capacity) thin();
  }

  template <class Columns>
  void begin(Columns columns) {
    names_.assign({"iteration", "seconds"});
    columns([&](std::string_view name, Index entry, double /*value*/) {
      names_.push_back(detail::column_name(name, entry));
    });
    table_.resize(options_.capacity * width());
    rows_ = kept_ = calls_ = 0;
    stride_ = 1;
    clock_.restart();
  }

  void thin() {
    const auto move = [&](Index from, Index to) {
      std::copy_n(&table_[from * width()], width(), &table_[to * width()]);
    };
    const Index newest = kept_ - 1;
    kept_ = newest / 2 + 1;
    for (Index row = 1; row < kept_; ++row) move(2 * row, row);
    rows_ = kept_;
    if (newest % 2 == 1) move(newest, rows_++);
    stride_ *= 2;
  }

  TraceOptions options_;
  std::vector<std::string> names_;
  std::vector<double> table_;
  detail::Stopwatch clock_;
  Index rows_ = 0;
  Index kept_ = 0;    ///< the rows on the stride
  Count stride_ = 1;  ///< a power of two
  Count calls_ = 0;
  Count iteration_ = 0;
};

}  // namespace hestenes
