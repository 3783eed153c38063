# Shortens the build: common headers are precompiled, and the tests' own code is not optimized.
# The top-level CMakeLists.txt includes this file after it has defined every target.
set(standard ${CMAKE_CURRENT_LIST_DIR}/precompiled/standard.hpp)

# Every program links the library, so it holds the one instance of std::format.
target_sources(tandem_interop PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled/format.cpp)
target_precompile_headers(tandem_interop PRIVATE ${standard})
if(TARGET tandem_viewer)
  target_precompile_headers(tandem_viewer REUSE_FROM tandem_interop)
endif()
target_precompile_headers(tandem_app PRIVATE ${standard} <glm/glm.hpp>)
target_precompile_headers(tandem REUSE_FROM tandem_app)

# Vulkan's C++ header takes seven seconds to parse, and one to load when it is precompiled. So only
# the sources that need it get it, by way of a target of their own.
get_target_property(sources tandem_app SOURCES)
set(vulkan_sources)
foreach(source IN LISTS sources)
  if(EXISTS ${source})
    file(STRINGS ${source} includes REGEX "^#include \"devices/vulkan/")
    if(includes)
      list(APPEND vulkan_sources ${source})
    endif()
  endif()
endforeach()
list(REMOVE_ITEM sources ${vulkan_sources})
add_library(tandem_app_vulkan OBJECT ${vulkan_sources})
foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
  get_target_property(value tandem_app ${property})
  set_property(TARGET tandem_app_vulkan PROPERTY ${property} ${value})
endforeach()
target_include_directories(tandem_app_vulkan SYSTEM PRIVATE
  $<TARGET_PROPERTY:tandem_app,INTERFACE_SYSTEM_INCLUDE_DIRECTORIES>)
target_precompile_headers(tandem_app_vulkan PRIVATE ${standard}
  <glm/glm.hpp> <vulkan/vulkan_raii.hpp>)
set_property(TARGET tandem_app PROPERTY SOURCES ${sources})
target_link_libraries(tandem_app PRIVATE tandem_app_vulkan)

# A folder that is compiled as one source instantiates each template once, which halves the time.
if(TANDEM_UNITY_BUILD)
  foreach(source IN LISTS sources vulkan_sources)
    cmake_path(GET source PARENT_PATH folder)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} TARGET_DIRECTORY tandem_app tandem_app_vulkan
      PROPERTIES UNITY_GROUP ${group})
  endforeach()
  # A test program replaces this object when it links.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/app/backends/loop_probe.cpp
    TARGET_DIRECTORY tandem_app PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_target_properties(tandem_app tandem_app_vulkan PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  if(TANDEM_BUILD_TESTS)
    set_target_properties(unit_tests program_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  endif()
endif()

if(NOT TANDEM_BUILD_TESTS)
  return()
endif()

# Programs that link test_main are tests. The benchmarks do not link it, and stay optimized.
target_compile_options(test_main PUBLIC -O0)
target_precompile_headers(test_main PRIVATE ${standard} <glm/glm.hpp> <gmock/gmock.h>)
foreach(target unit_tests program_tests doctor_tests desktop_tests interop_tests viewer_tests
    interop_test_support client_tests)
  target_precompile_headers(${target} REUSE_FROM test_main)
endforeach()
foreach(target window_soak window_times resize_times interop_cost failing_cuda tandem_on_any_mesa)
  target_precompile_headers(${target} REUSE_FROM tandem_app)
endforeach()
if(TARGET thread_tests)
  target_precompile_headers(thread_tests PRIVATE ${standard})
endif()
