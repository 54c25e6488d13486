// The solver behind the AMPL protocol, for AMPL, Pyomo and JuMP:  hestenes stub -AMPL key=value

#include <cstdlib>
#include <format>
#include <print>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "hestenes/solve.hpp"
#include "log.hpp"

#include "hestenes/interop/ampl.hpp"
#include "settings.hpp"

namespace hs = hestenes;

namespace {

/// The model without its second derivatives.
struct FirstDerivatives : hs::AmplModel {
  explicit FirstDerivatives(hs::AmplModel model) : hs::AmplModel(std::move(model)) {}
  void hessian() = delete;
};

/// AMPL's ranges: 0 solved, 200 infeasible, 300 unbounded, 400 a limit, 500 failure.
int result_code(hs::Status status) {
  switch (status) {
    case hs::Status::solved:
      return 0;
    case hs::Status::infeasible:
      return 200;
    case hs::Status::unbounded:
      return 300;
    case hs::Status::iteration_limit:
      return 400;
    case hs::Status::time_limit:
      return 401;
    case hs::Status::diverged:
      return 501;
    case hs::Status::evaluation_error:
      return 502;
    default:
      return 500;
  }
}

std::string summary(const hs::Result<double>& result, double sense) {
  const std::string line =
      std::format("Hestenes {}: {} after {} iterations; objective {:.10g}", HESTENES_VERSION,
                  name(result.status), result.iterations, sense * result.objective);
  return result.solved() ? line : line + '\n' + result.message;
}

template <class Model>
[[noreturn]] void answer(Model model, hs::cli::Settings& settings) {
  const hs::ampl::File& file = model.file();
  const hs::Automatic method{settings.runs(model.variables() + model.rows())};
  hs::Solver<Model&, hs::Automatic> solver(model, method, settings.options());
  const hs::cli::Log log(settings.prints(), file.sense());
  const auto& result = settings.warm() ? solver.solve({file.start(), file.start_multipliers()}, log)
                                       : solver.solve(file.start(), log);
  file.write_solution(result, summary(result, file.sense()), result_code(result.status),
                      settings.info());
  std::exit(EXIT_SUCCESS);  // freeing a large model takes time and serves nobody
}

}  // namespace

int main(int /*count*/, char** arguments) {
#ifdef __GLIBC__
  // Memory that set-up frees is reused instead of returned, which spares page faults.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 4 << 20);
#endif
  try {
    hs::ampl::Library library = hs::ampl::make_library();
    hs::cli::Settings settings;
    const char* stub = settings.read(arguments, library.get());
    hs::AmplModel model(stub, std::move(library));
    if (settings.first_derivatives_only()) answer(FirstDerivatives(std::move(model)), settings);
    answer(std::move(model), settings);
  } catch (const std::exception& error) {
    std::println(stderr, "{}", error.what());
    return EXIT_FAILURE;
  }
}
