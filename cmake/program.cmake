# Installs and packages the program, with its manual and example scenes.
set(TANDEM_BUNDLE "${TANDEM_ENVIRONMENT}" CACHE PATH
  "A conda environment whose libraries are installed with the program")
set(tandem_share ${CMAKE_INSTALL_DATADIR}/tandem)

# In the source's layout, so that the manual's links hold.
foreach(folder docs assets/scenes interop/examples interop/python/examples tests/scenes)
  install(DIRECTORY ${folder}/ DESTINATION ${tandem_share}/${folder} COMPONENT program)
endforeach()
foreach(file README.md kernels/dialect.cuh shaders/dialect.glsl)
  cmake_path(GET file PARENT_PATH folder)
  install(FILES ${file} DESTINATION ${tandem_share}/${folder} COMPONENT program)
endforeach()

# So that building the program alone is enough to install everything.
if(TARGET tandem_viewer)
  add_dependencies(tandem tandem_viewer)
endif()

if(TANDEM_BUNDLE)
  set(tandem_home ${CMAKE_INSTALL_LIBEXECDIR}/tandem)
  install(TARGETS tandem RUNTIME DESTINATION ${tandem_home} COMPONENT program)

  file(RELATIVE_PATH TANDEM_HOME_FROM_BIN
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/tandem)
  configure_file(cmake/launcher.sh launcher.sh @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/launcher.sh TYPE BIN RENAME tandem COMPONENT program)
  install(CODE "
    set(program [[$<TARGET_FILE:tandem>]])
    set(environment [[${TANDEM_BUNDLE}]])
    set(home [[${tandem_home}]])
    set(notices [[${tandem_share}/licences]])
    include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])" COMPONENT program)
else()
  # The libraries are the user's own, and stay where the build found them.
  set_target_properties(tandem PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS tandem RUNTIME COMPONENT program)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME tandem-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
