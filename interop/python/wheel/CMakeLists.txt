# The project that pip builds. It builds Tandem as ./run does, with the pinned toolchain and in the
# checkout's own build folder, so a checkout that is built already is only packed.
cmake_minimum_required(VERSION 3.25)
project(tandem_wheel LANGUAGES NONE)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)

add_custom_target(package ALL VERBATIM USES_TERMINAL WORKING_DIRECTORY ${root}
  COMMAND bash -euo pipefail -c ". scripts/setup.sh && build tandem_python")

function(install_component component folder)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET
    COMMAND [[${root}/.deps/env/bin/cmake]] -DCOMPONENT=${component} -DTANDEM_REDISTRIBUTE=ON
      \"-DCMAKE_INSTALL_PREFIX=\${CMAKE_INSTALL_PREFIX}/${folder}\"
      -P [[${root}/build/cmake_install.cmake]])")
endfunction()
install_component(python tandem)
install_component(program tandem/program)
