#include <sstream>

#include "bowl.hpp"
#include "hestenes/observe/csv_trace.hpp"
#include "hestenes/observe/progress_line.hpp"
#include "hestenes/observe/report.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/checks.hpp"
#include "support/csv.hpp"

namespace observer_tests {

using namespace hestenes;
using namespace hestenes::testing;

const Eigen::Vector3d origin(0, 0, 0);

bool holds(const std::string& text, std::string_view words) {
  return text.find(words) != std::string::npos;
}

TEST_CASE("both traces hold each iteration's own numbers", "[observe]") {
  std::ostringstream file;
  Trace trace;
  std::vector<double> violations;
  bowl_solver(60).solve(origin, trace, CsvTrace(file), [&](const Progress<double>& now) {
    violations.push_back(std::max({now.x[0] - 1, -now.x[1], std::abs(now.x[2] - 3)}));
  });
  REQUIRE(trace.rows() == 61);
  CHECK(trace.column("violation") == violations);
  CHECK(trace.column("objective").front() == 10);
  CHECK(trace.column("dual step").back() == 0.05);

  const support::Table table("trace", file.str());
  REQUIRE(table.names() == trace.names());
  for (const std::string name : {"iteration", "objective", "violation", "gain", "x[2]", "y[0]"}) {
    const Eigen::VectorXd read = table.numbers(name);
    CHECK(std::vector(read.begin(), read.end()) == trace.column(name));
  }
}

TEST_CASE("a long trace is thinned evenly and keeps both ends", "[observe]") {
  const Index capacity = GENERATE(4, 7, 16);
  Trace trace({.capacity = capacity});
  for (Count last = 0; last < 300; ++last) {
    trace.record(last, {{"twice", 2.0 * static_cast<double>(last)}});
    const std::vector<double> kept = trace.column("iteration");
    REQUIRE(trace.rows() <= capacity);
    REQUIRE(trace.rows() >= std::min<Index>(last + 1, capacity / 2));
    REQUIRE(trace.column("twice").back() == 2.0 * static_cast<double>(last));
    for (Index row = 0; row + 1 < trace.rows(); ++row) {
      REQUIRE(kept[row] == static_cast<double>(row) * kept[1]);
    }
  }
  CHECK(rejects([&] { trace.record(300, {{"other", 1}}); }, "column 'other'"));
  CHECK(rejects([&] { (void)trace.column("loss"); }, "no column named 'loss'"));
}

TEST_CASE("a trace starts again with each run, without allocating", "[observe]") {
  BowlSolver solver = bowl_solver(101);
  Trace trace({.capacity = 8});
  solver.solve(origin, trace);
  CHECK(allocations_in([&] { solver.solve(origin, trace); }) == 0);
  CHECK(trace.column("iteration") == std::vector<double>{0, 16, 32, 48, 64, 80, 96, 101});
}

TEST_CASE("a CSV trace keeps names as text and reports a failed stream", "[observe]") {
  BowlSolver solver = bowl_solver(1);
  solver.start(origin);
  Progress<double> now = solver.progress();
  const std::array<Metric, 2> metrics{{{"=1+1", 1}, {"a,\"b\"", 2}}};
  now.metrics = metrics;
  std::ostringstream file;
  CsvTrace trace(file, {.entries = 0});
  trace(now);
  CHECK(holds(file.str(), "stationarity,'=1+1,\"a,\"\"b\"\"\"\n"));
  file.setstate(std::ios::badbit);
  CHECK_THROWS_AS(trace(now), std::runtime_error);
  CHECK(rejects([&] { CsvTrace{file}; }, "open for writing"));
}

TEST_CASE("the progress line shows the first and the last iteration", "[observe]") {
  const auto [seconds, lines] = GENERATE(std::pair{1e6, 2}, std::pair{0.0, 21});
  std::ostringstream out;
  bowl_solver(20).solve(origin, ProgressLine(out, {.seconds = seconds}));
  const std::string text = out.str();
  CHECK(std::count(text.begin(), text.end(), '\n') == lines);
  CHECK(holds(text, "objective 10  violation 3"));
  CHECK(text.ends_with("iteration limit\n"));
}

TEST_CASE("a comparison becomes a table and a report", "[observe]") {
  const std::string name = "</script><b>\"ω\" & \\";
  Bowl problem{2};
  const auto comparison = compare(problem, origin.head(2), {.max_iterations = 30},
                                  Named("first", adam_with_pi()), Named(name, adam_with_pi()));
  REQUIRE(comparison.runs.size() == 2);
  CHECK(comparison.runs[1].result.x == bowl_solver(30, 2).solve(origin.head(2)).x);

  std::stringstream table;
  table << comparison;
  CHECK(holds(table.str(), name + "  iteration limit"));
  std::string heading;
  std::getline(table, heading);
  for (std::string row; std::getline(table, row);) CHECK(detail::letters(row) == heading.size());

  Report report(name);
  report.add(comparison).add_contours(problem, {-9, 9}, {-9, 9});
  CHECK(problem.farthest == 4);
  std::ostringstream page;
  page << report;
  CHECK(holds(page.str(), R"(\u003c/script\u003e\u003cb\u003e\u0022ω\u0022 \u0026 \u005c")"));
  CHECK(!holds(page.str(), "<b>"));
  CHECK(!holds(page.str(), " src="));
  CHECK(holds(page.str(), "Leon Sorokin"));  // the plotting library's licence

  CHECK(rejects([&] { report.add_contours(Bowl{3}); }, "2 variables"));
  CHECK(rejects([&] { report.add("idle", Trace()); }, "'idle' is empty"));
  CHECK_THROWS_AS(report.write("no such folder/page.html"), std::runtime_error);
}

}  // namespace observer_tests
