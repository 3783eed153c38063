cmake_minimum_required(VERSION 3.25)
project(tandem VERSION 0.1.0 LANGUAGES CXX)

option(TANDEM_BUILD_APP "Build the tandem program" ${PROJECT_IS_TOP_LEVEL})
option(TANDEM_BUILD_TESTS "Build the tests" ${TANDEM_BUILD_APP})
option(TANDEM_BUILD_EXAMPLES "Build the library's examples" ${TANDEM_BUILD_TESTS})
option(TANDEM_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(TANDEM_FAST_BUILD "Precompile headers, and do not optimize the tests" ${PROJECT_IS_TOP_LEVEL})
include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Descriptor structs leave fields out on purpose.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>")

include(CheckIncludeFileCXX)
check_include_file_cxx(format TANDEM_HAS_FORMAT)
if(NOT TANDEM_HAS_FORMAT)
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} has no <format>, which Tandem needs. Use GCC 14: "
    "./run installs it as .deps/env/bin/g++.")
endif()

# Only the examples and the library's tests need nvcc. They carry PTX, which any later GPU compiles.
if(TANDEM_BUILD_EXAMPLES OR TANDEM_BUILD_TESTS)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
endif()

if(TANDEM_FAST_BUILD)
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON) # cmake/fast_build.cmake refers to the app's libraries.
endif()
add_subdirectory(interop)
if(TANDEM_BUILD_APP)
  add_subdirectory(app)
  if(TANDEM_INSTALL)
    include(cmake/program.cmake)
  endif()
endif()
if(TANDEM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TANDEM_FAST_BUILD AND TANDEM_BUILD_APP)
  include(cmake/fast_build.cmake)
endif()
