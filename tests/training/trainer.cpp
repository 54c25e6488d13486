#include "hestenes/training/trainer.hpp"

#include "helpers.hpp"
#include "hestenes/dual/gradient_ascent.hpp"
#include "hestenes/dual/optimistic_ascent.hpp"
#include "hestenes/primal/adam.hpp"
#include "hestenes/primal/gradient_descent.hpp"
#include "hestenes/schedule/decay.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/snapshot.hpp"

namespace trainer_tests {

using namespace hestenes;
using namespace hestenes::testing;
using One = Vector<double, 1>;

/// Gradient descent with the step 1, so that a test chooses the points.
struct Scripted {
  explicit Scripted(TrainerOptions options = {})
      : trainer(GradientDescent({.step = 1}), at_most(GradientAscent({.step = 1}), {1}), options) {
    trainer.add(x, gradient);
  }

  void move_to(double point) {
    gradient[0] = x[0] - point;
    trainer.step();
  }

  One x = One::Zero();
  One gradient = One::Zero();
  Trainer<double, GradientDescent<>, GradientAscent<>> trainer;
};

/// minimise ½‖x − 1‖² subject to Σx ≤ 2, with x split over a matrix, a std::vector and a raw array.
struct Split {
  Split()
      : trainer(Adam({.step = 0.02}),
                at_most(OptimisticAscent({.step = 0.02, .optimism = 0.2}), {2}),
                {.averaging = Averaging{.after = 50}, .keep_best = true, .tolerance = 0.1}) {
    trainer.add(matrix, matrix_gradient);
    trainer.add(list, list_gradient);
    trainer.add(Eigen::Map<Eigen::VectorXd>(raw.data(), 3), std::span(raw_gradient));
  }

