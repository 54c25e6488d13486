#include "hestenes/interop/checkpoint.hpp"

#include "bowl.hpp"
#include "hestenes/dual/augmented_lagrangian.hpp"
#include "hestenes/training/trainer.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/random.hpp"

namespace checkpoint_tests {

using namespace hestenes;
using namespace hestenes::testing;
namespace fs = std::filesystem;

const Eigen::Vector3d origin(0, 0, 0);
const fs::path sample = HESTENES_TESTS_DIR "/observe/version_1.checkpoint";

/// A file in a folder that lives as long as the test.
struct Scratch {
  Scratch() { fs::create_directory(folder); }
  Scratch(const Scratch&) = delete;
  ~Scratch() { fs::remove_all(folder); }

  [[nodiscard]] std::string read() const {
    std::ifstream in(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  void write(const std::string& bytes) const {
    fs::remove(file);
    std::ofstream(file, std::ios::binary) << bytes;
  }

  /// The error's message, or nothing if the file loads.
  template <class... Parts>
  std::string refusal(Parts&&... parts) const {
    try {
      load_checkpoint(file, parts...);
    } catch (const CheckpointError& error) {
      return error.what();
    }
    return {};
  }

  fs::path folder =
      fs::temp_directory_path() / ("hestenes-" + std::to_string(std::random_device()()));
  fs::path file = folder / "run.checkpoint";
};

bool says(const std::string& message, std::string_view words) {
  UNSCOPED_INFO(message);
  return message.find(words) != std::string::npos;
}

BowlSolver after(Count steps) {
  BowlSolver solver = bowl_solver(200);
  solver.start(origin);
  for (Count step = 0; step < steps; ++step) solver.step();
  return solver;
}

TEST_CASE("73 steps, a restore and 127 steps equal 200 steps bit for bit", "[checkpoint]") {
  const Scratch scratch;
  save_checkpoint(scratch.file, after(73));
  BowlSolver restored = bowl_solver(200);
  load_checkpoint(scratch.file, restored);
  double dual_step = 0;
  const Result<double> resumed = restored.resume([&](const Progress<double>& now) {
    if (now.iteration == 120) dual_step = now.metrics[2].value;
  });
  BowlSolver straight = after(200);
  CHECK(dual_step == 0.025);
  CHECK(resumed.iterations == 200);
  CHECK(resumed.evaluations == straight.result().evaluations);
  CHECK(resumed.x == straight.result().x);
  CHECK(restored.progress().x == straight.progress().x);
  CHECK(restored.progress().multipliers == straight.progress().multipliers);
}

TEST_CASE("a training loop resumes with its tensors and its random engine", "[checkpoint]") {
  const Scratch scratch;
  const auto train = [&](bool restore, int steps) {
    Eigen::VectorXd x = origin;
    Eigen::VectorXd gradient = origin;
    std::mt19937 engine(5);
    Trainer trainer(Adam({.step = 0.05}),
                    DualState(AugmentedLagrangian(), vector({-infinity}), vector({-1})),
                    {.averaging = Averaging{.after = 10}, .keep_best = true});
    trainer.add(x, gradient);
    if (restore) load_checkpoint(scratch.file, trainer, engine);
    for (int step = 0; step < steps; ++step) {
      gradient = x.array() - static_cast<double>(engine() % 3);
      gradient[0] += trainer.weigh(x.head(1))[0];
      trainer.step();
    }
    save_checkpoint(scratch.file, trainer, engine);
    return scratch.read();
  };
  const std::string straight = train(false, 200);
  CHECK(train(false, 73) != straight);
  CHECK(train(true, 127) == straight);
}

TEST_CASE("matrices, strided views and containers come back as they were", "[checkpoint]") {
  const Scratch scratch;
  Eigen::MatrixXf matrix = support::Random(1).uniform_matrix(3, 4).cast<float>();
  std::vector<std::vector<int>> ragged{{1}, {2}, {3, 4}, {}};
  save_checkpoint(scratch.file, matrix.topRows(2), matrix.row(2), ragged, std::pair{true, 2.5});

  Eigen::MatrixXf other = Eigen::MatrixXf::Zero(3, 4);
  std::vector<std::vector<int>> blank{{0}, {0}, {0, 0}, {}};
  std::pair<bool, double> pair;
  load_checkpoint(scratch.file, other.topRows(2), other.row(2), blank, pair);
  CHECK((other == matrix && blank == ragged && pair == std::pair{true, 2.5}));
  blank = {{0}, {0, 0}, {0, 0}, {}};
  CHECK(says(scratch.refusal(other.topRows(2), other.row(2), blank, pair), "another problem"));
}

TEST_CASE("a checkpoint of another size, type or method is refused", "[checkpoint]") {
  const Scratch scratch;
  CHECK(says(scratch.refusal(1.0), "cannot be read"));
  save_checkpoint(scratch.file, after(5));
  CHECK(says(scratch.refusal(bowl_solver(9, 4)), "it has f64[3] where this run has f64[4]"));
  save_checkpoint(scratch.file, 1.0F);
  CHECK(says(scratch.refusal(1.0), "it has f32 where this run has f64"));
  CHECK(says(scratch.refusal(1.0F, 2), "it has nothing more where this run has i32"));
  save_checkpoint(scratch.file, OptimisticAscent<>::Memory<double>{});
  CHECK(says(scratch.refusal(AugmentedLagrangian<>::Memory<double>{}),
             "it has OptimisticAscent::Memory where this run has AugmentedLagrangian::Memory"));

  std::string bytes = scratch.read();
  bytes[9] = 7;
  scratch.write(bytes);
  CHECK(says(scratch.refusal(1.0), "format version 7"));
  scratch.write("x,y\n1,2\n");
  CHECK(says(scratch.refusal(1.0), "not a Hestenes checkpoint"));
}

TEST_CASE("every cut and every changed byte is refused and changes nothing", "[checkpoint]") {
  const Scratch scratch;
  BowlSolver running = after(10);
  save_checkpoint(scratch.file, running);
  const std::string before = scratch.read();
  save_checkpoint(scratch.file, after(73));
  const std::string whole = scratch.read();

  support::Random random(2);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    INFO("byte " << place);
    scratch.write(whole.substr(0, place));
    REQUIRE(says(scratch.refusal(running), "truncated"));
    std::string changed = whole;
    changed[place] = static_cast<char>(changed[place] ^ (1 + random.index(255)));
    scratch.write(changed);
    REQUIRE(!scratch.refusal(running).empty());
  }
  scratch.write(whole + '\n');
  CHECK(says(scratch.refusal(running), "corrupt"));
  save_checkpoint(scratch.file, running);
  CHECK(scratch.read() == before);
}

TEST_CASE("an unknown status is refused before anything is restored", "[checkpoint]") {
  const Scratch scratch;
  save_checkpoint(scratch.file, 1.0, static_cast<Status>(99));
  double first = 0;
  CHECK(says(scratch.refusal(first, Status::solved), "unknown status"));
  CHECK(first == 0);
}

TEST_CASE("a failed write says why and leaves no partial file", "[checkpoint]") {
  const Scratch scratch;
  CHECK_THROWS_AS(save_checkpoint(scratch.folder / "missing" / "run", 1.0), CheckpointError);
  fs::create_directory(scratch.file);
  CHECK_THROWS_AS(save_checkpoint(scratch.file, 1.0), CheckpointError);
  CHECK(std::distance(fs::directory_iterator(scratch.folder), {}) == 1);
}

// If this fails, the stored state has changed: raise checkpoint_version and write a new sample.
TEST_CASE("the sample of the format still resumes", "[checkpoint]") {
  BowlSolver restored = bowl_solver(200);
  load_checkpoint(sample, restored);
  CHECK(restored.progress().iteration == 73);
  restored.resume();
  BowlSolver straight = after(200);
  CHECK(distance(restored.progress().x, straight.progress().x) < 1e-9);
}

TEST_CASE("write the sample of the format", "[.]") {
  CHECK_NOTHROW(save_checkpoint(sample, after(73)));
}

}  // namespace checkpoint_tests
