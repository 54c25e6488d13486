// One step of constrained training: a network 100 → 64 tanh → 1 in float, batches of 128, mean
// cross-entropy under a bound of 0.05 on the gap between two groups' mean scores. Adam and PI
// control come from `Trainer` or by hand, around the same forward and backward pass.

#include "by_hand.hpp"
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/observe/csv_trace.hpp"
#include "hestenes/observe/trace.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/training/trainer.hpp"
#include "support/random.hpp"

namespace {

namespace hs = hestenes;
using hs::Index;
using One = hs::Vector<float, 1>;

constexpr Index inputs = 100;
constexpr Index hidden = 64;
constexpr Index batch = 128;
constexpr Index batches = 64;
constexpr int rounds = 30;

/// One column a sample. The odd ones form the second group.
struct Data {
  Data() {
    support::Random random(0);
    features = random.normal_matrix(inputs, batch * batches).cast<float>();
    for (Index k = 0; k < features.cols(); ++k) {
      features(0, k) += k % 2 == 1 ? 1.0F : -1.0F;
      const double merit = features(0, k) + features.col(k).segment(1, 10).sum() / std::sqrt(10.0);
      labels[k] = merit + random.normal() / 2 > 0 ? 1.0F : 0.0F;
    }
    for (Index k = 0; k < batch; ++k) contrast[k] = (k % 2 == 1 ? 2.0F : -2.0F) / batch;
  }

  Eigen::MatrixXf features;
  Eigen::ArrayXf labels{batch * batches};
  Eigen::ArrayXf contrast{batch};
};

struct Layers {
  Eigen::MatrixXf first{hidden, inputs};
  Eigen::VectorXf first_bias = Eigen::VectorXf::Zero(hidden);
  Eigen::VectorXf second{hidden};
  Eigen::VectorXf second_bias = Eigen::VectorXf::Zero(1);
};

struct Network {
  explicit Network(const Data& source) : data(source) {
    support::Random random(1);
    values.first = random.uniform_matrix(hidden, inputs, -0.1, 0.1).cast<float>();
    values.second = random.uniform_vector(hidden, -0.125, 0.125).cast<float>();
  }

  [[gnu::noinline]] void forward(Index number) {
    activations.noalias() = values.first * data.features.middleCols(number * batch, batch);
    activations.colwise() += values.first_bias;
    activations = activations.array().tanh();
    logits.matrix().noalias() = activations.transpose() * values.second;
    logits += values.second_bias[0];
    scores = 1 / (1 + (-logits).exp());
    loss = ((1 + logits.exp()).log() - data.labels.segment(number * batch, batch) * logits).mean();
    gap = (data.contrast * scores).sum();
  }

  [[gnu::noinline]] void backward(Index number, float weight) {
    logits = (scores - data.labels.segment(number * batch, batch)) / float{batch} +
             weight * data.contrast * scores * (1 - scores);
    gradients.second.noalias() = activations * logits.matrix();
    gradients.second_bias[0] = logits.sum();
    gradients.first_bias.setZero();
    for (Index k = 0; k < batch; ++k) {
      auto column = activations.col(k).array();
      column = logits[k] * values.second.array() * (1 - column.square());
      gradients.first_bias += activations.col(k);
    }
    gradients.first.noalias() =
        activations * data.features.middleCols(number * batch, batch).transpose();
  }

  /// Calls `visit(values, gradient)` for each tensor.
  template <class Visitor>
  void each(Visitor visit) {
    visit(values.first, gradients.first);
    visit(values.first_bias, gradients.first_bias);
    visit(values.second, gradients.second);
    visit(values.second_bias, gradients.second_bias);
  }

  const Data& data;
  Layers values;
  Layers gradients;
  Eigen::MatrixXf activations{hidden, batch};
  Eigen::ArrayXf logits{batch};
  Eigen::ArrayXf scores{batch};
  float loss = 0;
  float gap = 0;
};

struct ByHand : Network {
  explicit ByHand(const Data& source) : Network(source) {
    each([&](auto& tensor, auto&) { optimizers.emplace_back(tensor.size(), 1e-3F); });
  }

  void epoch() {
    for (Index number = 0; number < batches; ++number) {
      forward(number);
      const float change = gap - previous.value_or(gap);
      previous = gap;
      multiplier = std::max(multiplier + 0.05F * (gap - 0.05F) + 0.05F * change, 0.0F);
      backward(number, multiplier);
      auto optimizer = optimizers.begin();
      each([&](auto& tensor, auto& slope) { optimizer++->move(tensor.data(), slope.data()); });
    }
  }

  std::vector<bench::HandAdam<float>> optimizers;
  std::optional<float> previous;
  float multiplier = 0;
};

struct WithTrainer : Network {
  explicit WithTrainer(const Data& source) : Network(source) {
    each([&](auto& tensor, auto& slope) { trainer.add(tensor, slope); });
  }

  template <class... Observers>
  void epoch(Observers&... observers) {
    for (Index number = 0; number < batches; ++number) {
      forward(number);
      backward(number, trainer.weigh(One(gap))[0]);
      trainer.step();
      (observers(trainer.progress(loss)), ...);
    }
  }

  hs::Trainer<float, hs::Adam<>, hs::OptimisticAscent<>> trainer{
      hs::Adam({.step = 1e-3}),
      {hs::OptimisticAscent({.step = 0.05, .optimism = 0.05}), One(-hs::infinite<float>),
       One(0.05F)}};
};

void training(benchmark::State& state) {
  const Data data;
  WithTrainer ours(data);
  ByHand hand(data);
  bench::race(state, rounds, batches, [&] { ours.epoch(); },
              {{"hand loop", [&] { hand.epoch(); }}});
  if (!ours.values.first.isApprox(hand.values.first, 1e-3F)) state.SkipWithError("the runs differ");
}

void tracing(benchmark::State& state, auto observer) {
  const Data data;
  WithTrainer ours(data);
  bench::race(state, rounds, batches, [&] { ours.epoch(observer); },
              {{"no trace", [&] { ours.epoch(); }}});
}

/// 16 rows a step, drawn from few or many.
void sampled_rows(benchmark::State& state, Index rows) {
  hs::DualState dual(hs::OptimisticAscent({.step = 0.01}),
                     Eigen::VectorXf::Constant(rows, -hs::infinite<float>),
                     Eigen::VectorXf::Zero(rows));
  support::Random random(2);
  std::array<hs::Observation<float>, 16> sample{};
  const auto step = [&] {
    for (auto& each : sample) each = {random.index(rows), 1};
    benchmark::DoNotOptimize(dual.update(sample).data());
  };
  bench::report(state, {bench::measure(step).seconds});
}

[[maybe_unused]] const bool registered = [] {
  using bench::add, bench::ours, bench::State;
  add("training step", ours, "Trainer, float", training);
  add("traced training step", ours, "Trace, float",
      [](State& state) { tracing(state, hs::Trace()); });
  add("traced training step", ours, "CsvTrace, float", [](State& state) {
    std::ostringstream text;
    tracing(state, hs::CsvTrace(text));
  });
  for (const Index rows : {1000, 1'000'000, 10'000'000}) {
    add("dual step on 16 of " + std::to_string(rows) + " rows", ours, "DualState, float",
        [=](State& state) { sampled_rows(state, rows); });
  }
  return true;
}();

}  // namespace
