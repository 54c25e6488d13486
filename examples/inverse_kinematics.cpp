// Inverse kinematics: a six-joint arm follows a circle with its tool pointing down, within its
// joint limits, and moves as little as it can. Then it is asked for a point that it cannot reach.

#include <Eigen/Geometry>
#include <hestenes/hestenes.hpp>
#include <iostream>
#include <numbers>

namespace hs = hestenes;
using Joints = hs::Vector<double, 6>;

/// The tool's position, then the first two entries of the direction in which it points.
auto tool(const auto& angles) {
  using Number = hs::NumberOf<decltype(angles)>;
  constexpr std::array axes{2, 1, 1, 2, 1, 0};
  constexpr std::array lengths{0.3, 0.4, 0.2, 0.2, 0.05, 0.1};
  hs::Matrix<Number, 3, 3> frame = Eigen::Matrix3d::Identity();
  hs::Vector<Number, 5> pose = hs::Vector<Number, 5>::Zero();
  for (int joint = 0; joint < 6; ++joint) {
    const auto axis = hs::Vector<Number, 3>::Unit(axes[joint]);
    frame *= Eigen::AngleAxis<Number>(angles[joint], axis).toRotationMatrix();
    pose.head(3) += lengths[joint] * frame.col(2);
  }
  pose.tail(2) = frame.col(2).head(2);
  return pose;
}

int main() {
  Joints current{{0, 0.5, 1.2, 0, 1.2, 0}};
  hs::Vector<double, 5> target = hs::Vector<double, 5>::Zero();

  // The functions capture `current` and `target` by reference, so each solve sees their new values.
  hs::Solver solver(
      hs::minimize<6>([&](const auto& angles) { return (angles - current).squaredNorm(); })
          .subject_to(hs::equal([&](const auto& angles) {
                        return (tool(angles) - target).eval();
                      }).named("tool pose"))
          .within(hs::Box(-2.5, 2.5)));

  double worst = 0;
  hs::Count iterations = 0;
  constexpr int points = 100;
  for (int k = 0; k < points; ++k) {
    const double turn = 2 * std::numbers::pi * k / points;
    target.head<3>() << 0.5 + 0.1 * std::cos(turn), 0.1 * std::sin(turn), 0.4;
    const auto& result = solver.solve(current);
    if (!result.solved()) return std::cout << result, 1;
    current = result.x;
    worst = std::max(worst, (tool(current) - target).norm());
    iterations += result.iterations;
  }
  std::cout << points << " poses in " << iterations << " iterations, with errors up to " << worst
            << "\n\nTwo metres away: ";

  target[0] = 2;
  const auto& beyond = solver.solve(current);
  std::cout << beyond;
  return worst < 1e-5 && beyond.status == hs::Status::infeasible ? 0 : 1;
}
