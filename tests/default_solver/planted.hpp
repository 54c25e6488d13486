#pragma once

#include <vector>

#include "hestenes/core/reduce.hpp"
#include "support/random.hpp"

namespace default_solver::planted {

using Eigen::Index;
using Eigen::VectorXd;
using hestenes::infinity;

/// lower ≤ slopeᵀd + ½·Σ bendⱼ·dⱼ² + ripple·Σ sin²dⱼ ≤ upper, with d = x − centre.
struct Quadric {
  VectorXd centre, slope, bend;
  double ripple = 0;
  double lower = -infinity;
  double upper = infinity;

  /// Variable j is given as unitsⱼ·xⱼ.
  template <class T>
  T operator()(const T* x, const VectorXd& units) const {
    using std::sin;
    T total = 0;
    for (Index j = 0; j < centre.size(); ++j) {
      const T d = x[j] / units[j] - centre[j];
      total += d * (slope[j] + bend[j] / 2 * d);
      if (ripple != 0) total += ripple * sin(d) * sin(d);
    }
    return total;
  }

  [[nodiscard]] double value(const VectorXd& x) const {
    return (*this)(x.data(), VectorXd::Ones(x.size()));
  }

  [[nodiscard]] VectorXd gradient(const VectorXd& x) const {
    const Eigen::ArrayXd d = x - centre;
    return slope.array() + bend.array() * d + ripple * (2 * d).sin();
  }
};

enum class Kind { convex, nonconvex, degenerate, redundant, infeasible, unbounded };

/// How many powers of ten, either way, the solver's view of the problem may be scaled by.
struct Orders {
  double objective = 0;
  double rows = 0;
  double variables = 0;
};

/// A random problem with a chosen KKT point, contradiction or ray. Function 0 is the objective.
/// The solver sees function i times `scales[i]`, and variable j times `units[j]`.
struct Planted {
  VectorXd solution, start, lowest, highest, scales, units;
  std::vector<Quadric> functions;

  Planted(Kind kind, int seed, const Orders& orders = {}) {
    support::Random random(seed);
    const Index n = 2 + random.index(seed % 10 == 9 ? 30 : 7);
    solution = random.uniform_vector(n);
    start = solution + 2 * random.normal_vector(n);
    if (seed % 4 == 3) start.setZero();
    const bool convex = kind != Kind::nonconvex;
    const double room = convex && seed % 3 == 2 ? infinity : 3;
    lowest = solution.array() - room, highest = solution.array() + room;
    functions.push_back({solution, VectorXd::Zero(n),
                         random.uniform_vector(n, convex ? 0.5 : -1, 3), convex ? 0.0 : 0.5});
    add_rows(kind, random);
    if (kind == Kind::infeasible) add_contradiction(random);
    if (kind == Kind::unbounded) open_ray(random);

    const auto powers = [&](Index count, double most) -> VectorXd {
      return Eigen::pow(10.0, random.uniform_vector(count, -most, most).array());
    };
    scales = powers(std::ssize(functions), orders.rows);
    scales[0] = powers(1, orders.objective)[0];
    units = powers(n, orders.variables);
  }

  /// The worst first-order condition of the unscaled problem, at the solver's x and multipliers.
  [[nodiscard]] double residual(const VectorXd& found, const VectorXd& multipliers) const {
    const VectorXd x = found.cwiseQuotient(units);
    VectorXd gradient = functions[0].gradient(x);
    double worst = 0;
    // A force against a bound at some distance, from a row or from the box.
    const auto unsupported = [](double force, double room) {
      return std::abs(force) * std::min(1.0, room);
    };
    for (Index i = 1; i < scales.size(); ++i) {
      const Quadric& row = functions[i];
      const double y = multipliers[i - 1] * scales[i] / scales[0];
      const double above = row.value(x) - row.lower;
      const double below = row.upper - row.value(x);
      gradient += y * row.gradient(x);
      worst = std::max({worst, -above, -below, unsupported(y, y > 0 ? below : above)});
    }
    for (Index j = 0; j < x.size(); ++j) {
      const double above = x[j] - lowest[j];
      const double below = highest[j] - x[j];
      worst = std::max(
          {worst, -above, -below, unsupported(gradient[j], gradient[j] > 0 ? above : below)});
    }
    return worst;
  }

  /// The same problem, with its variables and its rows in reverse order.
  [[nodiscard]] Planted reversed() const {
    Planted other = *this;
    for (VectorXd* entries :
         {&other.solution, &other.start, &other.lowest, &other.highest, &other.units}) {
      entries->reverseInPlace();
    }
    for (Quadric& function : other.functions) {
      for (VectorXd* entries : {&function.centre, &function.slope, &function.bend}) {
        entries->reverseInPlace();
      }
    }
    std::reverse(other.functions.begin() + 1, other.functions.end());
    other.scales.tail(scales.size() - 1).reverseInPlace();
    return other;
  }

 private:
  void add_rows(Kind kind, support::Random& random) {
    const Index n = solution.size();
    const bool convex = kind != Kind::nonconvex;
    Index room = n;  // for active rows and bounds
    if (random.index(2) == 0) {
      lowest[0] = solution[0];
      functions[0].slope[0] = kind == Kind::degenerate ? 0 : 1;
      --room;
    }
    for (Index count = 1 + random.index(2 * n); count > 0; --count) {
      const bool active = room > 0 && random.index(3) > 0;
      const bool equality = active && random.index(3) == 0;
      const double curvature = convex && equality ? 0 : random.uniform();
      const Quadric row{solution,
                        random.normal_vector(n),
                        curvature * random.uniform_vector(n, convex ? 0 : -1, 1),
                        0,
                        equality ? 0 : -infinity,
                        active ? 0 : random.uniform(0.2, 2)};
      const bool weak = !active || (kind == Kind::degenerate && random.index(2) == 0);
      functions[0].slope -= (weak ? 0 : random.uniform(0.2, 2)) * row.slope;
      functions.insert(functions.end(), kind == Kind::redundant && active ? 2 : 1, row);
      room -= active ? 1 : 0;
    }
  }

  /// A ball, and a half-space beyond it.
  void add_contradiction(support::Random& random) {
    const VectorXd zero = VectorXd::Zero(solution.size());
    functions.push_back({solution, zero, VectorXd::Constant(zero.size(), 2), 0, -infinity, 1});
    functions.push_back({solution, random.normal_vector(zero.size()).normalized(), zero, 0,
                         1 + std::pow(10, random.uniform(-3, 0)), infinity});
  }

  /// Makes every function linear, with the objective falling along a ray that no row blocks.
  void open_ray(support::Random& random) {
    const VectorXd ray = random.uniform_vector(solution.size(), 0.1, 1).normalized();
    highest.setConstant(infinity);
    for (Quadric& function : functions) {
      function.bend.setZero();
      const double rise = function.slope.dot(ray);
      if (rise > 0 || function.lower == function.upper) function.slope -= rise * ray;
    }
    functions[0].slope -= random.uniform(0.01, 1) * ray;
  }
};

}  // namespace default_solver::planted
