hestenes_add_benchmark(bench_first_order_pairs SOURCES pairs.cpp)
hestenes_add_benchmark(bench_first_order_training SOURCES training.cpp)
hestenes_add_benchmark(bench_first_order_adam SOURCES adam.cpp)

# ensmallen's update needs Armadillo's headers only.
find_path(ENSMALLEN_INCLUDE_DIR ensmallen.hpp)
find_path(ARMADILLO_INCLUDE_DIR armadillo)
if(ENSMALLEN_INCLUDE_DIR AND ARMADILLO_INCLUDE_DIR)
  target_include_directories(bench_first_order_adam SYSTEM PRIVATE
    ${ENSMALLEN_INCLUDE_DIR} ${ARMADILLO_INCLUDE_DIR})
  target_compile_definitions(bench_first_order_adam PRIVATE HESTENES_HAS_ENSMALLEN ARMA_NO_DEBUG
    ARMA_DONT_USE_WRAPPER ARMA_DONT_USE_BLAS ARMA_DONT_USE_LAPACK ARMA_DONT_USE_OPENMP)
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  hestenes_add_benchmark(bench_first_order_adam_threads SOURCES adam.cpp LIBRARIES OpenMP::OpenMP_CXX)
endif()
