// Robust multi-task learning with task priority: minimise the worst-case loss of one task while
// that of another stays below a threshold. Four methods are compared on the metrics of the iDB-PD
// paper.
//
//   robust_multitask [data.csv [steps]]
//
// The CSV has features x1, x2, ... and 0/1 labels y1, y2, ..., of which each task takes half; or
// 8×8 images p0 ... p63 and their `digit`, which are overlaid in pairs.

#include <format>
#include <iostream>
#include <sstream>

#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/methods/primal_dual/primal_dual.hpp"
#include "hestenes/methods/semi_infinite/discretization.hpp"
#include "hestenes/methods/semi_infinite/gdma.hpp"
#include "hestenes/methods/semi_infinite/idb_pd.hpp"
#include "hestenes/methods/semi_infinite/working_set_barrier.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "support/csv.hpp"
#include "support/robust_tasks.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd, Eigen::VectorXd;

/// Image i goes to the top left of a 10×10 canvas, and one from the second half to the bottom
/// right.
support::TwoTasks overlaid_digits(const support::Table& table) {
  const MatrixXd images = table.matrix(table.numbered("p")) / 16;
  const MatrixXd classes = table.one_hot("digit");
  hs::require(images.cols() == 64 && images.rows() >= 2,
              "digits need 2 rows and columns p0 to p63");
  const hs::Index half = images.rows() >= 1400 ? 900 : images.rows() / 2;
  const hs::Index pairs = std::min<hs::Index>(500, half);
  support::TwoTasks data{
      MatrixXd(pairs, 100), {classes.topRows(pairs), classes.middleRows(half, pairs)}, true};
  for (hs::Index i = 0; i < pairs; ++i) {
    MatrixXd canvas = MatrixXd::Zero(10, 10);
    canvas.topLeftCorner(8, 8) = images.row(i).reshaped(8, 8);
    auto corner = canvas.bottomRightCorner(8, 8);
    corner = corner.cwiseMax(images.row(half + i).reshaped(8, 8));
    data.features.row(i) = canvas.reshaped();
  }
  return data;
}

support::TwoTasks read_tasks(const std::string& path) {
  const support::Table table = support::read_csv(path);
  if (table.has("digit")) return overlaid_digits(table);
  const MatrixXd labels = table.matrix(table.numbered("y"));
  const MatrixXd features = table.matrix(table.numbered("x"));
  hs::require(features.size() > 0 && labels.cols() >= 2 &&
                  (labels.array() * (1 - labels.array()) == 0).all(),
              path, " needs columns x1, ... and at least two columns y1, y2, ... of 0 and 1");
  const hs::Index half = labels.cols() / 2;
  return {features, {labels.leftCols(half), labels.rightCols(labels.cols() - half)}};
}

/// A method's result, measured from x alone with the least-squares multiplier.
struct Score {
  std::string settings;
  double objective = 0;
  double stationarity = hs::infinity;
  double infeasibility = 0;
  double slackness = 0;
  hs::Index passes = 0;

  [[nodiscard]] double worst() const { return std::max({stationarity, infeasibility, slackness}); }
};

std::ostream& operator<<(std::ostream& out, const Score& score) {
  return out << std::format("{:10.4f}{:15.1e}{:15.1e}{:15.1e}{:9}  {}\n", score.objective,
                            score.stationarity, score.infeasibility, score.slackness, score.passes,
                            score.settings);
}

int main(int count, char** arguments) try {
  int steps = count > 1 ? 3000 : 600;
  if (count > 2) {
    std::istringstream text(arguments[2]);
    hs::require(text >> steps && text.eof() && steps >= 200,
                "steps must be a whole number of at least 200, but is ", arguments[2]);
  }
  support::TwoTaskNetwork network(
      count > 1 ? read_tasks(arguments[1]) : support::synthetic_tasks(60, 6), 8);
  const support::RobustLoss first{.network = &network, .task = 0, .decay = 0.01};
  support::RobustLoss second{.network = &network, .task = 1};
  second.threshold = support::brief_training(second);
  const auto problem = support::task_priority(first, second);
  std::cout << network.samples() << " samples, " << network.size() << " weights, threshold "
            << second.threshold << '\n';

  // Each method keeps its best setting.
  const auto attempt = [&](Score& best, const auto& method, hs::Options options, auto... settings) {
    const hs::Index before = network.forward_passes();
    const auto result = hs::solve(problem, network.initial_weights(), method, options);
    std::ostringstream text;
    (text << ... << settings) << result.status;
    VectorXd p, a;
    const double objective = first.worst(result.x, p);
    const double excess = second.worst(result.x, a);
    const double multiplier = hs::single_row_multiplier(a.squaredNorm(), -hs::infinity, a.dot(p));
    const Score score{text.str(),
                      objective,
                      (p + multiplier * a).norm(),
                      std::max(excess, 0.0),
                      std::abs(multiplier * excess),
                      network.forward_passes() - before};
    if (score.worst() < best.worst()) best = score;
  };
  Score barrier, fixed, discretized, usual;
  for (const double step : {0.001, 0.01, 0.1}) {
    const hs::GradientDescent descent({.step = step});
    for (const double alpha : {0.1, 1.0}) {
      attempt(barrier, hs::IdbPd(descent, hs::ExperimentSchedule({.barrier = alpha})),
              {.max_iterations = steps}, "step ", step, ", alpha ", alpha, ", ");
    }
    for (const double weight : {1.0, 10.0}) {
      attempt(fixed, hs::Gdma(descent, {.weight = weight}), {.max_iterations = steps}, "step ",
              step, ", rho ", weight, ", ");
    }
    for (const double dual : {0.01, 0.1}) {
      const hs::PrimalDual inner(descent, hs::GradientAscent({.step = dual}));
      attempt(discretized, hs::Discretization(inner, {.inner_iterations = 200, .points = 16}),
              {.max_iterations = steps / 200}, "step ", step, ", dual step ", dual, ", ");
    }
  }
  attempt(usual, hs::WorkingSetBarrier(), {});
  std::cout << "method          objective   stationarity  infeasibility      slackness   passes\n"
            << "iDB-PD         " << barrier << "GDMA           " << fixed << "discretisation "
            << discretized << "default        " << usual;
  return usual.worst() < 1e-4 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
