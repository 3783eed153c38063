# cmake -DROOT=SOURCE -P layers.cmake checks that includes point one way.
cmake_minimum_required(VERSION 3.25)

# From the bottom up. A folder may include itself and the layers before its own. Beyond that, the
# app sees only the library's public headers.
set(layers
  "interop/include"
  "interop/src/core"
  "interop/src/gl"
  "interop/src/vulkan interop/viewer interop/examples interop/python"
  "app/support"
  "app/data"
  "app/plan"
  "app/compile"
  "app/devices"
  "app/backends"
  "app/scenes"
  "app/engine"
  "app/tools"
  "app/ui"
  "app/commands"
  "app/main.cpp")

# Sets `folder` and `level` to those of a file; `level` is empty if the table lacks its folder.
function(place_of file)
  set(level 0)
  foreach(layer IN LISTS layers)
    separate_arguments(layer)
    foreach(candidate IN LISTS layer)
      cmake_path(IS_PREFIX candidate ${file} inside)
      if(inside)
        set(folder ${candidate})
        return(PROPAGATE folder level)
      endif()
    endforeach()
    math(EXPR level "${level} + 1")
  endforeach()
  set(level "" PARENT_SCOPE)
endfunction()

# Sets `header` to the project's file that an include line means, if any.
function(resolve file line)
  string(REGEX MATCH "[<\"]([^>\"]+)" name "${line}")
  cmake_path(GET file PARENT_PATH beside)
  foreach(base ${beside} app interop/src interop/include)
    cmake_path(SET header NORMALIZE ${base}/${CMAKE_MATCH_1})
    if(header IN_LIST files)
      return(PROPAGATE header)
    endif()
  endforeach()
  set(header "" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/app/* ${ROOT}/interop/*)
list(FILTER files INCLUDE REGEX "\\.(cpp|hpp|h|cu|cuh)$")
if(NOT files)
  message(FATAL_ERROR "there are no sources in '${ROOT}'")
endif()

foreach(file IN LISTS files)
  place_of(${file})
  if(level STREQUAL "")
    message(SEND_ERROR " ${file} is in no layer: add its folder to tests/layers.cmake")
    continue()
  endif()
  set(own_folder ${folder})
  set(own_level ${level})
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    resolve(${file} "${line}")
    if(NOT header)
      continue()
    endif()
    place_of(${header})
    if(level GREATER_EQUAL own_level AND NOT folder STREQUAL own_folder)
      message(SEND_ERROR " ${file} includes ${header}, which is not in a lower layer")
    elseif(file MATCHES "^app/" AND NOT header MATCHES "^(app|interop/include)/")
      message(SEND_ERROR " ${file} includes ${header}, which is private to the library")
    endif()
  endforeach()
endforeach()
