include(CMakePackageConfigHelpers)
set(tandem_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tandem)

# tandem_add_library(NAME SOURCE...) defines tandem::NAME.
function(tandem_add_library name)
  set(target tandem_${name})
  add_library(${target} STATIC ${ARGN})
  add_library(tandem::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${target} PUBLIC cxx_std_20 INTERFACE cuda_std_20)
  target_include_directories(${target} PRIVATE src PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_include_directories(${target} SYSTEM PRIVATE ${TANDEM_GL_INCLUDE_DIR})
  if(TANDEM_INSTALL)
    install(TARGETS ${target} EXPORT ${target} ARCHIVE COMPONENT library)
    install(EXPORT ${target} NAMESPACE tandem:: FILE tandem-${name}.cmake
      DESTINATION ${tandem_package_dir} COMPONENT library)
  endif()
endfunction()

# The headers, and what find_package(tandem) reads.
function(tandem_install_package)
  install(DIRECTORY include/ TYPE INCLUDE COMPONENT library)
  write_basic_package_version_file(tandem-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/tandem-config.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/tandem-config-version.cmake
    DESTINATION ${tandem_package_dir} COMPONENT library)
endfunction()
