#pragma once

#include <algorithm>
#include <array>
#include <charconv>

#include "hestenes/core/result.hpp"

// Fills a result's message and rows at fault, within the capacity that `reserve_explanation` gives.

namespace hestenes::detail {

inline constexpr std::size_t most_rows_at_fault = 16;
inline constexpr std::size_t most_rows_in_message = 4;
inline constexpr std::size_t longest_row_name = 80;

template <Real Scalar>
void reserve_explanation(Result<Scalar>& result) {
  result.rows_at_fault.reserve(most_rows_at_fault + 1);
  result.message.reserve(1000);
}

template <class... Format>
[[gnu::cold]] void append_number(std::string& text, Format... number) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number...).ptr);
}

[[gnu::cold]] inline void append_row(std::string& text, Index row, std::string_view name) {
  text += "row ";
  append_number(text, row);
  if (!name.empty()) text.append(" (").append(name.substr(0, longest_row_name)).append(")");
}

template <class Evaluator, Real Scalar>
[[gnu::cold]] void explain_non_finite(const Evaluator& evaluator, Result<Scalar>& result) {
  const auto& [what, row] = evaluator.non_finite();
  if (what.empty()) return;
  result.message.append(" Not finite: ").append(what);
  if (row) {
    result.rows_at_fault.push_back(*row);
    result.message += " of constraint ";
    append_row(result.message, *row, evaluator.row_name(*row));
  }
  result.message += '.';
}

template <class Evaluator, Real Scalar>
void explain_violations(const Evaluator& evaluator, Scalar tolerance, Result<Scalar>& result) {
  if (result.residuals.feasibility <= tolerance) return;
  const auto excess = [&](Index row) {
    return violation(result.constraints[row], evaluator.lower()[row], evaluator.upper()[row]);
  };
  const Scalar negligible = std::min(tolerance, result.residuals.violation / 2);
  auto& rows = result.rows_at_fault;
  for (Index row = 0; row < result.constraints.size(); ++row) {
    if (!(excess(row) > negligible)) continue;
    const auto milder = [&](Index other) { return excess(other) < excess(row); };
    rows.insert(std::find_if(rows.begin(), rows.end(), milder), row);
    if (rows.size() > most_rows_at_fault) rows.pop_back();
  }
  for (std::size_t k = 0; k < std::min(rows.size(), most_rows_in_message); ++k) {
    result.message += k == 0 ? " Most violated: " : ", ";
    append_row(result.message, rows[k], evaluator.row_name(rows[k]));
    result.message += " by ";
    append_number(result.message, static_cast<double>(excess(rows[k])), std::chars_format::general,
                  3);
  }
  if (!rows.empty()) result.message += '.';
}

}  // namespace hestenes::detail
