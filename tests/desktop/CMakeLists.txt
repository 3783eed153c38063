# Tests for desktops unlike the usual test machine: Wayland, broken drivers and other GPUs.
add_executable(desktop_tests device_test.cpp)
target_link_libraries(desktop_tests PRIVATE test_main)
gtest_discover_tests(desktop_tests TEST_PREFIX desktop. DISCOVERY_TIMEOUT 60
  PROPERTIES ENVIRONMENT ${test_environment})

add_executable(tandem_on_any_mesa ${PROJECT_SOURCE_DIR}/app/main.cpp skip_loop_probe.cpp)
target_link_libraries(tandem_on_any_mesa PRIVATE tandem_app)
add_executable(waiting_viewer waiting_viewer.cpp)
target_link_libraries(waiting_viewer PRIVATE tandem::viewer)

# Adds a test for each function in the script whose name starts with test_. The script gets that
# name, then the other arguments.
function(add_script_tests script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script}.sh)
  file(STRINGS ${script}.sh cases REGEX "^test_")
  list(TRANSFORM cases REPLACE "test_(.*)\\(\\).*" "\\1")
  foreach(case IN LISTS cases)
    add_test(NAME desktop.${script}.${case}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh test_${case} ${ARGN})
    set_tests_properties(desktop.${script}.${case} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

add_script_tests(run)
add_script_tests(drivers $<TARGET_FILE:tandem> $<TARGET_FILE:stub_dependent>
  $<TARGET_FILE:stub_dependency>)
add_script_tests(wayland $<TARGET_FILE:tandem_on_any_mesa> $<TARGET_FILE:waiting_viewer>)
