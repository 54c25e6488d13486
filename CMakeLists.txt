cmake_minimum_required(VERSION 4.4)
project(hestenes VERSION 0.1.0 DESCRIPTION "Constrained optimization on Eigen" LANGUAGES CXX)

option(HESTENES_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HESTENES_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(HESTENES_BUILD_TOOLS "Build the command-line solver" ${PROJECT_IS_TOP_LEVEL})
option(HESTENES_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(HESTENES_INSTALL "Install the headers and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(HESTENES_WARNINGS_AS_ERRORS "Fail on a warning in the project's own programs" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Hestenes needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}")
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/programs.cmake)

hestenes_need_eigen()
find_package(Threads REQUIRED)
add_library(hestenes INTERFACE)
add_library(hestenes::hestenes ALIAS hestenes)
target_compile_features(hestenes INTERFACE cxx_std_20)
target_include_directories(hestenes INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(hestenes INTERFACE Eigen3::Eigen Threads::Threads)

if(HESTENES_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  enable_testing()
endif()

if(HESTENES_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(HESTENES_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(HESTENES_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(HESTENES_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
