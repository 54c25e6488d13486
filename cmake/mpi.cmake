# Finds MPI, and sets `mpi_launcher` to the command that starts a number of ranks on this machine.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
find_package(Threads REQUIRED)

# Open MPI reads these variables, and other implementations ignore them.
set(mpi_launcher ${CMAKE_COMMAND} -E env
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  MPIEXEC_TIMEOUT=120
  # Open MPI keeps memory until the process ends.
  ASAN_OPTIONS=detect_leaks=0)
execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(user STREQUAL "0")
  list(APPEND mpi_launcher OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
endif()
list(APPEND mpi_launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
