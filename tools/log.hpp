#pragma once

#include <print>

#include "hestenes/driver/concepts.hpp"

namespace hestenes::cli {

/// A line for each of the first iterations, then for fewer and fewer, and for the last.
class Log {
 public:
  /// `sense` is −1 for a model that maximises.
  Log(bool enabled, double sense) : enabled_(enabled), sense_(sense) {}

  void operator()(const Progress<double>& now) const {
    if (!enabled_) return;
    if (now.iteration == 0) {
      std::println("{} variables, {} constraints\n\n{:>6} {:>16} {:>12} {:>13} {:>16}",
                   now.x.size(), now.constraints.size(), "iter", "objective", "feasibility",
                   "stationarity", "complementarity");
    }
    const Count stride = now.iteration < 100 ? 1 : now.iteration < 1000 ? 10 : 100;
    if (now.iteration % stride != 0 && now.status == Status::running) return;
    std::println("{:6} {:16.8e} {:12.1e} {:13.1e} {:16.1e}", now.iteration, sense_ * now.objective,
                 now.residuals.feasibility, now.residuals.stationarity,
                 now.residuals.complementarity);
    if (now.status != Status::running) std::println("{}\n", name(now.status));
  }

 private:
  bool enabled_;
  double sense_;
};

}  // namespace hestenes::cli
