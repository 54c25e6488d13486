#pragma once

#include <cmath>
#include <numbers>

#include "hestenes/schedule/concepts.hpp"

namespace hestenes {

struct StepDecayOptions {
  double factor = 0.5;
  Count every = 1;
};

/// factor^⌊t / every⌋, which is exponential decay for `every` = 1.
class StepDecay {
 public:
  explicit StepDecay(StepDecayOptions options) : options_(options) {
    require(options.factor > 0 && options.factor <= 1,
            "StepDecay factor must lie in (0, 1], but is ", options.factor);
    require(options.every >= 1, "StepDecay every must be at least 1, but is ", options.every);
  }

  double operator()(Count iteration) const {
    const Count drops = iteration / options_.every;
    return std::pow(options_.factor, static_cast<double>(drops));
  }

 private:
  StepDecayOptions options_;
};

struct PowerDecayOptions {
  double power = 0.5;
  double delay = 1;
};

/// (1 + t / delay)^−power. A power in (0.5, 1] averages out the noise of mini-batches.
class PowerDecay {
 public:
  explicit PowerDecay(PowerDecayOptions options = {}) : options_(options) {
    require_nonnegative("PowerDecay power", options.power);
    require_positive("PowerDecay delay", options.delay);
  }

  double operator()(Count iteration) const {
    return std::pow(1 + static_cast<double>(iteration) / options_.delay, -options_.power);
  }

 private:
  PowerDecayOptions options_;
};

/// A passage from the factor 1 to `last`, which then stays.
struct RampOptions {
  Count iterations = 0;
  double last = 0;
};

namespace detail {

class Ramp {
 public:
  explicit Ramp(RampOptions options) : options_(options) {
    require(options.iterations >= 1, "a ramp's iterations must be at least 1, but is ",
            options.iterations);
    require_nonnegative("a ramp's last factor", options.last);
  }

 protected:
  [[nodiscard]] double elapsed(Count iteration) const {
    return std::min(1.0, static_cast<double>(iteration) / static_cast<double>(options_.iterations));
  }

  [[nodiscard]] double blend(double part) const { return (1 - part) + part * options_.last; }

 private:
  RampOptions options_;
};

}  // namespace detail

/// From 1 to `last` along a line.
struct LinearRamp : detail::Ramp {
  explicit LinearRamp(RampOptions options) : Ramp(options) {}

  double operator()(Count iteration) const { return blend(elapsed(iteration)); }
};

/// From 1 to `last` along half a period of the cosine.
struct CosineRamp : detail::Ramp {
  explicit CosineRamp(RampOptions options) : Ramp(options) {}

  double operator()(Count iteration) const {
    return blend((1 - std::cos(std::numbers::pi * elapsed(iteration))) / 2);
  }
};

}  // namespace hestenes
