#pragma once

#include <array>
#include <string_view>

#include "hestenes/core/options.hpp"

#include "hestenes/interop/ampl/library.hpp"

namespace hestenes::cli {

/// The options of the command line and of $hestenes_options, under Ipopt's names where it has one.
class Settings {
 public:
  Settings() {
    info_.sname = text("hestenes");
    info_.bsname = info_.version = text("Hestenes " HESTENES_VERSION);
    info_.opname = text("hestenes_options");
    info_.keywds = keywords_.data();
    info_.n_keywds = static_cast<int>(keywords_.size());
    info_.flags = ASL_OI_keep_underscores;
    info_.option_echo = ASL_OI_defer_bsname;
  }

  // The library keeps pointers to the members.
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;

  /// Returns the model's stub. The library itself answers -v and -=, and exits on a bad option.
  const char* read(char** arguments, ASL* asl) {
    const char* stub = getstops(arguments, &info_);
    require(print_level_ >= 0, "print_level must be at least 0");
    require(runs_ >= 0, "runs must be at least 0");
    return stub;
  }

  [[nodiscard]] Options options() const {
    require_positive("tol", tolerance_);
    require(max_iterations_ >= 0, "max_iter must be at least 0");
    require(time_limit_ >= 0, "max_wall_time must be at least 0");
    return {.tolerance = tolerance_, .max_iterations = max_iterations_, .time_limit = time_limit_};
  }

  [[nodiscard]] bool first_derivatives_only() const {
    return choice("hessian_approximation", hessian_, "exact", "limited-memory");
  }

  [[nodiscard]] bool warm() const { return choice("warm_start_init_point", warm_, "no", "yes"); }
  [[nodiscard]] bool prints() const { return print_level_ > 0; }

  /// A second run of a small model takes milliseconds, which a modelling language does not notice.
  [[nodiscard]] int runs(Index size) const { return runs_ > 0 ? runs_ : size <= 1500 ? 2 : 1; }

  [[nodiscard]] Option_Info* info() { return &info_; }

 private:
  /// The library's strings are not declared const, but it only reads them.
  static char* text(const char* literal) { return const_cast<char*>(literal); }

  static keyword entry(const char* name, Kwfunc* parser, void* value, const char* help) {
    return {text(name), parser, value, text(help)};
  }

  /// True for the second word.
  static bool choice(std::string_view name, const char* value, std::string_view first,
                     std::string_view second) {
    if (value == nullptr || value == first) return false;
    require(value == second, name, " must be ", first, " or ", second, ", but is ", value);
    return true;
  }

  char* hessian_ = nullptr;
  char* warm_ = nullptr;
  int max_iterations_ = 30'000;
  int print_level_ = 1;
  int runs_ = 0;
  double time_limit_ = infinity;
  double tolerance_ = default_tolerance<double>;
  Option_Info info_{};
  // In alphabetical order, for the library's binary search.
  std::array<keyword, 9> keywords_{
      entry("hessian_approximation", C_val, &hessian_,
            "exact (default), or limited-memory: first derivatives only"),
      entry("max_cpu_time", D_val, &time_limit_, "the same as max_wall_time"),
      entry("max_iter", I_val, &max_iterations_, "most iterations (default 30000)"),
      entry("max_wall_time", D_val, &time_limit_, "most seconds for the solve (default none)"),
      entry("print_level", I_val, &print_level_, "0: the outcome only; 1 or more (default): a log"),
      entry("runs", I_val, &runs_, "local solves to compare (default 2 for small models, else 1)"),
      entry("tol", D_val, &tolerance_, "tolerance of the stopping test (default 1e-6)"),
      entry("wantsol", WS_val, nullptr, WS_desc_ASL),
      entry("warm_start_init_point", C_val, &warm_,
            "yes: start from the model's values and duals as they are"),
  };
};

}  // namespace hestenes::cli
