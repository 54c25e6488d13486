// A classifier of 8×8 images in which at most 15% of the first layer's weights are not zero. You
// state the density, and the multiplier finds the strength of the ℓ₁ term that gives it.
//
//   sparse_network              on images of its own
//   sparse_network digits.csv   on the UCI digits: a header, p0 … p63 from 0 to 16, and digit

#include <hestenes/hestenes.hpp>
#include <print>

#include "support/csv.hpp"
#include "support/network.hpp"

namespace hs = hestenes;
using Eigen::MatrixXd;
using Eigen::MatrixXf;
using One = hs::Vector<float, 1>;

constexpr hs::Index classes = 10;

/// A column for each image.
struct Images {
  MatrixXf pixels;
  MatrixXf labels;  ///< 1 in the row of the class

  [[nodiscard]] Images part(hs::Index first, hs::Index count) const {
    return {pixels.middleCols(first, count), labels.middleCols(first, count)};
  }
};

Images synthetic() {
  support::Random random(1);
  const MatrixXd labels = MatrixXd::Identity(classes, classes).replicate(1, 180);
  const MatrixXd shapes = random.uniform_matrix(64, classes, 0, 1);
  const MatrixXd pixels = shapes * labels + 0.4 * random.normal_matrix(64, labels.cols());
  return {pixels.cast<float>(), labels.cast<float>()};
}

Images digits(const std::string& path) {
  const auto table = support::read_csv(path);
  hs::require(table.rows() >= 5, path, " needs at least 5 images");
  Images images{table.matrix(table.numbered("p")).transpose().cast<float>() / 16,
                MatrixXf::Zero(classes, table.rows())};
  const Eigen::VectorXd digit = table.numbers("digit");
  for (hs::Index j = 0; j < digit.size(); ++j) {
    hs::require(digit[j] >= 0 && digit[j] < classes && digit[j] == std::floor(digit[j]),
                "digit must be one of 0 to 9, but is ", digit[j]);
    images.labels(static_cast<hs::Index>(digit[j]), j) = 1;
  }
  return images;
}

MatrixXf softmax(const MatrixXf& logits) {
  const Eigen::ArrayXXf odds = (logits.rowwise() - logits.colwise().maxCoeff()).array().exp();
  return odds.rowwise() / odds.colwise().sum();
}

struct Score {
  Score(support::Network& network, const Images& images) {
    const MatrixXf chances = softmax(network.forward(images.pixels));
    const Eigen::ArrayXXf given = chances.cwiseProduct(images.labels).colwise().sum();
    loss = -given.log().mean();
    accuracy = (given == chances.colwise().maxCoeff().array()).cast<float>().mean();
  }

  float loss;
  float accuracy;
};

float density(const MatrixXf& weights) { return (weights.array() != 0).cast<float>().mean(); }

support::Network train(const Images& images, float most) {
  support::Random random(2);
  support::Network network(images.pixels.rows(), 32, classes, random);
  // The trainer moves `latent`. The network's weights are its entries shrunk towards 0, so that
  // small ones vanish exactly, and the gradient passes straight through.
  MatrixXf latent = network.hidden.weights;
  const auto shrink = [&] {
    network.hidden.weights = latent - latent.cwiseMin(0.05F).cwiseMax(-0.05F);
  };

  const int steps = 4000;
  const hs::Tightening updater(hs::OptimisticAscent({.step = 0.05, .optimism = 5}), 1 - most,
                               hs::CosineRamp({.iterations = steps / 4}));
  hs::Trainer trainer(hs::Adam({.step = 0.01}, hs::CosineRamp({.iterations = steps, .last = 0.1})),
                      hs::DualState(updater, One(-hs::infinite<float>), One(most)),
                      {.keep_best = true});
  trainer.add(latent, network.hidden.weight_gradient);
  trainer.add(network.hidden.biases, network.hidden.bias_gradient);
  trainer.add(network.output.weights, network.output.weight_gradient);
  trainer.add(network.output.biases, network.output.bias_gradient);

  for (int step = 1; step <= steps; ++step) {
    shrink();
    const One true_density(density(network.hidden.weights));
    if (step % 20 == 0) trainer.offer(Score(network, images).loss, true_density);
    const auto batch = support::draw_batch(random, images.pixels.cols(), 64);
    const MatrixXf inputs = support::pick(images.pixels, batch);
    const MatrixXf misses = softmax(network.forward(inputs)) - support::pick(images.labels, batch);
    network.backward(inputs, misses / batch.size());
    // The mean magnitude is the smooth stand-in for the density.
    const float strength = trainer.weigh(true_density)[0] / static_cast<float>(latent.size());
    network.hidden.weight_gradient += strength * latent.cwiseSign();
    trainer.step();
  }
  trainer.load_best();
  shrink();
  return network;
}

int main(int count, char** arguments) try {
  const Images all = count > 1 ? digits(arguments[1]) : synthetic();
  const hs::Index kept = all.pixels.cols() / 5;
  const Images training = all.part(0, all.pixels.cols() - kept);
  const Images held_out = all.part(training.pixels.cols(), kept);

  std::println("density allowed   reached   training accuracy   held-out accuracy");
  bool right = true;
  for (const float most : {1.0F, 0.15F}) {
    support::Network network = train(training, most);
    const float reached = density(network.hidden.weights);
    const float accuracy = Score(network, held_out).accuracy;
    std::println("{:15.2f} {:9.3f} {:19.3f} {:19.3f}", most, reached,
                 Score(network, training).accuracy, accuracy);
    right = right && reached <= most && accuracy > 0.85F;
  }
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
