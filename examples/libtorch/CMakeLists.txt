find_package(Torch QUIET)
if(NOT Torch_FOUND)
  return()
endif()

hestenes_add_example(example_libtorch SOURCES fair_module.cpp LIBRARIES ${TORCH_LIBRARIES})
