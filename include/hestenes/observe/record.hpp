#pragma once

#include <array>
#include <charconv>
#include <string>
#include <vector>

#include "hestenes/core/clock.hpp"
#include "hestenes/driver/concepts.hpp"

// What the observers share: the clock, the columns of a trace, and numbers as text.

namespace hestenes::detail {

class Stopwatch {
 public:
  void restart() { began_ = clock_seconds(); }
  [[nodiscard]] double seconds() const { return clock_seconds() - began_; }

 private:
  double began_ = clock_seconds();
};

/// A number's text, whatever the locale. Without a format it reads back as the same number.
class Digits {
 public:
  template <class Number, class... Format>
  explicit Digits(Number number, Format... format) {
    char* first = text_.data();
    size_ = std::to_chars(first, first + text_.size(), number, format...).ptr - first;
  }

  [[nodiscard]] std::string_view text() const { return {text_.data(), size_}; }

 private:
  std::array<char, 32> text_{};
  std::size_t size_;
};

inline std::string rounded(double number, int digits) {
  return std::string(Digits(number, std::chars_format::general, digits).text());
}

/// The violation at this very point, although the stopping test may be older.
template <Real Scalar>
Scalar current_violation(const Progress<Scalar>& now) {
  if (now.checked || now.lower.empty()) return now.residuals.violation;
  Scalar worst = 0;
  for (Index row = 0; row < now.constraints.size(); ++row) {
    worst = std::max(worst, violation(now.constraints[row], now.lower[row], now.upper[row]));
  }
  return worst;
}

/// Calls `visit(name, entry, value)` for each column after the iteration and the time. Vectors give
/// their first `entries` entries; for the other columns `entry` is negative.
template <Real Scalar, class Visit>
void for_each_column(const Progress<Scalar>& now, Index entries, Visit visit) {
  visit("evaluations", -1, static_cast<double>(now.evaluations));
  visit("objective", -1, now.objective);
  visit("violation", -1, current_violation(now));
  visit("stationarity", -1, now.residuals.stationarity);
  for (const Metric& metric : now.metrics) visit(metric.name, -1, metric.value);
  for (const auto& [name, values] :
       {std::pair{"x", now.x}, {"y", now.multipliers}, {"c", now.constraints}}) {
    for (Index i = 0; i < std::min(entries, values.size()); ++i) visit(name, i, values[i]);
  }
}

inline std::string column_name(std::string_view name, Index entry) {
  std::string text(name);
  if (entry >= 0) text.append("[").append(Digits(entry).text()).append("]");
  return text;
}

}  // namespace hestenes::detail
