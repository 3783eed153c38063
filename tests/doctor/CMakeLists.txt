# Drivers that go wrong on purpose.
set(stubs ${CMAKE_CURRENT_BINARY_DIR}/stubs)
foreach(fault crashes crashes_on_loading hangs dependency dependent)
  add_library(stub_${fault} SHARED stub_driver.cpp)
  target_compile_definitions(stub_${fault} PRIVATE FAULT="${fault}")
  set_target_properties(stub_${fault} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${stubs} SKIP_BUILD_RPATH ON)
endforeach()
# With no run path, the loader cannot find this dependency.
target_link_libraries(stub_dependent PRIVATE -Wl,--no-as-needed stub_dependency)

add_library(stub_old_cuda SHARED stub_old_cuda.cpp)
set_target_properties(stub_old_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${stubs}/old)

add_executable(doctor_tests command_test.cpp diagnosis_test.cpp panel_test.cpp report_test.cpp
  round_trip_test.cpp ../program/process.cpp ../program/screen.cpp)
target_link_libraries(doctor_tests PRIVATE test_main X11::X11)
target_compile_definitions(doctor_tests PRIVATE
  TANDEM_PROGRAM="$<TARGET_FILE:tandem>" TANDEM_STUBS="${stubs}")
add_dependencies(doctor_tests tandem stub_crashes stub_crashes_on_loading stub_hangs stub_dependent
  stub_old_cuda)
gtest_discover_tests(doctor_tests TEST_PREFIX doctor. DISCOVERY_TIMEOUT 60
  PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
