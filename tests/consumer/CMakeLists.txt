# A project of a user's, which check.sh builds outside the checkout.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(HESTENES_URL)
  include(FetchContent)
  FetchContent_Declare(hestenes GIT_REPOSITORY ${HESTENES_URL} GIT_TAG ${HESTENES_TAG})
  FetchContent_MakeAvailable(hestenes)
else()
  find_package(hestenes 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp second_unit.cpp)
target_link_libraries(consumer PRIVATE hestenes::hestenes)
