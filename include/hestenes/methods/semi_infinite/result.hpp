#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hestenes/core/result.hpp"

namespace hestenes {

/// Why a family's reported maximum is believed to be the maximum over all of W.
enum class Evidence {
  exact_maximizer,  ///< the family brought it
  concavity,        ///< the family promised it, and an ascent converged
  grid,             ///< a dense grid, refined where ψ is rough, and ascents from its summits
  multistart,       ///< ascents from many low-discrepancy samples
  unchecked,        ///< the run ended before the final search: only tracked points were seen
};

/// A point of W that holds x in place, or the highest one.
template <Real Scalar>
struct WorstCase {
  Vector<Scalar> w;
  Scalar value = 0;       ///< ψ(x, w)
  Scalar multiplier = 0;  ///< those of an objective sum to 1
};

template <Real Scalar>
struct FamilyResult {
  std::optional<Index> row;  ///< among the result's constraints; none for the objective
  Evidence evidence = Evidence::unchecked;
  Index samples = 0;  ///< of W, behind a grid or a multistart

  /// In the order of w's first entry.
  [[nodiscard]] std::span<const WorstCase<Scalar>> worst_cases() const {
    return {slots.data(), used};
  }

  std::vector<WorstCase<Scalar>> slots;  ///< storage, kept between solves
  std::size_t used = 0;
};

/// A constraint family is one row: its value is max ψ, and its multiplier the sum over its points.
template <Real Scalar>
struct SemiInfiniteResult : Result<Scalar> {
  std::vector<FamilyResult<Scalar>> families;  ///< as declared, so a worst-case objective is first
};

template <Real Scalar>
std::ostream& operator<<(std::ostream& out, const FamilyResult<Scalar>& family) {
  if (family.row) out << "  row " << *family.row << ": the maximum ";
  if (!family.row) out << "  objective: the maximum ";
  switch (family.evidence) {
    case Evidence::exact_maximizer:
      out << "rests on the given maximiser";
      break;
    case Evidence::concavity:
      out << "rests on declared concavity";
      break;
    case Evidence::grid:
      out << "rests on a refined grid of " << family.samples << " points";
      break;
    case Evidence::multistart:
      out << "rests on a multistart from " << family.samples << " points";
      break;
    case Evidence::unchecked:
      out << "was not checked by a final search";
      break;
  }
  constexpr std::size_t most = 10;
  for (const auto& worst : family.worst_cases().first(std::min(family.used, most))) {
    out << "\n    at ";
    detail::print_entries(out, worst.w);
    out << ", value " << worst.value << ", multiplier " << worst.multiplier;
  }
  if (family.used > most) out << "\n    and " << family.used - most << " more";
  return out << '\n';
}

template <Real Scalar>
std::ostream& operator<<(std::ostream& out, const SemiInfiniteResult<Scalar>& result) {
  out << static_cast<const Result<Scalar>&>(result);
  for (const FamilyResult<Scalar>& family : result.families) out << family;
  return out;
}

}  // namespace hestenes
