// A network that must accept each protected group at no less than 80% of the overall rate. A rate
// is a count and has no gradient, so the true rate drives its multiplier and a sigmoid stands in
// for it in the backward pass.
//
//   fair_rates                      on data of its own
//   fair_rates train.csv test.csv   on the UCI Adult census data: a header, any numeric or text
//                                   columns, among them sex, race, and income_gt_50k as 0 or 1

#include <hestenes/hestenes.hpp>
#include <print>

#include "support/csv.hpp"
#include "support/network.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using Eigen::RowVectorXf;
using Eigen::VectorXf;

constexpr float least_ratio = 0.8F;
constexpr hs::Index groups = 2;

/// A column for each person.
struct People {
  MatrixXf features;
  MatrixXf labels;   ///< one row of 0 and 1
  MatrixXf members;  ///< a row of 0 and 1 for each group
};

People synthetic(std::uint64_t seed) {
  support::Random random(seed);
  const hs::Index count = 8000;
  MatrixXd features = random.normal_matrix(8, count);
  features.topRows(groups) = (features.topRows(groups).array() > 0.6).cast<double>();
  features.row(2) -= features.topRows(groups).colwise().sum();
  const MatrixXd merit = features.middleRows(2, 3).colwise().sum() + random.normal_matrix(1, count);
  return {features.cast<float>(), (merit.array() > 0.5).cast<float>(),
          features.topRows(groups).cast<float>()};
}

/// Every named column but the label is a feature, and so is each distinct text of a column. The
/// training set fixes the scales and the categories.
People census(const support::Table& table, const support::Table& training) {
  const std::string label = "income_gt_50k";
  MatrixXd features(table.rows(), 0);
  for (const std::string& name : training.names_besides(label)) {
    MatrixXd more;
    if (training.is_numeric(name)) {
      const Eigen::ArrayXd seen = training.numbers(name);
      const double spread = std::sqrt((seen - seen.mean()).square().mean());
      more = (table.numbers(name).array() - seen.mean()) / (spread > 0 ? spread : 1);
    } else {
      more = table.one_hot(name, training.categories(name));
    }
    features.conservativeResize(Eigen::NoChange, features.cols() + more.cols());
    features.rightCols(more.cols()) = more;
  }
  MatrixXd members(table.rows(), groups);
  members << table.binary("sex", "Male", "Female"), table.indicator("race", "Black");
  hs::require(members.col(0).sum() > 0, "some rows must have the sex Female");
  return {features.transpose().cast<float>(), table.binary(label).transpose().cast<float>(),
          members.transpose().cast<float>()};
}

/// Its product with the decisions is 0.8·(overall rate) − (group's rate), a row for each group.
MatrixXf shortfall_weights(const MatrixXf& members) {
  const VectorXf sizes = members.rowwise().sum().cwiseMax(1);
  return least_ratio / static_cast<float>(members.cols()) -
         members.array().colwise() / sizes.array();
}

struct Score {
  Score(support::Network& network, const People& people) {
    const VectorXf accepted =
        (network.forward(people.features).array() > 0).cast<float>().transpose();
    error = (accepted - people.labels.transpose()).cwiseAbs().mean();
    shortfalls = shortfall_weights(people.members) * accepted;
    ratios = least_ratio - shortfalls.array() / accepted.mean();
  }

  float error;
  VectorXf shortfalls;
  VectorXf ratios;
};

support::Network train(const People& people, double largest_shortfall) {
  support::Random random(1);
  support::Network network(people.features.rows(), 16, 1, random);
  const int steps = 3000;
  const hs::DualState dual(hs::OptimisticAscent({.step = 0.05, .optimism = 0.2, .smoothing = 0.9}),
                           VectorXf::Constant(groups, -hs::infinite<float>),
                           VectorXf::Constant(groups, static_cast<float>(largest_shortfall)));
  hs::Trainer trainer(hs::Adam({.step = 0.01}, hs::CosineRamp({.iterations = steps, .last = 0.05})),
                      dual, {.keep_best = true});
  for (auto* layer : {&network.hidden, &network.output}) {
    trainer.add(layer->weights, layer->weight_gradient);
    trainer.add(layer->biases, layer->bias_gradient);
  }

  for (int step = 1; step <= steps; ++step) {
    const auto batch = support::draw_batch(random, people.labels.size(), 256);
    const MatrixXf inputs = support::pick(people.features, batch);
    const MatrixXf members = support::pick(people.members, batch);
    const Eigen::ArrayXXf scores = 1 / (1 + (-network.forward(inputs)).array().exp());

    // A group that this batch lacks keeps its multiplier.
    const Eigen::ArrayX<bool> present = members.rowwise().sum().array() > 0;
    const MatrixXf shortfall =
        present.cast<float>().matrix().asDiagonal() * shortfall_weights(members);
    const VectorXf true_values = shortfall * (scores > 0.5F).cast<float>().matrix().transpose();
    const RowVectorXf pressure = trainer.weigh(true_values, present).transpose() * shortfall;

    const Eigen::ArrayXXf misses = scores - support::pick(people.labels, batch).array();
    network.backward(inputs, misses / batch.size() + pressure.array() * scores * (1 - scores));
    trainer.step();
    if (step % 50 == 0) {
      const Score score(network, people);
      trainer.offer(score.error, score.shortfalls);
    }
  }
  trainer.load_best();
  return network;
}

int main(int count, char** arguments) try {
  hs::require(count == 1 || count == 3, "give a training file and a test file, or neither");
  const auto load = [&](int which) {
    if (count == 1) return synthetic(which);
    return census(support::read_csv(arguments[which]), support::read_csv(arguments[1]));
  };
  const People training = load(1);
  const People held_out = load(2);

  std::println("{} people for training and {} held out, with {} features each",
               training.features.cols(), held_out.features.cols(), training.features.rows());
  std::println("{:<24} accuracy   each group's rate over the overall rate", "");
  bool right = true;
  for (const bool constrained : {false, true}) {
    support::Network network = train(training, constrained ? 0 : hs::infinity);
    for (const People* people : {&training, &held_out}) {
      const Score score(network, *people);
      std::println("{:<13} {:<10} {:8.4f}   {:.3f}  {:.3f}",
                   constrained ? "constrained" : "unconstrained",
                   people == &training ? "training" : "held out", 1 - score.error, score.ratios[0],
                   score.ratios[1]);
      const float least = people == &training ? least_ratio : least_ratio - 0.1F;
      if (constrained) right = right && score.ratios.minCoeff() >= least && score.error < 0.25F;
    }
  }
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
