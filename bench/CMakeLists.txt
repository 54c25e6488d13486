hestenes_need_benchmark()
find_package(PkgConfig QUIET)
add_custom_target(hestenes_benchmarks)

set(HESTENES_BENCHMARK_FLAGS "-O3 -march=native -fno-math-errno" CACHE STRING
  "How the benchmarks, their loops by hand and their header-only peers are optimised")
separate_arguments(flags NATIVE_COMMAND ${HESTENES_BENCHMARK_FLAGS})

add_library(bench_harness STATIC harness/measure.cpp)
target_link_libraries(bench_harness PUBLIC hestenes::hestenes benchmark::benchmark_main)
target_compile_features(bench_harness PUBLIC cxx_std_23)
target_include_directories(bench_harness PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(bench_harness PUBLIC ${flags})
target_compile_definitions(bench_harness PUBLIC NDEBUG
  PRIVATE HESTENES_BENCHMARK_FLAGS="${HESTENES_BENCHMARK_FLAGS}")

# Adds <peer>.cpp to a benchmark for each of the peers that pkg-config finds.
function(hestenes_add_peers target)
  foreach(peer IN LISTS ARGN)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(${peer} QUIET IMPORTED_TARGET ${peer})
    endif()
    if(${peer}_FOUND)
      target_sources(${target} PRIVATE ${peer}.cpp)
      target_link_libraries(${target} PRIVATE PkgConfig::${peer})
    endif()
  endforeach()
endfunction()

hestenes_add_folders()
