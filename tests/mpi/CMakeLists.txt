include(${PROJECT_SOURCE_DIR}/cmake/mpi.cmake)
if(NOT MPI_CXX_FOUND)
  return()
endif()

hestenes_add_test(test_mpi OWN_MAIN SOURCES main.cpp ranks.cpp LIBRARIES MPI::MPI_CXX
  LAUNCHER ${mpi_launcher} 4)
foreach(ranks 1 2)
  add_test(NAME test_mpi_${ranks} COMMAND ${mpi_launcher} ${ranks} $<TARGET_FILE:test_mpi>)
  set_tests_properties(test_mpi_${ranks} PROPERTIES LABELS tests TIMEOUT 300)
endforeach()
