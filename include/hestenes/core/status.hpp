#pragma once

#include <array>
#include <cstddef>
#include <ostream>
#include <string_view>

namespace hestenes {

enum class Status {
  solved,            ///< the stopping test holds at the returned point
  infeasible,        ///< the violation has a positive local minimum
  unbounded,         ///< the objective falls without limit along feasible points
  stalled,           ///< the method makes no more progress
  diverged,          ///< the iterates grew without limit
  evaluation_error,  ///< a user's function gave NaN or infinity, and no shorter step helped
  iteration_limit,
  evaluation_limit,
  time_limit,
  stopped,  ///< an observer asked for it
  running,  ///< seen only while stepping by hand
};

namespace detail {

struct StatusText {
  std::string_view name;
  std::string_view advice;
};

inline constexpr std::array<StatusText, 11> status_texts{{
    {"solved", "The first-order conditions hold."},
    {"infeasible",
     "No nearby point violates the constraints less. Relax the rows at fault or, if they are "
     "nonconvex, try another start."},
    {"unbounded",
     "The objective falls without limit along feasible points. Look for a missing bound or a "
     "wrong sign."},
    {"stalled",
     "The method makes no more progress. Check the derivatives and that the functions are smooth, "
     "try another start, or loosen the tolerance."},
    {"diverged",
     "The iterates grew without limit. Lower the step, or raise the penalty or optimism."},
    {"evaluation error",
     "A function gave NaN or infinity. Start inside its domain, and keep x there with bounds."},
    {"iteration limit", "Raise max_iterations, or continue from this result."},
    {"evaluation limit", "Raise max_evaluations, or continue from this result."},
    {"time limit", "Raise time_limit, or continue from this result."},
    {"stopped", "An observer stopped the run."},
    {"running", "The run has not ended."},
}};

}  // namespace detail

constexpr std::string_view name(Status status) {
  return detail::status_texts[static_cast<std::size_t>(status)].name;
}

/// What the status means, and what to do next.
constexpr std::string_view advice(Status status) {
  return detail::status_texts[static_cast<std::size_t>(status)].advice;
}

inline std::ostream& operator<<(std::ostream& out, Status status) { return out << name(status); }

}  // namespace hestenes
