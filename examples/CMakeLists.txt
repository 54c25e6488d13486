hestenes_need_cereal()
add_custom_target(hestenes_examples)

# examples/quick_start.cpp becomes the target example_quick_start and the program quick_start.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  hestenes_add_example(example_${name} SOURCES ${source} LIBRARIES cereal::cereal)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()

hestenes_add_folders()
