// The executables of Hestenes and Ipopt, from reading a .nl file to writing its .sol file.

#include <filesystem>
#include <format>
#include <fstream>

#include "nonlinear/harness.hpp"
#include "nonlinear/lukvle1.hpp"
#include "nonlinear/small_inequalities.hpp"
#include "process.hpp"

namespace nonlinear {
namespace {

/// An expression in the prefix notation of .nl files.
struct Text {
  Text(int number) : code("n" + std::to_string(number) + "\n") {}
  explicit Text(std::string lines) : code(std::move(lines)) {}

  friend Text operator+(const Text& a, const Text& b) { return Text("o0\n" + a.code + b.code); }
  friend Text operator-(const Text& a, const Text& b) { return Text("o1\n" + a.code + b.code); }
  friend Text operator*(const Text& a, const Text& b) { return Text("o2\n" + a.code + b.code); }
  friend Text operator/(const Text& a, const Text& b) { return Text("o3\n" + a.code + b.code); }
  friend Text exp(const Text& a) { return Text("o44\n" + a.code); }
  friend Text cos(const Text& a) { return Text("o46\n" + a.code); }

  std::string code;
};

void write_model(const Lukvle1& problem, const std::string& path) {
  const Index n = problem.variables(), m = problem.rows();
  const auto window = [](Index first) {
    const auto variable = [](Index j) { return Text("v" + std::to_string(j) + "\n"); };
    return std::array{variable(first), variable(first + 1), variable(first + 2)};
  };
  std::ofstream out(path);
  out << "g3 1 1 0\n " << n << ' ' << m << " 1 0 " << m << "\n " << m << " 1\n 0 0\n " << n << ' '
      << n << ' ' << n << "\n 0 0 0 1\n 0 0 0 0 0\n " << 3 * m << ' ' << n
      << "\n 0 0\n 0 0 0 0 0\n";
  for (Index i = 0; i < m; ++i) out << 'C' << i << '\n' << Lukvle1::row(window(i)).code;
  out << "O0 0\no54\n" << n - 1 << '\n';
  for (Index j = 0; j + 1 < n; ++j) out << Lukvle1::cost(window(j)).code;
  out << 'x' << n << '\n';
  const Vector start = problem.start();
  for (Index j = 0; j < n; ++j) out << j << ' ' << start[j] << '\n';
  out << "r\n";
  for (Index i = 0; i < m; ++i) out << "4 0\n";
  out << "b\n";
  for (Index j = 0; j < n; ++j) out << "3\n";
  out << 'k' << n - 1 << '\n';
  for (Index j = 0, entries = 0; j + 1 < n; ++j) {
    out << (entries += std::min({j + 1, n - j, Index(3)})) << '\n';
  }
  for (Index i = 0; i < m; ++i) {
    out << 'J' << i << " 3\n" << i << " 0\n" << i + 1 << " 0\n" << i + 2 << " 0\n";
  }
  out << "G0 " << n << '\n';
  for (Index j = 0; j < n; ++j) out << j << " 0\n";
}

void write_model(const Hs71& /*problem*/, const std::string& path) {
  std::filesystem::copy_file(HESTENES_SOURCE_DIR "/tools/tests/models/maximise.nl", path,
                             std::filesystem::copy_options::overwrite_existing);
}

/// x is the last numbers before the word "objno". NaN if they are not there.
Vector read_solution(const std::string& path, Index variables) {
  std::ifstream in(path);
  std::vector<double> numbers;
  for (std::string word; in >> word && word != "objno";) numbers.push_back(std::atof(word.c_str()));
  if (!in || std::ssize(numbers) < variables) return Vector::Constant(variables, NAN);
  return Vector::Map(&numbers[numbers.size() - variables], variables);
}

template <class P>
void add(const P& problem, const std::string& solver, const std::string& setting,
         const std::vector<std::string>& program, const std::string& hessian) {
  const std::string name = "run " + name_of(problem) + (hessian == "exact" ? "" : ", no Hessian");
  bench::add(name, solver, setting, [=](bench::State& state) {
    write_model(problem, "model.nl");
    bench::report_loosest(state, bench::fine, bench::fine, [&](double tolerance) -> bench::Trial {
      std::filesystem::remove("model.sol");
      std::vector<std::string> command = program;
      command.insert(command.begin() + 1,
                     {"model", "-AMPL", "print_level=0", "hessian_approximation=" + hessian,
                      std::format("tol={:g}", tolerance)});
      const auto cost = bench::measure_process(command);
      if (!cost) return {{}, infinity};
      return {*cost, error_of(problem, read_solution("model.sol", problem.variables()))};
    });
  });
}

template <class P>
void add_both(const P& problem, const std::string& hessian) {
  add(problem, bench::ours, "command line, double", {HESTENES_EXECUTABLE}, hessian);
#ifdef HESTENES_IPOPT
  add(problem, "Ipopt", "defaults", {HESTENES_IPOPT}, hessian);
#endif
}

[[maybe_unused]] const bool registered = [] {
  for (const char* hessian : {"exact", "limited-memory"}) {
    add_both(Hs71(), hessian);
    for (const Index n : {1000, 10'000}) add_both(Lukvle1{n}, hessian);
  }
  add_both(Lukvle1{100'000}, "exact");
  return true;
}();

}  // namespace
}  // namespace nonlinear
