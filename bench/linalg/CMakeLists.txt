hestenes_add_benchmark(bench_linalg SOURCES ldlt.cpp)
