#pragma once

#include <tuple>
#include <utility>

#include "hestenes/core/reduce.hpp"
#include "hestenes/core/sparse.hpp"
#include "hestenes/dual/concepts.hpp"
#include "hestenes/linalg/dual_qp.hpp"

namespace hestenes {

struct DynamicBarrierOptions {
  double rate = 0.5;  ///< κ in (0, 1]: the share of the linearised violation that one step removes
  /// Up to this many rows the correction is exact. More are swept one by one from the last
  /// multipliers, in time and memory linear in the Jacobian's entries.
  Index exact_rows = 64;
  int sweeps = 20;  ///< the most passes over the rows in one step
};

/// Changes the optimizer's move as little as possible, in the optimizer's own metric S, so that
/// each linearised row closes a share κ of its violation, or uses at most that share of its room:
///
///   d = move − SJᵀy   minimises   (d − move)ᵀS⁻¹(d − move)
///   subject to   κ(lower − c) ≤ Jd ≤ κ(upper − c)
///
/// Its fixed points are the KKT points for every S, and it needs no dual step size.
class DynamicBarrier {
 public:
  explicit DynamicBarrier(DynamicBarrierOptions options = {}) : options_(options) {
    require(options.rate > 0 && options.rate <= 1,
            "DynamicBarrier rate must lie in (0, 1], but is ", options.rate);
    require(options.exact_rows >= 1, "DynamicBarrier exact_rows must be at least 1");
    require(options.sweeps >= 1, "DynamicBarrier sweeps must be at least 1");
  }

  template <Real Scalar, class Jacobian>
  [[nodiscard]] auto prepare(const Jacobian& shape) const {
    return Running<Scalar>(options_, shape.rows(), shape.cols());
  }

 private:
  template <Real Scalar>
  class Running {
   public:
    Running(const DynamicBarrierOptions& options, Index rows, Index variables)
        : options_(options), scratch_(Vector<Scalar>::Zero(rows > 1 ? variables : 0)) {
      if (rows > options.exact_rows) {
        norms_.resize(rows);
      } else if (rows > 1) {
        qp_ = DualQp<Scalar>(rows, rows);
        gram_.resize(rows, rows);
      }
    }

    template <class Jacobian>
    bool correct(const Proposal<Scalar, Jacobian>& proposal, View<Scalar> multipliers) {
      if (multipliers.size() == 1) {
        const auto [norm, change] = norm_and_change(proposal);
        multipliers[0] = multiplier(proposal, 0, norm, change);
      } else if (multipliers.size() > options_.exact_rows) {
        sweep(proposal, multipliers);
      } else if (multipliers.size() > 1) {
        solve(proposal, multipliers);
      }
      return all_finite(multipliers);
    }

    void reset() {}

    template <class Archive>
    void serialize(Archive& /*archive*/) {}

   private:
    template <class Jacobian, Dense Values>
    static Scalar dot(const Jacobian& jacobian, Index row, const Values& values) {
      if constexpr (Sparse<Jacobian>) {
        Scalar sum = 0;
        for_each_in_row(jacobian, row, [&](Index j, Scalar entry) { sum += entry * values[j]; });
        return sum;
      } else {
        return jacobian.row(row).dot(values);
      }
    }

    template <class Jacobian>
    static Scalar squared_norm(const Proposal<Scalar, Jacobian>& at, Index row) {
      return at.jacobian.row(row).cwiseAbs2().dot(at.metric);
    }

    /// aᵀSa and aᵀ·move for the only row a. A long dense row gives both in one pass.
    template <class Jacobian>
    static std::pair<Scalar, Scalar> norm_and_change(const Proposal<Scalar, Jacobian>& at) {
      if constexpr (Sparse<Jacobian> || Jacobian::ColsAtCompileTime != dynamic) {
        return {squared_norm(at, 0), dot(at.jacobian, 0, at.move)};
      } else {
        constexpr int width = 2 * Eigen::internal::packet_traits<Scalar>::size;
        using Block = Eigen::Array<Scalar, width, 1>;
        const Scalar* row = at.jacobian.data();
        Block norms = Block::Zero();
        Block changes = Block::Zero();
        Index j = 0;
        for (; j + width <= at.move.size(); j += width) {
          const Block entries = Block::Map(row + j);
          norms += entries.square() * Block::Map(at.metric.data() + j);
          changes += entries * Block::Map(at.move.data() + j);
        }
        std::pair sums(norms.sum(), changes.sum());
        for (; j < at.move.size(); ++j) {
          sums.first += row[j] * row[j] * at.metric[j];
          sums.second += row[j] * at.move[j];
        }
        return sums;
      }
    }

