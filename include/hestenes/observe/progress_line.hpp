#pragma once

#include <ostream>

#include "hestenes/observe/record.hpp"

namespace hestenes {

struct ProgressLineOptions {
  double seconds = 1;  ///< between lines; 0 prints every iteration
};

/// An observer that prints the first iteration, the last, and one every so often between them.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& out, ProgressLineOptions options = {})
      : out_(&out), options_(options) {
    require_nonnegative("ProgressLine seconds", options.seconds);
  }

  template <Real Scalar>
  void operator()(const Progress<Scalar>& now) {
    if (now.iteration < next_iteration_) {
      clock_.restart();
      due_ = 0;
    }
    next_iteration_ = now.iteration + 1;
    const double seconds = clock_.seconds();
    if (seconds < due_ && now.status == Status::running) return;
    due_ = seconds + options_.seconds;
    *out_ << "iteration " << detail::Digits(now.iteration).text() << "  "
          << detail::Digits(seconds, std::chars_format::fixed, 1).text() << " s";
    print("objective", now.objective, 7);
    print("violation", detail::current_violation(now), 2);
    print("stationarity", now.residuals.stationarity, 2);
    for (const Metric& metric : now.metrics) print(metric.name, metric.value, 3);
    if (now.status != Status::running) *out_ << "  " << now.status;
    *out_ << '\n' << std::flush;
  }

 private:
  void print(std::string_view name, double value, int digits) {
    *out_ << "  " << name << ' '
          << detail::Digits(value, std::chars_format::general, digits).text();
  }

  std::ostream* out_;
  ProgressLineOptions options_;
  detail::Stopwatch clock_;
  Count next_iteration_ = std::numeric_limits<Count>::max();
  double due_ = 0;
};

}  // namespace hestenes
