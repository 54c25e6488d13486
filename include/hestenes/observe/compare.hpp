#pragma once

#include <ostream>

#include "hestenes/driver/solver.hpp"
#include "hestenes/observe/trace.hpp"

namespace hestenes {

/// A method with the name that tables and reports show.
template <class M>
struct Named {
  Named(std::string label, M held) : name(std::move(label)), method(std::move(held)) {}

  std::string name;
  M method;
};

template <Real Scalar>
struct Run {
  std::string name;
  Result<Scalar> result;
  double seconds = 0;  ///< set-up and solve, with the tracing
  Trace trace;
};

/// Prints as a table with a row for each run.
template <Real Scalar>
struct Comparison {
  std::vector<Run<Scalar>> runs;
};

/// Runs each method on the problem, from the same start and with the same options.
template <class P, class... Methods>
  requires(Method<Methods, P&> && ...)
auto compare(P&& problem, const Start<typename std::remove_cvref_t<P>::Scalar>& start,
             const Options& options, const Named<Methods>&... methods) {
  Comparison<typename std::remove_cvref_t<P>::Scalar> comparison;
  const auto add = [&](const auto& named) {
    auto& run = comparison.runs.emplace_back();
    run.name = named.name;
    const detail::Stopwatch clock;
    run.result = solve(problem, start, named.method, options, run.trace);
    run.seconds = clock.seconds();
  };
  (add(methods), ...);
  return comparison;
}

template <class P, class... Methods>
  requires(Method<Methods, P&> && ...)
auto compare(P&& problem, const Start<typename std::remove_cvref_t<P>::Scalar>& start,
             const Named<Methods>&... methods) {
  return compare(problem, start, Options{}, methods...);
}

namespace detail {

using TableRow = std::array<std::string, 9>;

inline TableRow table_heading() {
  return {"method",          "status",     "objective",   "violation", "stationarity",
          "complementarity", "iterations", "evaluations", "time (ms)"};
}

template <Real Scalar>
TableRow table_row(const Run<Scalar>& run) {
  const Result<Scalar>& result = run.result;
  return {run.name,
          std::string(name(result.status)),
          rounded(result.objective, 7),
          rounded(result.residuals.violation, 2),
          rounded(result.residuals.stationarity, 2),
          rounded(result.residuals.complementarity, 2),
          std::to_string(result.iterations),
          std::to_string(result.evaluations),
          std::string(Digits(1e3 * run.seconds, std::chars_format::fixed, 3).text())};
}

/// Letters, not the bytes that UTF-8 takes for them.
inline std::size_t letters(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace detail

template <Real Scalar>
std::ostream& operator<<(std::ostream& out, const Comparison<Scalar>& comparison) {
  std::vector<detail::TableRow> rows{detail::table_heading()};
  for (const Run<Scalar>& run : comparison.runs) rows.push_back(detail::table_row(run));
  std::array<std::size_t, std::tuple_size_v<detail::TableRow>> widths{};
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      widths[j] = std::max(widths[j], detail::letters(row[j]));
    }
  }
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - detail::letters(row[j]), ' ');
      const bool is_text = j < 2;
      out << (j > 0 ? "  " : "") << (is_text ? row[j] + padding : padding + row[j]);
    }
    out << '\n';
  }
  return out;
}

}  // namespace hestenes
