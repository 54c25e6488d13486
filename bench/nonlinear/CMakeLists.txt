add_library(bench_kkt STATIC harness.cpp)
target_link_libraries(bench_kkt PUBLIC bench_harness)

hestenes_add_benchmark(bench_nonlinear SOURCES small.cpp sparse.cpp methods.cpp derivatives.cpp
  LIBRARIES bench_kkt)
hestenes_add_peers(bench_nonlinear nlopt ipopt)
