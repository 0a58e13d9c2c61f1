cmake_minimum_required(VERSION 4.4)
project(isolume VERSION 0.1.0 DESCRIPTION "A path tracer for GLSL distance fields" LANGUAGES C CXX)

option(ISOLUME_TESTS "Build the tests" ON)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "isolume needs GCC 16 or later, and this is GCC ${CMAKE_CXX_COMPILER_VERSION}")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The interpreter must round as kernels do, so the compiler may fuse nothing on its own.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)

include(cmake/Dependencies.cmake)
add_subdirectory(src)

add_subdirectory(bench)

if(ISOLUME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
