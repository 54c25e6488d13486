hestenes_add_test(test_ampl SOURCES model.cpp program.cpp LIBRARIES hestenes_asl)
target_compile_definitions(test_ampl PRIVATE
  HESTENES_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models/" HESTENES_PROGRAM="$<TARGET_FILE:hestenes_cli>")
# The library's macros must come last in a unit.
set_target_properties(test_ampl PROPERTIES UNITY_BUILD OFF)
add_dependencies(test_ampl hestenes_cli)
