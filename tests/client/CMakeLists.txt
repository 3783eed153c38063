# Tests of the viewer's client alone, with a stand-in for the tandem program.
add_executable(client_tests connection_test.cpp packing_test.cpp)
target_include_directories(client_tests PRIVATE ${PROJECT_SOURCE_DIR}/interop/viewer)
target_link_libraries(client_tests PRIVATE interop_test_support tandem::viewer)
target_compile_definitions(client_tests PRIVATE STAND_IN="$<TARGET_FILE:stand_in_viewer>")
gtest_discover_tests(client_tests TEST_PREFIX client. DISCOVERY_TIMEOUT 60
  PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)

add_executable(stand_in_viewer stand_in_viewer.cpp)
target_link_libraries(stand_in_viewer PRIVATE tandem::interop)
add_dependencies(client_tests stand_in_viewer)
