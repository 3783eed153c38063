# Defines tandem::interop, and tandem::viewer too if it was installed and GLFW is found.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 13.0)
include(${CMAKE_CURRENT_LIST_DIR}/tandem-interop.cmake)
set(tandem_interop_FOUND TRUE)

set(tandem_viewer_FOUND FALSE)
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/tandem-viewer.cmake)
  find_package(glfw3 3.3 CONFIG QUIET)
  if(glfw3_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/tandem-viewer.cmake)
    set(tandem_viewer_FOUND TRUE)
  endif()
endif()

foreach(tandem_component IN LISTS tandem_FIND_COMPONENTS)
  if(tandem_FIND_REQUIRED_${tandem_component} AND NOT tandem_${tandem_component}_FOUND)
    set(tandem_FOUND FALSE)
    string(CONCAT tandem_NOT_FOUND_MESSAGE "component '${tandem_component}' is missing. There are "
      "interop and viewer; the viewer needs GLFW, both here and when tandem is built.")
  endif()
endforeach()
