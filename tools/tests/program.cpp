#include <sys/wait.h>

#include <cmath>
#include <vector>

#include "files.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

using namespace hestenes::testing;

namespace {

struct Outcome {
  int exit_code = 0;
  std::string output;  ///< what was printed, then the .sol file
  int result_code = -1;
  std::vector<double> numbers;  ///< the end of the .sol file: duals, then variables

  [[nodiscard]] bool says(const std::string& words) const {
    return output.find(words) != std::string::npos;
  }
  [[nodiscard]] double from_end(std::size_t count) const {
    return numbers.at(numbers.size() - count);
  }
};

Outcome run(const std::string& model, const std::string& arguments,
            const std::string& environment = "") {
  const Folder folder(model);
  const std::string log = folder.stub() + ".log";
  const std::string command = "cd \"$(dirname '" + log + "')\" && " + environment +
                              " '" HESTENES_PROGRAM "' " + arguments + " > model.log 2>&1";
  const int status = std::system(command.c_str());
  Outcome outcome;
  outcome.exit_code = WEXITSTATUS(status);
  outcome.output = contents(log);
  const std::string solution = contents(folder.stub() + ".sol");
  if (solution.empty()) return outcome;
  outcome.output += solution;
  std::istringstream tail(solution.substr(solution.find("Options") + 7));
  for (double number = 0; tail >> number;) outcome.numbers.push_back(number);
  outcome.result_code = std::stoi(solution.substr(solution.find("objno 0") + 7));
  return outcome;
}

}  // namespace

TEST_CASE("a maximisation is answered with its point and with duals in AMPL's signs") {
  const std::string option =
      GENERATE("", "hessian_approximation=limited-memory", "warm_start_init_point=yes");
  const Outcome outcome = run(sample("maximise"), "model -AMPL " + option);
  CHECK(outcome.exit_code == 0);
  CHECK(outcome.result_code == 0);
  CHECK(outcome.says("objective -17.01401"));
  // Raising the first row's lower bound lowers the maximum, and raising the second's raises it.
  const std::vector<double> expected{-0.5522937, 0.1614686, 1, 4.7429996, 3.8211500, 1.3794083};
  for (std::size_t k = 0; k < expected.size(); ++k) {
    CHECK(std::abs(outcome.from_end(expected.size() - k) - expected[k]) < 1e-5);
  }
}

TEST_CASE("each outcome has its result code") {
  CHECK(run(sample("infeasible"), "model -AMPL").result_code == 200);
  CHECK(run(sample("unbounded"), "model -AMPL").result_code == 300);
  CHECK(run(sample("maximise"), "model -AMPL max_iter=1").result_code == 400);
  CHECK(run(sample("maximise"), "model -AMPL max_wall_time=0").result_code == 401);
}

TEST_CASE("options come from the environment, and the command line wins") {
  const std::string environment = "hestenes_options='max_iter=1 print_level=0'";
  const Outcome limited = run(sample("maximise"), "model -AMPL", environment);
  CHECK(limited.result_code == 400);
  CHECK_FALSE(limited.says("stationarity"));
  CHECK(run(sample("maximise"), "model -AMPL max_iter=100", environment).result_code == 0);
}

TEST_CASE("a person gets a log and a version") {
  const Outcome outcome = run(sample("maximise"), "model.nl");
  CHECK(outcome.says("4 variables, 2 constraints"));
  CHECK(outcome.says("solved after"));
  CHECK(run("", "-v").says("Hestenes 0."));
}

TEST_CASE("bad input fails with its cause and writes no answer") {
  const auto fails = [](const Outcome& outcome, const std::string& words) {
    return outcome.exit_code == 1 && outcome.result_code == -1 && outcome.says(words);
  };
  const std::string model = sample("maximise");
  CHECK(fails(run(sample("integer"), "model -AMPL"), "integer"));
  CHECK(fails(run(model, "other -AMPL"), "cannot open other.nl"));
  CHECK(fails(run(model.substr(0, model.rfind("G0")), "model -AMPL"), "truncated"));
  CHECK(fails(run(model, "model -AMPL tol=-1"), "tol must be positive"));
  CHECK(fails(run(model, "model -AMPL hessian_approximation=none"), "exact or limited-memory"));
  CHECK(fails(run(model, "model -AMPL colour=blue"), "colour"));
}

TEST_CASE("random options give an answer or a message, and never a wrong solution") {
  const std::vector<std::string> names{"tol",
                                       "max_iter",
                                       "max_wall_time",
                                       "print_level",
                                       "runs",
                                       "warm_start_init_point",
                                       "hessian_approximation",
                                       "to",
                                       ""};
  const std::vector<std::string> values{
      "0",   "-1",  "3", "1e-7", "1e-300", "1e999", "nan", "-inf",
      "1,5", "yes", "",  "=",    "0x10",   "%s%n",  "é",   "99999999999999999999"};
  support::Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    std::string options;
    for (auto count = 1 + random.index(2); count > 0; --count) {
      options.append(" ").append(names[random.index(std::ssize(names))]);
      options.append("=").append(values[random.index(std::ssize(values))]);
    }
    const Outcome outcome = run(sample("maximise"), "model -AMPL" + options);
    INFO(options << '\n' << outcome.output);
    CHECK(outcome.exit_code == (outcome.result_code == -1 ? 1 : 0));
    CHECK_FALSE(outcome.output.empty());
    const bool loose = options.find("tol=") != std::string::npos;
    if (outcome.result_code == 0 && !loose) CHECK(outcome.says("objective -17.01401"));
  }
}
