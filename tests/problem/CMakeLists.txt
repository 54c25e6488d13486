file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hestenes_add_test(test_problem SOURCES ${sources})
# Optimising this many Eigen expressions takes long and tests nothing more.
set_source_files_properties(expressions.cpp PROPERTIES COMPILE_OPTIONS -O0)
# One test makes this mistake on purpose, to see it refused.
target_compile_options(test_problem PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-dangling-pointer>)
