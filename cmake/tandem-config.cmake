# Defines tandem::interop, and tandem::viewer too if it was installed.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 13.0)
include(${CMAKE_CURRENT_LIST_DIR}/tandem-interop.cmake)
set(tandem_interop_FOUND TRUE)
include(${CMAKE_CURRENT_LIST_DIR}/tandem-viewer.cmake OPTIONAL RESULT_VARIABLE tandem_viewer_FOUND)

foreach(tandem_component IN LISTS tandem_FIND_COMPONENTS)
  if(tandem_FIND_REQUIRED_${tandem_component} AND NOT tandem_${tandem_component}_FOUND)
    set(tandem_FOUND FALSE)
    string(CONCAT tandem_NOT_FOUND_MESSAGE "component '${tandem_component}' is missing. There are "
      "interop and, unless TANDEM_BUILD_VIEWER was off, viewer.")
  endif()
endforeach()
