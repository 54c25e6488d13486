#pragma once

#include <fstream>

#include "hestenes/observe/compare.hpp"
#include "hestenes/observe/report/landscape.hpp"
#include "hestenes/observe/report/page.hpp"
#include "hestenes/observe/report/plotting_libraries.hpp"
#include "hestenes/observe/stability.hpp"

namespace hestenes {

/// Runs, traces and spectra as one HTML page that needs no network and no other file.
class Report {
 public:
  explicit Report(std::string title = "Hestenes report") : title_(std::move(title)) {}

  /// Each of the trace's columns gets a chart, which traces with the same column share.
  Report& add(std::string_view name, const Trace& trace) { return add_run(name, trace, false); }

  /// Adds each run's trace, and its row of the table.
  template <Real Scalar>
  Report& add(const Comparison<Scalar>& comparison) {
    for (const Run<Scalar>& run : comparison.runs) {
      const Status status = run.result.status;
      add_run(run.name, run.trace, status == Status::diverged || status == Status::unbounded);
      table_.push_back(detail::table_row(run));
    }
    return *this;
  }

  /// For two variables: draws the runs' paths over the problem's contours, within these ranges.
  template <Problem P>
  Report& add_contours(P&& problem, Interval horizontal, Interval vertical) {
    for (const auto& [lower, upper] : {horizontal, vertical}) {
      require(lower < upper && std::isfinite(upper - lower), "contours need finite ranges with ",
              "lower < upper, but one is [", lower, ", ", upper, "]");
    }
    landscape_ = detail::landscape(problem, {horizontal, vertical});
    return *this;
  }

  /// The same around the paths added so far. Of a run that diverged, only the start counts.
  template <Problem P>
  Report& add_contours(P&& problem) {
    const auto [horizontal, vertical] = visited_;
    require(horizontal.lower <= horizontal.upper && vertical.lower <= vertical.upper,
            "add a run with the columns x[0] and x[1] before the contours, or give their ranges");
    const auto padded = [](Interval range, Interval other) {
      double width = range.upper - range.lower;
      if (width == 0) width = other.upper > other.lower ? other.upper - other.lower : 1;
      return Interval{range.lower - width / 4, range.upper + width / 4};
    };
    return add_contours(problem, padded(horizontal, vertical), padded(vertical, horizontal));
  }

  /// The eigenvalues of `make(gain)` against the gain: the 32 largest at each.
  template <Real Number, std::invocable<double> Make>
  Report& add_spectrum(std::string_view name, const Stability<Number>& analysis, Make make,
                       GainSearch search = {.lowest = 1e-2, .highest = 1e2}) {
    namespace json = detail::json;
    require(search.lowest > 0 && search.lowest < search.highest && search.highest < infinity &&
                search.samples >= 2,
            "a spectrum needs 0 < lowest < highest < infinity, and at least 2 samples");
    const auto gain = [&](Index k) {
      const double part = static_cast<double>(k) / (search.samples - 1);
      return search.lowest * std::pow(search.highest / search.lowest, part);
    };
    const auto eigenvalues = [&](Index k) {
      const auto all = analysis.spectrum(make(gain(k))).eigenvalues;
      return json::array(std::min<Index>(std::ssize(all), 32), [&](Index i) {
        return json::array({json::number(all[i].real(), 5), json::number(all[i].imag(), 5)});
      });
    };
    spectra_.push_back(json::object(
        {{"name", json::text(name)},
         {"gains", json::array(search.samples, [&](Index k) { return json::number(gain(k)); })},
         {"eigenvalues", json::array(search.samples, eigenvalues)}}));
    return *this;
  }

  /// Throws std::runtime_error if the file cannot be written.
  void write(const std::string& path) const {
    std::ofstream file(path, std::ios::binary);
    file << *this;
    file.close();
    if (!file) throw std::runtime_error("hestenes: the report " + path + " cannot be written");
  }

  friend std::ostream& operator<<(std::ostream& out, const Report& report) {
    out << "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
           "<title>Hestenes report</title>\n<style>\n";
    for (const char* piece : detail::plotting_style) out << piece;
    out << detail::page_style << "</style>\n<body>\n"
        << "<noscript>The charts need JavaScript.</noscript>\n<script>\n";
    for (const char* piece : detail::plotting_script) out << piece;
    return out << "</script>\n<script id=\"data\" type=\"application/json\">" << report.data()
               << "</script>\n<script>" << detail::page_script << "</script>\n</body>\n</html>\n";
  }

 private:
  Report& add_run(std::string_view name, const Trace& trace, bool ran_away) {
    namespace json = detail::json;
    require(trace.rows() > 0, "the trace of '", name, "' is empty: pass it to solve() first");
    const std::vector<std::string>& names = trace.names();
    const auto column = [&](Index j) {
      return json::array(trace.rows(), [&](Index row) { return json::number(trace.at(row, j)); });
    };
    runs_.push_back(json::object(
        {{"name", json::text(name)},
         {"wild", ran_away ? "true" : "false"},
         {"names", json::array(std::ssize(names), [&](Index j) { return json::text(names[j]); })},
         {"columns", json::array(std::ssize(names), column)}}));

    for (Index j = 0; j < std::ssize(names); ++j) {
      if (names[j] != "x[0]" && names[j] != "x[1]") continue;
      auto& [lower, upper] = visited_[names[j] == "x[0]" ? 0 : 1];
      for (Index row = 0; row < (ran_away ? 1 : trace.rows()); ++row) {
        lower = std::min(lower, trace.at(row, j));
        upper = std::max(upper, trace.at(row, j));
      }
    }
    return *this;
  }

  [[nodiscard]] std::string data() const {
    namespace json = detail::json;
    const auto row = [&](Index i) {
      return json::array(std::ssize(table_[i]), [&](Index j) { return json::text(table_[i][j]); });
    };
    return json::object({{"title", json::text(title_)},
                         {"table", json::array(std::ssize(table_), row)},
                         {"runs", json::array(runs_)},
                         {"landscape", landscape_},
                         {"spectra", json::array(spectra_)}});
  }

  std::string title_;
  std::vector<detail::TableRow> table_{detail::table_heading()};
  std::vector<std::string> runs_;  ///< as JSON, like the spectra and the landscape
  std::vector<std::string> spectra_;
  std::string landscape_ = "null";
  std::array<Interval, 2> visited_{{{infinity, -infinity}, {infinity, -infinity}}};
};

}  // namespace hestenes
