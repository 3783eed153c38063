find_package(Vulkan REQUIRED)
add_library(failing_vulkan MODULE failing_vulkan.cpp)
target_link_libraries(failing_vulkan PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_compile_definitions(program_tests PRIVATE FAILING_VULKAN="$<TARGET_FILE:failing_vulkan>")
add_dependencies(program_tests failing_vulkan)

add_executable(failing_cuda failing_cuda.cpp ${PROJECT_SOURCE_DIR}/app/main.cpp)
target_link_libraries(failing_cuda PRIVATE tandem_app)
target_link_options(failing_cuda PRIVATE
  LINKER:--wrap=cudaLaunchKernel,--wrap=cudaStreamQuery,--wrap=cudaStreamSynchronize)
target_compile_definitions(program_tests PRIVATE FAILING_CUDA="$<TARGET_FILE:failing_cuda>")
add_dependencies(program_tests failing_cuda)
