#pragma once

#include "hestenes/observe/report/json.hpp"
#include "hestenes/problem/concepts.hpp"

namespace hestenes::detail {

/// A problem of two variables on a grid, as JSON. A grid point outside the simple set is evaluated
/// at its projection, and its distance from there is kept for shading.
template <Problem P>
std::string landscape(P& problem, std::array<Interval, 2> window) {
  constexpr Index side = 80;
  constexpr Index most_rows = 12;
  require(problem.variables() == 2, "contours need a problem of 2 variables, but it has ",
          problem.variables());
  const Index rows = problem.rows();
  RowsOf<P> lower = RowsOf<P>::Zero(rows);
  RowsOf<P> upper = lower;
  RowsOf<P> values = lower;
  problem.row_bounds(lower, upper);
  PointOf<P> x = PointOf<P>::Zero(2);

  std::vector<std::string> objective;
  std::vector<std::string> excess;
  std::vector<std::vector<std::string>> shown(std::min(rows, most_rows));
  for (Index cell = 0; cell < side * side; ++cell) {
    for (const auto& [axis, place] : {std::pair{0, cell % side}, {1, cell / side}}) {
      const auto [from, to] = window[axis];
      x[axis] =
          static_cast<ScalarOf<P>>(from + (to - from) * static_cast<double>(place) / (side - 1));
    }
    const PointOf<P> asked = x;
    set_of(problem).project(x);
    objective.push_back(json::number(problem.evaluate(x, values), 7));
    // Signed, so that the shading's edge can be interpolated. Equalities are drawn as lines.
    double worst = x == asked ? -infinity : (x - asked).norm();
    for (Index row = 0; row < rows; ++row) {
      if (row < most_rows) shown[row].push_back(json::number(values[row], 7));
      if (lower[row] == upper[row]) continue;
      worst = std::max<double>({worst, lower[row] - values[row], values[row] - upper[row]});
    }
    excess.push_back(json::number(std::max(worst, -1.0), 4));
  }
  const auto row_object = [&](Index row) {
    return json::object(
        {{"bounds", json::array({json::number(lower[row]), json::number(upper[row])})},
         {"values", json::array(shown[row])}});
  };
  const auto range = [&](Index axis) {
    return json::array({json::number(window[axis].lower), json::number(window[axis].upper)});
  };
  return json::object({{"side", json::number(side)},
                       {"window", json::array(2, range)},
                       {"objective", json::array(objective)},
                       {"excess", json::array(excess)},
                       {"rows", json::array(std::ssize(shown), row_object)}});
}

}  // namespace hestenes::detail
