get_target_property(python tandem_python INTERPRETER)

# The tests that need PyTorch, CuPy or JAX skip where the interpreter has none of them.
add_test(NAME python COMMAND ${python} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT ${test_environment} TIMEOUT 600)
set_property(TEST python APPEND PROPERTY
  ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)

# A wheel is packed from the pinned preset's folder.
if(TANDEM_INSTALL AND TANDEM_BUNDLE AND PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
  add_test(NAME python.wheel
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wheel.sh ${python} ${PROJECT_SOURCE_DIR})
  set_tests_properties(python.wheel PROPERTIES
    ENVIRONMENT ${test_environment} RESOURCE_LOCK install_manifest TIMEOUT 600)
endif()
