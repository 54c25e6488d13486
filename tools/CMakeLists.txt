find_library(HESTENES_ASL_LIBRARY NAMES libamplsolver.a amplsolver asl)
# The library's structures differ between its versions, so the headers must be those beside it.
cmake_path(GET HESTENES_ASL_LIBRARY PARENT_PATH folder)
find_path(HESTENES_ASL_INCLUDE getstub.h NO_DEFAULT_PATH
  PATHS ${folder} ${folder}/../include ${folder}/../../include PATH_SUFFIXES ampl-netlib-solvers asl)
if(NOT HESTENES_ASL_INCLUDE OR NOT HESTENES_ASL_LIBRARY)
  message(STATUS "hestenes: no AMPL Solver Library, so no command-line solver")
  return()
endif()

add_library(hestenes_asl INTERFACE IMPORTED GLOBAL)
target_include_directories(hestenes_asl INTERFACE ${HESTENES_ASL_INCLUDE})
target_link_libraries(hestenes_asl INTERFACE ${HESTENES_ASL_LIBRARY} ${CMAKE_DL_LIBS})

hestenes_add_program(hestenes_cli SOURCES main.cpp LIBRARIES hestenes_asl)
set_target_properties(hestenes_cli PROPERTIES OUTPUT_NAME hestenes)
target_compile_definitions(hestenes_cli PRIVATE HESTENES_VERSION="${PROJECT_VERSION}")
target_compile_options(hestenes_cli PRIVATE -O3 -fno-math-errno -fno-jump-tables)
# A modelling language starts the solver once for each solve, and loading shared libraries takes
# longer than solving a small model.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND HESTENES_ASL_LIBRARY MATCHES "\\.a$")
  target_link_options(hestenes_cli PRIVATE -static)
endif()
if(HESTENES_INSTALL)
  install(TARGETS hestenes_cli OPTIONAL)
endif()

if(HESTENES_BUILD_TESTS)
  add_subdirectory(tests)
endif()
