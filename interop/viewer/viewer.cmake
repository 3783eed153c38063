# nvcc is called directly, so that a project that includes this one need not enable CUDA.
file(REAL_PATH ${CUDAToolkit_NVCC_EXECUTABLE} nvcc) # It finds its own files beside itself.
set(gather ${CMAKE_CURRENT_BINARY_DIR}/gather.o)
add_custom_command(OUTPUT ${gather}
  COMMAND ${nvcc} -ccbin ${CMAKE_CXX_COMPILER} -allow-unsupported-compiler
    -std=c++17 -O2 -arch=all-major -Xcompiler=-fPIC -I${CMAKE_CURRENT_SOURCE_DIR}/include
    $<$<BOOL:${CMAKE_COMPILE_WARNING_AS_ERROR}>:-Werror=all-warnings>
    -c ${CMAKE_CURRENT_LIST_DIR}/gather.cu -o ${gather}
  DEPENDS viewer/gather.cu viewer/gather.hpp include/tandem/array_view.hpp
  COMMAND_EXPAND_LISTS VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS viewer/*.cpp)
tandem_add_library(viewer ${sources} ${gather})
target_link_libraries(tandem_viewer PUBLIC CUDA::cudart_static PRIVATE tandem::interop)

# The viewer's header needs only C++17, for programs that ask for it.
set_target_properties(tandem_viewer PROPERTIES INTERFACE_COMPILE_FEATURES
  "$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:CXX_STANDARD>,17>>:cxx_std_20>;$<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:CUDA_STANDARD>,17>>:cuda_std_20>")

target_compile_definitions(tandem_viewer INTERFACE
  $<BUILD_INTERFACE:TANDEM_VIEWER_PROGRAM="${PROJECT_BINARY_DIR}/tandem">
  $<INSTALL_INTERFACE:TANDEM_VIEWER_PROGRAM="$<INSTALL_PREFIX>/${CMAKE_INSTALL_BINDIR}/tandem">)
