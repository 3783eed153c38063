find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# Tests keep their compiled kernels apart from the user's.
set(test_environment XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

foreach(kind unit program)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  target_link_libraries(${kind}_tests PRIVATE tandem_app GTest::gmock_main)
  target_include_directories(${kind}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${kind}_tests PRIVATE TANDEM_SOURCE="${PROJECT_SOURCE_DIR}")
  gtest_discover_tests(${kind}_tests TEST_PREFIX ${kind}. DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
endforeach()
target_compile_definitions(program_tests PRIVATE TANDEM_PROGRAM="$<TARGET_FILE:tandem>")
add_dependencies(program_tests tandem)

# Each folder in app/scenes is a scene. Backends that cannot run here are reported as skipped.
file(GLOB scenes LIST_DIRECTORIES true RELATIVE ${PROJECT_SOURCE_DIR}/app/scenes CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/app/scenes/*)
list(FILTER scenes EXCLUDE REGEX "\\.")
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/starter
  ${PROJECT_SOURCE_DIR}/assets/scenes/* scenes/*)
foreach(scene IN LISTS scenes folders ITEMS threads)
  cmake_path(GET scene FILENAME name)
  add_test(NAME verify.${name} COMMAND tandem verify --scene ${scene})
  set_tests_properties(verify.${name} PROPERTIES
    ENVIRONMENT ${test_environment} FAIL_REGULAR_EXPRESSION "validation off;glsl +skip +(no|EGL|Vulkan|the)")
endforeach()

add_subdirectory(interop)
