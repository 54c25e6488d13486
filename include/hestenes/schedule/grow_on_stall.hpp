#pragma once

#include "hestenes/schedule/concepts.hpp"

namespace hestenes {

struct GrowOnStallOptions {
  double growth = 2;
  double improvement = 0.99;
  double slack = 0.01;  ///< in the rows' units; without it the gain grows on every slow step
  double limit = 1e6;   ///< the largest factor
};

/// Multiplies a gain by `growth` whenever the violation has V_t > improvement·V_{t−1} + slack.
class GrowOnStall {
 public:
  explicit GrowOnStall(GrowOnStallOptions options = {}) : options_(options) {
    require(options.growth >= 1, "GrowOnStall growth must be at least 1, but is ", options.growth);
    require_positive("GrowOnStall improvement", options.improvement);
    require_nonnegative("GrowOnStall slack", options.slack);
    require(options.limit >= 1 && options.limit < infinity,
            "GrowOnStall limit must be finite and at least 1, but is ", options.limit);
  }

  double next(double violation) {
    if (violation > options_.improvement * previous_ + options_.slack) {
      factor_ = std::min(factor_ * options_.growth, options_.limit);
    }
    previous_ = violation;
    return factor_;
  }

  void reset() { *this = GrowOnStall(options_); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(factor_, previous_);
  }

 private:
  GrowOnStallOptions options_;
  double factor_ = 1;
  double previous_ = infinity;
};

}  // namespace hestenes
