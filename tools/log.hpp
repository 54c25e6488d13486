#pragma once

#include <cstdio>
#include <string>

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
      std::printf("%td variables, %td constraints\n\n%6s %16s %12s %13s %16s\n", now.x.size(),
                  now.constraints.size(), "iter", "objective", "feasibility", "stationarity",
                  "complementarity");
    }
    const Count stride = now.iteration < 100 ? 1 : now.iteration < 1000 ? 10 : 100;
    if (now.iteration % stride != 0 && now.status == Status::running) return;
    std::printf("%6lld %16.8e %12.1e %13.1e %16.1e\n", static_cast<long long>(now.iteration),
                sense_ * now.objective, now.residuals.feasibility, now.residuals.stationarity,
                now.residuals.complementarity);
    if (now.status != Status::running) std::printf("%s\n\n", std::string(name(now.status)).c_str());
  }

 private:
  bool enabled_;
  double sense_;
};

}  // namespace hestenes::cli
