hestenes_add_benchmark(bench_quadratic SOURCES main.cpp in_double.cpp in_float.cpp)

# Needs OSQP 1. No version is asked for, since its CMake package can report a wrong one.
find_package(osqp QUIET CONFIG)
if(osqp_FOUND)
  target_sources(bench_quadratic PRIVATE osqp.cpp)
  target_link_libraries(bench_quadratic PRIVATE osqp::osqp)
  target_compile_definitions(bench_quadratic PRIVATE HESTENES_HAS_OSQP)
endif()

# ProxSuite is header-only, and must use the same Eigen as the rest of the program.
find_path(PROXSUITE_INCLUDE_DIR proxsuite/proxqp/dense/dense.hpp)
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h)
if(PROXSUITE_INCLUDE_DIR AND SIMDE_INCLUDE_DIR)
  target_sources(bench_quadratic PRIVATE proxqp.cpp)
  target_include_directories(bench_quadratic SYSTEM PRIVATE ${PROXSUITE_INCLUDE_DIR} ${SIMDE_INCLUDE_DIR})
  target_compile_definitions(bench_quadratic PRIVATE HESTENES_HAS_PROXQP PROXSUITE_VECTORIZE)
endif()
