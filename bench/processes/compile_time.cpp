// What a user waits for: compiling and linking one file at -O2.

#include "process.hpp"

namespace {

void add(const std::string& name, const std::string& path) {
  bench::add("compile " + name, bench::ours, "at -O2, double", [=](bench::State& state) {
    const std::string root = HESTENES_SOURCE_DIR;
    const auto cost =
        bench::measure_process({HESTENES_COMPILER, "-std=c++20", "-O2", "-I" + root + "/include",
                                "-isystem", HESTENES_EIGEN_DIR, root + path, "-o", "compiled"});
    cost ? bench::report(state, *cost) : state.SkipWithError("does not compile");
  });
}

[[maybe_unused]] const bool registered = [] {
  add("the quick start", "/examples/quick_start.cpp");
  add("PrimalDual alone", "/bench/processes/only_primal_dual.cpp");
  return true;
}();

}  // namespace
