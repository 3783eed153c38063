find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(TANDEM_TEST_CACHE ${CMAKE_CURRENT_BINARY_DIR}/cache CACHE PATH
  "Where the tests keep what NVRTC, shaderc and the drivers have compiled")
# Tests keep their compiled kernels and their settings apart from the user's. This follows the word
# ENVIRONMENT; it takes a second property because gtest_discover_tests cannot pass a list.
set(test_environment XDG_CACHE_HOME=${TANDEM_TEST_CACHE}
  ENVIRONMENT_MODIFICATION XDG_CONFIG_HOME=set:${CMAKE_CURRENT_BINARY_DIR}/config)

# Its main() makes skipped tests fail where CUDA is required; see support/require_cuda.hpp.
add_library(test_main STATIC support/main.cpp)
target_link_libraries(test_main PUBLIC tandem_app GTest::gmock)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC TANDEM_SOURCE="${PROJECT_SOURCE_DIR}")
set(with_display ${CMAKE_CURRENT_SOURCE_DIR}/support/with-display.sh)
set(verify_scene ${CMAKE_CURRENT_SOURCE_DIR}/support/verify.sh $<TARGET_FILE:tandem>)
find_package(X11 REQUIRED)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH "-fsanitize=" sanitized "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

foreach(kind unit program)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  target_link_libraries(${kind}_tests PRIVATE test_main)
  gtest_discover_tests(${kind}_tests TEST_PREFIX ${kind}. DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
endforeach()
target_compile_definitions(program_tests PRIVATE TANDEM_PROGRAM="$<TARGET_FILE:tandem>")
target_link_libraries(program_tests PRIVATE X11::X11)
add_dependencies(program_tests tandem)

# Each folder in app/scenes/builtin is a scene. Backends that cannot run here are reported as skipped.
file(GLOB scenes LIST_DIRECTORIES true RELATIVE ${PROJECT_SOURCE_DIR}/app/scenes/builtin CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/app/scenes/builtin/*)
list(FILTER scenes EXCLUDE REGEX "\\.")
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/starter
  ${PROJECT_SOURCE_DIR}/assets/scenes/* scenes/*)
foreach(scene IN LISTS scenes folders ITEMS threads)
  cmake_path(GET scene FILENAME name)
  add_test(NAME verify.${name} COMMAND ${verify_scene} ${scene})
  set_tests_properties(verify.${name} PROPERTIES
    ENVIRONMENT ${test_environment} FAIL_REGULAR_EXPRESSION "validation off;glsl +skip +(no|EGL|Vulkan|the)")
endforeach()

set(check_layers -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_layers})

# The same check must find each fault in a tangled tree.
set(tangle ${CMAKE_CURRENT_BINARY_DIR}/tangle)
file(WRITE ${tangle}/app/plan/up.hpp "#include \"../ui/private.hpp\"\n")
file(WRITE ${tangle}/app/ui/private.hpp "#include \"core/back.hpp\"\n")
file(WRITE ${tangle}/app/unknown/new.cpp "")
file(WRITE ${tangle}/interop/src/core/back.hpp "#include <plan/up.hpp>\n")
add_test(NAME layers.tangled COMMAND ${CMAKE_COMMAND} -DROOT=${tangle} ${check_layers})
set_tests_properties(layers.tangled PROPERTIES PASS_REGULAR_EXPRESSION
  "not in a lower layer.*private to the library.*new.cpp is in no layer.*back.hpp includes app/")

if(TANDEM_INSTALL AND TANDEM_BUNDLE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${CMAKE_COMMAND}
    ${PROJECT_BINARY_DIR} ${TANDEM_BUNDLE})
  set_tests_properties(install PROPERTIES RESOURCE_LOCK install_manifest)
endif()

add_subdirectory(interop)
add_subdirectory(client)
add_subdirectory(doctor)
add_subdirectory(desktop)
add_subdirectory(faults)
add_subdirectory(serve)
add_subdirectory(soak)
add_subdirectory(threads)
if(TARGET tandem_python)
  add_subdirectory(python)
endif()
