# Whole processes, which the benchmarks' own flags do not affect.
if(NOT UNIX OR NOT HESTENES_BUILD_TOOLS)
  return()
endif()

hestenes_add_benchmark(bench_compile_time SOURCES compile_time.cpp)
target_compile_definitions(bench_compile_time PRIVATE
  HESTENES_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HESTENES_COMPILER="${CMAKE_CXX_COMPILER}"
  HESTENES_EIGEN_DIR="$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>")

if(TARGET hestenes_cli)
  hestenes_add_benchmark(bench_command_line SOURCES command_line.cpp LIBRARIES bench_kkt)
  add_dependencies(bench_command_line hestenes_cli)
  target_compile_definitions(bench_command_line PRIVATE
    HESTENES_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HESTENES_EXECUTABLE="$<TARGET_FILE:hestenes_cli>")
  find_program(IPOPT_EXECUTABLE ipopt)
  if(IPOPT_EXECUTABLE)
    target_compile_definitions(bench_command_line PRIVATE HESTENES_IPOPT="${IPOPT_EXECUTABLE}")
  endif()
endif()