    /// scratch += factor·S·(the row)ᵀ
    template <class Jacobian>
    void push(const Proposal<Scalar, Jacobian>& at, Index row, Scalar factor) {
      for_each_in_row(at.jacobian, row,
                      [&](Index j, Scalar entry) { scratch_[j] += factor * at.metric[j] * entry; });
    }

    /// How much the correction may change a row that the move itself changes by `change`.
    template <class Jacobian>
    std::pair<Scalar, Scalar> room(const Proposal<Scalar, Jacobian>& at, Index row,
                                   Scalar change) const {
      const auto rate = static_cast<Scalar>(options_.rate);
      return {rate * (at.lower[row] - at.values[row]) - change,
              rate * (at.upper[row] - at.values[row]) - change};
    }

    template <class Jacobian>
    Scalar multiplier(const Proposal<Scalar, Jacobian>& at, Index row, Scalar norm,
                      Scalar change) const {
      const auto [lower, upper] = room(at, row, change);
      return single_row_multiplier(norm, lower, upper);
    }

    template <class Jacobian>
    void solve(const Proposal<Scalar, Jacobian>& at, View<Scalar>& multipliers) {
      const Index rows = multipliers.size();
      for (Index i = 0; i < rows; ++i) {
        push(at, i, 1);
        for (Index k = i; k < rows; ++k) gram_(k, i) = dot(at.jacobian, k, scratch_);
        for_each_in_row(at.jacobian, i, [&](Index j, Scalar) { scratch_[j] = 0; });
        const Scalar change = dot(at.jacobian, i, at.move);
        std::tie(qp_.lower[i], qp_.upper[i]) = room(at, i, change);
        // A zero row cannot be helped, so it is no reason to soften the others.
        qp_.slack[i] = gram_(i, i) > 0
                           ? 64 * epsilon<Scalar> * (std::abs(at.values[i]) + std::abs(change))
                           : infinite<Scalar>;
      }
      const auto attempt = [&] {
        qp_.point.setZero();
        return qp_.solve(qp_.set_inner_products(gram_), rows);
      };
      if (!attempt()) {
        // Rows that contradict each other are met in the least-squares sense instead.
        gram_.diagonal() *= Scalar(1.001);
        attempt();
      }
      multipliers = qp_.multipliers;
    }

    /// Hildreth's method: each row in turn takes its closed form, with the others held.
    template <class Jacobian>
    void sweep(const Proposal<Scalar, Jacobian>& at, View<Scalar>& multipliers) {
      scratch_ = at.move;
      for (Index i = 0; i < multipliers.size(); ++i) {
        norms_[i] = squared_norm(at, i);
        if (multipliers[i] != 0) push(at, i, -multipliers[i]);
      }
      Scalar first = 0;
      for (int pass = 0; pass < options_.sweeps; ++pass) {
        Scalar moved = 0;
        for (Index i = 0; i < multipliers.size(); ++i) {
          const Scalar last = multipliers[i];
          const Scalar change = dot(at.jacobian, i, scratch_) + last * norms_[i];
          multipliers[i] = multiplier(at, i, norms_[i], change);
          if (multipliers[i] == last) continue;
          push(at, i, last - multipliers[i]);
          moved += (last - multipliers[i]) * (last - multipliers[i]) * norms_[i];
        }
        if (pass == 0) first = moved;
        if (moved <= Scalar(1e-8) * first) break;
      }
    }

    DynamicBarrierOptions options_;
    Vector<Scalar> scratch_;
    Vector<Scalar> norms_;
    Matrix<Scalar> gram_;
    DualQp<Scalar> qp_;
  };

  DynamicBarrierOptions options_;
};

}  // namespace hestenes
