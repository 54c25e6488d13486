include(${PROJECT_SOURCE_DIR}/cmake/mpi.cmake)
if(MPI_CXX_FOUND)
  hestenes_add_benchmark(bench_consensus SOURCES scaling.cpp LIBRARIES MPI::MPI_CXX Threads::Threads
    LAUNCHER ${mpi_launcher} 2)
endif()
