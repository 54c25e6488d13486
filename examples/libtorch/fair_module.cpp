// A LibTorch model under a rate constraint. LibTorch differentiates and steps the parameters as
// usual; Hestenes keeps the multiplier, and tells the loss how much the constraint weighs.
//
//   example_libtorch            on data of its own
//   example_libtorch data.csv   on a file with a header, the columns x1, x2, …, and the columns
//                               group and label as 0 or 1

#include <torch/torch.h>

#include <hestenes/dual/dual_state.hpp>
#include <hestenes/dual/optimistic_ascent.hpp>
#include <print>

#include "support/csv.hpp"

namespace hs = hestenes;
using One = hs::Vector<double, 1>;

struct Data {
  torch::Tensor features;
  torch::Tensor group;
  torch::Tensor labels;
};

Data synthetic() {
  const auto group = torch::rand({4096}).gt(0.5).to(torch::kFloat);
  const auto features = torch::randn({4096, 6}) + 0.4 * group.unsqueeze(1);
  return {features, group, (features.sum(1) + torch::randn({4096})).gt(1).to(torch::kFloat)};
}

Data read(const std::string& path) {
  const auto table = support::read_csv(path);
  const auto tensor = [](const Eigen::MatrixXd& columns) {
    Eigen::MatrixXf values = columns.cast<float>();
    return torch::from_blob(values.data(), {values.cols(), values.rows()}).t().clone();
  };
  return {tensor(table.matrix(table.numbered("x"))), tensor(table.binary("group")).flatten(),
          tensor(table.binary("label")).flatten()};
}

/// The mean of the values in the group, less their mean outside it. NaN if either side is empty.
torch::Tensor gap(const torch::Tensor& values, const torch::Tensor& group) {
  return (values * group).sum() / group.sum() - (values * (1 - group)).sum() / (1 - group).sum();
}

/// Returns the gap between the groups' rates of acceptance.
double train(const Data& data, double largest_gap) {
  torch::nn::Sequential model(torch::nn::Linear(data.features.size(1), 16), torch::nn::Tanh(),
                              torch::nn::Linear(16, 1));
  torch::optim::Adam optimizer(model->parameters(), 0.01);
  hs::DualState dual(hs::OptimisticAscent({.step = 0.02, .optimism = 0.2, .smoothing = 0.9}),
                     One(-largest_gap), One(largest_gap));

  // A falling learning rate lets the last iterate settle on the bound.
  torch::optim::StepLR schedule(optimizer, 250, 0.6);

  for (int step = 0; step < 2500; ++step) {
    const auto batch = torch::randint(data.labels.size(0), {512}, torch::kLong);
    const auto group = data.group.index_select(0, batch);
    const auto logits = model->forward(data.features.index_select(0, batch)).flatten();
    auto loss = torch::binary_cross_entropy_with_logits(logits, data.labels.index_select(0, batch));

    // The true rates drive the multiplier, and their smooth stand-in enters the loss.
    const auto true_gap = gap(logits.gt(0), group).item<double>();
    if (std::isfinite(true_gap)) {
      loss = loss + dual.update(One(true_gap))[0] * gap(logits.sigmoid(), group);
    }
    optimizer.zero_grad();
    loss.backward();
    optimizer.step();
    schedule.step();
  }

  const auto accepted = model->forward(data.features).flatten().gt(0);
  const auto reached = gap(accepted, data.group).item<double>();
  std::println("gap allowed {:.2f}, reached {:.3f}, accuracy {:.3f}, multiplier {:.3f}",
               largest_gap, reached,
               accepted.eq(data.labels).to(torch::kFloat).mean().item<double>(), dual.weights()[0]);
  return reached;
}

int main(int count, char** arguments) try {
  torch::manual_seed(1);
  torch::set_num_threads(1);
  const Data data = count > 1 ? read(arguments[1]) : synthetic();
  train(data, 1);
  return std::abs(train(data, 0.1)) < 0.115 ? 0 : 1;
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 2;
}
