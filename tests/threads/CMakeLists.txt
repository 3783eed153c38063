# The threaded host code under ThreadSanitizer. No driver is involved, since drivers are not
# instrumented. ThreadSanitizer cannot be combined with the sanitizers of the `sanitize` preset.
if(sanitized)
  return()
endif()

# Every source in app/support is taken, so that the list follows that folder.
file(GLOB support CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/app/support/*.cpp)
set(threaded compile/cache.cpp compile/once.cpp
  data/write_queue.cpp devices/device_loss.cpp ui/recovery/loss_handler.cpp
  scenes/user/files.cpp scenes/user/watcher.cpp)
list(TRANSFORM threaded PREPEND ${PROJECT_SOURCE_DIR}/app/)
add_executable(thread_tests races_test.cpp ../unit/parallel_test.cpp ${support} ${threaded})
# The rest of the app comes uninstrumented from its library.
target_link_libraries(thread_tests PRIVATE tandem_app GTest::gmock_main)
target_include_directories(thread_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(thread_tests PRIVATE -fsanitize=thread -O1 -g1)
target_link_options(thread_tests PRIVATE -fsanitize=thread)

add_test(NAME thread_sanitizer COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh $<TARGET_FILE:thread_tests>)
set_tests_properties(thread_sanitizer PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
