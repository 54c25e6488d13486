include(${PROJECT_SOURCE_DIR}/cmake/mpi.cmake)
if(NOT MPI_CXX_FOUND)
  return()
endif()

foreach(name logistic_regression shared_resource)
  hestenes_add_example(example_${name} SOURCES ${name}.cpp LIBRARIES MPI::MPI_CXX Threads::Threads
    LAUNCHER ${mpi_launcher} 4)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
