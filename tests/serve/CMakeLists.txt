# The served window, through a scripted page and through Firefox.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter)
foreach(part server browser)
  add_test(NAME serve.${part} COMMAND ${CMAKE_COMMAND} -E env
    TANDEM_PROGRAM=$<TARGET_FILE:tandem> FAILING_VULKAN=$<TARGET_FILE:failing_vulkan>
    ${Python_EXECUTABLE} -B -m pytest --basetemp=${CMAKE_CURRENT_BINARY_DIR}/${part}
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py)
  set_tests_properties(serve.${part} PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
endforeach()
set_tests_properties(serve.browser PROPERTIES SKIP_REGULAR_EXPRESSION "= 1 skipped")
