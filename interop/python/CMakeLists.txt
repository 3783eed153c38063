# Builds the package `tandem` in the folder python of the build, for Python 3.12 and every later one.
if(TANDEM_ENVIRONMENT)
  set(Python_EXECUTABLE ${TANDEM_ENVIRONMENT}/bin/python)
endif()
find_package(Python 3.12 COMPONENTS Interpreter Development.Module Development.SABIModule)
if(Python_FOUND)
  find_package(nanobind CONFIG QUIET HINTS ${Python_SITELIB}/nanobind/cmake)
endif()
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(NOT nanobind_FOUND OR NOT DLPACK_INCLUDE_DIR)
  message(STATUS "tandem: no Python package, which needs Python 3.12, nanobind and DLPack")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/tandem)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tandem
  tandem/*.py tandem/*.pyi tandem/py.typed)
set(copies)
foreach(name IN LISTS sources)
  add_custom_command(OUTPUT ${package}/${name} DEPENDS tandem/${name} COMMENT "Copying ${name}"
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/tandem/${name} ${package}/${name})
  list(APPEND copies ${package}/${name})
endforeach()
# A wheel has the installed program in this place.
configure_file(build-launcher.sh ${package}/program/bin/tandem COPYONLY)

nanobind_add_module(tandem_python_module STABLE_ABI PROTECT_STACK NB_SUPPRESS_WARNINGS
  src/array.cpp src/gil.cpp src/module.cpp)
set_target_properties(tandem_python_module PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(tandem_python_module SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_link_libraries(tandem_python_module PRIVATE tandem::viewer)
# The interpreter may have loaded an older C++ runtime, and a framework another CUDA runtime.
target_link_options(tandem_python_module PRIVATE
  -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
if(TARGET nanobind-static-abi3)
  target_compile_options(nanobind-static-abi3 PRIVATE -w)
endif()

add_custom_target(tandem_python ALL DEPENDS ${copies})
add_dependencies(tandem_python tandem_python_module tandem)
set_target_properties(tandem_python PROPERTIES INTERPRETER ${Python_EXECUTABLE})

# Only the wheel asks for this component.
if(TANDEM_INSTALL)
  install(FILES ${copies} $<TARGET_FILE:tandem_python_module> DESTINATION .
    COMPONENT python EXCLUDE_FROM_ALL)
  # Conda's compiler adds the path of its environment.
  install(CODE "file(RPATH_REMOVE
    FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/$<TARGET_FILE_NAME:tandem_python_module>\")"
    COMPONENT python EXCLUDE_FROM_ALL)
endif()
