file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hestenes_add_test(test_problem SOURCES ${sources})
if(NOT MSVC)
  # Optimising this many Eigen expressions takes long and tests nothing more.
  set_source_files_properties(expressions.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
