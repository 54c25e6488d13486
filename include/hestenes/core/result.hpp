#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "hestenes/core/options.hpp"
#include "hestenes/core/residuals.hpp"
#include "hestenes/core/status.hpp"

namespace hestenes {

/// The outcome of a solve. Every number belongs to x: the solution, or else the best finite point
/// found, which is the feasible one of least objective or, without one, the least violating.
template <Real Scalar>
struct Result {
  Status status = Status::running;
  Vector<Scalar> x;
  Scalar objective = infinite<Scalar>;
  /// One per row, with L = f + yᵀc: y ≥ 0 at an upper bound and y ≤ 0 at a lower one.
  Vector<Scalar> multipliers;
  Vector<Scalar> constraints;  ///< c(x)
  Residuals<Scalar> residuals;
  Count iterations = 0;
  Count evaluations = 0;
  /// The rows that are violated, worst first, or the one that could not be evaluated.
  std::vector<Index> rows_at_fault;
  std::string message;

  [[nodiscard]] bool solved() const { return status == Status::solved; }
};

namespace detail {

template <Dense Values>
void print_entries(std::ostream& out, const Values& values) {
  constexpr Index most = 10;
  out << '[';
  for (Index i = 0; i < std::min(values.size(), most); ++i) out << (i > 0 ? ", " : "") << values[i];
  if (values.size() > most) out << ", ... " << values.size() - most << " more";
  out << ']';
}

}  // namespace detail

template <Real Scalar>
std::ostream& operator<<(std::ostream& out, const Result<Scalar>& result) {
  out << result.status << " after " << result.iterations << " iterations and " << result.evaluations
      << " evaluations\n";
  const auto precision = out.precision(std::min(9, std::numeric_limits<Scalar>::digits10));
  out << "  objective    " << result.objective << "\n  x            ";
  out.precision(6);
  detail::print_entries(out, result.x);
  if (result.multipliers.size() > 0) {
    out << "\n  multipliers  ";
    detail::print_entries(out, result.multipliers);
  }
  out.precision(2);
  out << "\n  residuals    feasibility " << result.residuals.feasibility << ", stationarity "
      << result.residuals.stationarity << ", complementarity " << result.residuals.complementarity
      << '\n';
  out.precision(precision);
  if (!result.solved()) out << "  " << result.message << '\n';
  return out;
}

}  // namespace hestenes
