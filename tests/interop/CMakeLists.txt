# Tests of the interop library. They borrow the app's headless devices, and may see its internals.
add_library(interop_internals INTERFACE)
target_include_directories(interop_internals INTERFACE ${PROJECT_SOURCE_DIR}/interop/src)
target_link_libraries(interop_internals INTERFACE tandem_app)

add_library(interop_test_support OBJECT support.cpp nothrow_new.cpp)
target_link_libraries(interop_test_support PUBLIC interop_internals GTest::gmock_main)

add_library(interop_test_kernels STATIC kernels.cu)
target_link_libraries(interop_test_kernels PRIVATE tandem::interop)

add_executable(interop_tests core_test.cpp gl_access_test.cpp gl_refusal_test.cpp vulkan_test.cpp)
target_link_libraries(interop_tests PRIVATE interop_test_support interop_test_kernels)
gtest_discover_tests(interop_tests TEST_PREFIX interop. DISCOVERY_TIMEOUT 60
  PROPERTIES ENVIRONMENT ${test_environment})

add_executable(viewer_tests viewer_test.cpp)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(X11 REQUIRED)
target_link_libraries(viewer_tests PRIVATE interop_test_support tandem::viewer
  OpenGL::OpenGL X11::X11)
file(STRINGS viewer_test.cpp cases REGEX "^TEST_F")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS viewer_test.cpp)
list(TRANSFORM cases REPLACE "TEST_F\\((.*), (.*)\\).*" "\\1.\\2")
foreach(case IN LISTS cases)
  add_test(NAME interop.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-display.sh
    $<TARGET_FILE:viewer_tests> --gtest_filter=${case})
  set_tests_properties(interop.${case} PROPERTIES TIMEOUT 120 SKIP_REGULAR_EXPRESSION "SKIPPED")
endforeach()

add_test(NAME verify.conformance COMMAND tandem verify --scene conformance)
set_tests_properties(verify.conformance PROPERTIES
  ENVIRONMENT ${test_environment} SKIP_REGULAR_EXPRESSION "conformance +gl-cuda +skip.* 0 failed")

if(TANDEM_BUILD_EXAMPLES)
  add_test(NAME interop.example_vulkan COMMAND example_vulkan)
  set_tests_properties(interop.example_vulkan PROPERTIES
    SKIP_REGULAR_EXPRESSION "no NVIDIA driver;cudaErrorNoDevice")
endif()

if(TANDEM_INSTALL)
  string(REPLACE ";" "$<SEMICOLON>" prefixes "${CMAKE_PREFIX_PATH}")
  foreach(way installed fetched)
    add_test(NAME interop.consumer_${way}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${way} ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR}
        ${PROJECT_BINARY_DIR} -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
        -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_PREFIX_PATH=${prefixes}"
        -DCUDAToolkit_ROOT=${CUDAToolkit_ROOT})
  endforeach()
  set_tests_properties(interop.consumer_installed PROPERTIES RESOURCE_LOCK install_manifest)
endif()

# A benchmark, run by hand.
add_executable(interop_cost cost.cpp)
target_link_libraries(interop_cost PRIVATE interop_internals)
