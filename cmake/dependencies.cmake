# Each dependency is taken from the system if it is there, and else fetched at a pinned version.

include(FetchContent)

# Fetches a header-only library without running its own build, and gives it a target.
function(hestenes_fetch_headers name target repository tag folder)
  message(STATUS "${name} was not found: fetching ${tag} from ${repository}")
  FetchContent_Declare(${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON
                       SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(${name})
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${${name}_SOURCE_DIR}/${folder})
endfunction()

macro(hestenes_need_eigen)
  if(NOT TARGET Eigen3::Eigen)
    # No version is asked for, because Eigen 5 does not count as compatible with 3.4.
    find_package(Eigen3 QUIET NO_MODULE)
    if(NOT Eigen3_FOUND)
      hestenes_fetch_headers(eigen Eigen3::Eigen https://gitlab.com/libeigen/eigen.git 5.0.1 .)
    elseif(Eigen3_VERSION VERSION_LESS 3.4)
      message(FATAL_ERROR "Hestenes needs Eigen 3.4 or later, but ${Eigen3_DIR} has "
        "${Eigen3_VERSION}. Pass -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON to fetch a newer one.")
    endif()
  endif()
endmacro()

macro(hestenes_need_cereal)
  find_package(cereal QUIET)
  if(NOT TARGET cereal::cereal)
    hestenes_fetch_headers(cereal cereal::cereal https://github.com/USCiLab/cereal.git v1.3.2 include)
  endif()
endmacro()

macro(hestenes_need_catch)
  find_package(Catch2 QUIET)
  if(NOT Catch2_FOUND)
    FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2.git
                         GIT_TAG v3.16.0 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(Catch2)
  endif()
endmacro()

macro(hestenes_need_benchmark)
  find_package(benchmark QUIET)
  if(NOT benchmark_FOUND)
    set(BENCHMARK_ENABLE_TESTING OFF CACHE BOOL "")
    set(BENCHMARK_ENABLE_INSTALL OFF CACHE BOOL "")
    FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git
                         GIT_TAG v1.9.5 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(benchmark)
  endif()
endmacro()
