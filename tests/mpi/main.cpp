#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "hestenes/interop/mpi.hpp"

int main(int argc, char** argv) {
  const hestenes::mpi::Session session;
  Catch::Session tests;
  // Newer versions shuffle the cases, and all ranks must run them in one order.
  tests.configData().rngSeed = 1;
  return tests.run(argc, argv);
}
