cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(DEFINED TANDEM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tandem GIT_REPOSITORY ${TANDEM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tandem)
else()
  find_package(tandem 0.1 REQUIRED COMPONENTS interop viewer)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE tandem::interop tandem::viewer)

add_executable(older older.cpp)
target_link_libraries(older PRIVATE tandem::viewer)
set_target_properties(older PROPERTIES CXX_STANDARD 17)

# Each public header must compile by itself.
get_target_property(folders tandem::interop INTERFACE_INCLUDE_DIRECTORIES)
if(NOT DEFINED TANDEM_GIT_URL)
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
  target_include_directories(consumer PRIVATE ${VULKAN_INCLUDE_DIR})
  file(GLOB_RECURSE headers RELATIVE ${folders} ${folders}/tandem/*.hpp)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(consumer PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
endif()
