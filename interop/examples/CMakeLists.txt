find_package(glfw3 CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(Vulkan REQUIRED)

add_executable(example_gl gl.cu)
target_link_libraries(example_gl PRIVATE tandem::interop glfw OpenGL::OpenGL)

add_executable(example_vulkan vulkan.cu)
target_link_libraries(example_vulkan PRIVATE tandem::interop Vulkan::Vulkan)

add_executable(example_viewer viewer.cu)
target_link_libraries(example_viewer PRIVATE tandem::viewer)

add_executable(example_particles particles.cu)
target_link_libraries(example_particles PRIVATE tandem::viewer)
