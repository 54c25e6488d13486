# The project's own programs. Each function takes a target name, then SOURCES and LIBRARIES.

# The warnings and include paths that every program shares.
function(hestenes_add_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_compile_features(${target} PRIVATE cxx_std_23)
  target_link_libraries(${target} PRIVATE hestenes::hestenes ${arg_LIBRARIES})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${HESTENES_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Tells CTest to run a target, through LAUNCHER if one is given.
function(hestenes_register target label launcher)
  add_test(NAME ${target} COMMAND ${launcher} $<TARGET_FILE:${target}>)
  set_tests_properties(${target} PROPERTIES LABELS ${label} TIMEOUT 300)
  add_dependencies(hestenes_${label} ${target})
endfunction()

# A Catch2 program. OWN_MAIN says that the sources hold main().
function(hestenes_add_test target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_MAIN" "" "SOURCES;LIBRARIES;LAUNCHER")
  hestenes_add_program(${target} SOURCES ${arg_SOURCES}
    LIBRARIES hestenes_test_support ${arg_LIBRARIES})
  if(NOT arg_OWN_MAIN)
    target_link_libraries(${target} PRIVATE hestenes_test_main)
    # One unit for an area parses Eigen once and shares the instantiations.
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${HESTENES_UNITY_TESTS}
      UNITY_BUILD_BATCH_SIZE 0)
  endif()
  hestenes_register(${target} tests "${arg_LAUNCHER}")
endfunction()

# A program that exits with 0 only if its result is right.
function(hestenes_add_example target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LAUNCHER")
  hestenes_add_program(${target} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  hestenes_register(${target} examples "${arg_LAUNCHER}")
endfunction()

# A program that `./dev bench` runs, and whose results it reads from results/<target>.json. Google
# Benchmark supplies main() unless the sources do.
function(hestenes_add_benchmark target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LAUNCHER")
  hestenes_add_program(${target} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES} bench_harness)
  hestenes_register(${target} benchmarks "${arg_LAUNCHER}")
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/results)
  set(environment BENCHMARK_OUT=${PROJECT_BINARY_DIR}/results/${target}.json
    OMP_NUM_THREADS=1 MKL_NUM_THREADS=1)
  set_tests_properties(${target} PROPERTIES TIMEOUT 900 RUN_SERIAL ON ENVIRONMENT "${environment}")
endfunction()

# Adds each folder below the current one that has its own CMakeLists.txt.
function(hestenes_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
