option(HESTENES_UNITY_TESTS "Compile each area's tests as one unit" ON)

hestenes_need_catch()
hestenes_need_cereal()
add_custom_target(hestenes_tests)

# Tests keep Eigen's assertions in every build type, and with them its guard against allocation.
add_library(hestenes_test_support STATIC support/allocations.cpp)
target_link_libraries(hestenes_test_support PUBLIC hestenes::hestenes Catch2::Catch2)
target_compile_features(hestenes_test_support PUBLIC cxx_std_23)
target_include_directories(hestenes_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(hestenes_test_support PUBLIC EIGEN_RUNTIME_NO_MALLOC
  HESTENES_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(hestenes_test_support PUBLIC -UNDEBUG $<$<CONFIG:Release>:-O1>)

# Catch2 2 names its tests with __COUNTER__.
target_compile_options(hestenes_test_support PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)

add_library(hestenes_test_main STATIC support/main.cpp)
target_link_libraries(hestenes_test_main PRIVATE hestenes_test_support)

# A folder with sources is an area: tests/linalg becomes test_linalg.
file(GLOB_RECURSE areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(TRANSFORM areas REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES areas)
list(REMOVE_ITEM areas support consumer compile_errors)
foreach(area IN LISTS areas)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${area}/CMakeLists.txt)
    add_subdirectory(${area})
  else()
    file(GLOB sources ${area}/*.cpp)
    string(MAKE_C_IDENTIFIER test_${area} target)
    hestenes_add_test(${target} SOURCES ${sources} LIBRARIES cereal::cereal)
  endif()
endforeach()

# Each of these must fail to compile, with a first error that has the words of its first line.
file(GLOB mistakes CONFIGURE_DEPENDS compile_errors/*.cpp)
foreach(source IN LISTS mistakes)
  cmake_path(GET source STEM name)
  file(STRINGS ${source} words REGEX "^// error: " LIMIT_COUNT 1)
  string(REPLACE "// error: " "" words "${words}")
  set(eigen $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME compile_error_${name} COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -Wfatal-errors
            -I${PROJECT_SOURCE_DIR}/include
            "-I$<JOIN:${eigen},;-I>" ${source})
  set_tests_properties(compile_error_${name} PROPERTIES LABELS compile_errors
    PASS_REGULAR_EXPRESSION "error: [^\n]*${words}")
endforeach()