  void run(int steps) {
    for (int step = 0; step < steps; ++step) {
      const One sum(matrix.sum() + list[0] + raw[0] + raw[1] + raw[2]);
      trainer.offer(-sum[0], sum);
      const double weight = trainer.weigh(sum)[0];
      matrix_gradient = matrix.array() - 1 + weight;
      list_gradient[0] = list[0] - 1 + weight;
      for (std::size_t j = 0; j < raw.size(); ++j) raw_gradient[j] = raw[j] - 1 + weight;
      trainer.step();
    }
  }

  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(2, 2);
  Eigen::MatrixXd matrix_gradient = matrix;
  std::vector<double> list{3};
  std::vector<double> list_gradient{0};
  std::array<double, 3> raw{-1, 0, 1};
  std::array<double, 3> raw_gradient{};
  Trainer<double, Adam<>, OptimisticAscent<>> trainer;
};

TEST_CASE("training moves several tensors in their own buffers, and allocates nothing") {
  Split model;
  CHECK(allocations_in([&] { model.run(1000); }) == 0);
  CHECK(distance(model.matrix, Eigen::MatrixXd::Constant(2, 2, 0.25)) < 1e-6);
  CHECK(distance(vector({model.list[0], model.raw[0], model.raw[2]}), {0.25, 0.25, 0.25}) < 1e-6);
  CHECK(distance(model.trainer.dual().weights(), {0.75}) < 1e-6);
}

TEST_CASE("a restored trainer goes on bit for bit") {
  Split whole;
  whole.run(200);
  Split first;
  first.run(73);
  Split second;
  Snapshot(first.trainer).restore(second.trainer);
  second.run(127);
  CHECK(second.matrix == whole.matrix);
  CHECK(Snapshot(second.trainer) == Snapshot(whole.trainer));
}

TEST_CASE("a gradient that is assigned anew is followed to its new memory") {
  Split model;
  model.matrix_gradient = Eigen::MatrixXd(Eigen::MatrixXd::Ones(2, 2));
  model.list_gradient = std::vector<double>{-1};
  model.trainer.step();
  CHECK(distance(vector({model.matrix(1, 1), model.list[0]}), {-0.02, 3.02}) < 1e-9);
  model.matrix_gradient.setZero(3, 3);
  CHECK(rejects([&] { model.trainer.step(); }, "gradient has 9 entries"));
}

TEST_CASE("NaN in one gradient skips the step of every tensor") {
  Split model;
  model.run(3);
  const Snapshot before(model.trainer);
  model.raw_gradient[2] = std::nan("");
  CHECK(!model.trainer.step());
  CHECK(Snapshot(model.trainer) == before);
}

TEST_CASE("a trainer refuses tensors that do not match") {
  Scripted run;
  Eigen::MatrixXd values(3, 2);
  Eigen::MatrixXd wide(2, 3);
  Eigen::Matrix<double, 3, 2, Eigen::RowMajor> by_rows;
  CHECK(rejects([&] { run.trainer.add(values, run.gradient); }, "gradient has 1 entries"));
  CHECK(rejects([&] { run.trainer.add(values, wide); }, "same shape"));
  CHECK(rejects([&] { run.trainer.add(values, by_rows); }, "storage order"));
  CHECK(rejects([&] { run.trainer.add(wide.row(0), values.col(0)); }, "contiguous"));
  CHECK(rejects([&] { run.trainer.offer(0, run.x); }, "keep_best"));
  CHECK(rejects([&] { run.trainer.load_average(); }, "averaging"));
  run.move_to(1);
  CHECK(rejects([&] { run.trainer.add(values, values); }, "before training"));
}

TEST_CASE("the average covers the steps after the first few") {
  const auto [decay, expected] = GENERATE(std::pair(1.0, 5.0), std::pair(0.5, 6.0));
  Scripted run({.averaging = Averaging{.after = 1, .decay = decay}});
  for (const double point : {100, 2, 4, 9}) run.move_to(point);
  CHECK(run.trainer.with_average([&] { return run.x[0]; }) == expected);
  CHECK(run.x[0] == 9);
  CHECK(rejects([&] { run.trainer.with_average([] { reject("inside"); }); }, "inside"));
  CHECK(run.x[0] == 9);
  run.trainer.load_average();
  CHECK(run.x[0] == expected);
}

TEST_CASE("the best offer is the least violating, and then the feasible one of least objective") {
  Scripted run({.keep_best = true});
  CHECK(rejects([&] { run.trainer.load_best(); }, "offer"));
  const auto offer = [&](double point) {
    run.move_to(point);
    return run.trainer.offer(-point, run.x);
  };
  CHECK(offer(3));
  CHECK(offer(2));
  CHECK(!offer(2.5));
  CHECK(offer(0));
  CHECK(offer(0.75));
  CHECK(!offer(1.25));
  CHECK(!offer(0.5));
  CHECK(!run.trainer.offer(-9, One(std::nan(""))));
  run.trainer.load_best();
  CHECK(run.x[0] == 0.75);
  CHECK(run.trainer.best().iterations == 5);
  CHECK(!run.trainer.best().solved());
}

TEST_CASE("progress describes the rows that the last batch observed") {
  Scripted run;
  run.trainer.weigh(One(3));
  CHECK(run.trainer.progress(7).residuals.violation == 2);
  CHECK(run.trainer.progress(7).multipliers[0] == 2);
  run.trainer.weigh(One(3), std::array{false});
  CHECK(run.trainer.progress(7).residuals.violation == 0);
  CHECK(run.trainer.progress(7).status == Status::running);
}

TEST_CASE("a true rate drives the multiplier of its smooth proxy") {
  // Raise the threshold x as far as 30% of the scores lie below it. The proxy is so blunt that
  // bounding it instead would leave far fewer.
  const Eigen::ArrayXd scores = Eigen::ArrayXd::LinSpaced(200, -1, 1);
  One x = One::Zero();
  One gradient = x;
  Trainer trainer(GradientDescent({.step = 0.05}), at_most(OptimisticAscent({.step = 0.5}), {0.3}));
  trainer.add(x, gradient);
  const auto rate = [&] { return (scores < x[0]).cast<double>().mean(); };
  for (int step = 0; step < 1000; ++step) {
    const Eigen::ArrayXd proxy = 1 / (1 + (scores - x[0]).exp());
    gradient[0] = x[0] - 1 + trainer.weigh(One(rate()))[0] * (proxy * (1 - proxy)).mean();
    trainer.step();
  }
  CHECK(std::abs(rate() - 0.3) < 1e-12);
  CHECK((1 / (1 + (scores - x[0]).exp())).mean() > 0.4);
}

TEST_CASE("a group that is missing from every second batch") {
  // minimise (x − 2)² subject to mean(x − a) ≤ 0, with a = 0.5 or 1.5.
  const bool always_acts = GENERATE(true, false);
  One x = One::Zero();
  One gradient = x;
  const PowerDecay decay({.power = 0.7, .delay = 100});
  Trainer trainer(GradientDescent({.step = 0.1}, decay),
                  at_most(GradientAscent({.step = 0.4}, decay), {0}));
  trainer.add(x, gradient);
  for (int step = 0; step < 8000; ++step) {
    const bool observed = step % 2 == 0;
    const One mean(observed ? x[0] - (step % 4 == 0 ? 0.5 : 1.5) : std::nan(""));
    const double weight = trainer.weigh(mean, std::array{observed})[0];
    gradient[0] = 2 * (x[0] - 2) + (observed || always_acts ? weight : 0);
    trainer.step();
  }
  CHECK(std::abs(x[0] - 1) < 0.01);
  CHECK(std::abs(trainer.dual().weights()[0] - (always_acts ? 2 : 4)) < 0.02);
}

}  // namespace trainer_tests
