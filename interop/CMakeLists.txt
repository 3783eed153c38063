find_package(CUDAToolkit 13.0 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(tandem_interop STATIC ${sources})
add_library(tandem::interop ALIAS tandem_interop)
target_compile_features(tandem_interop PUBLIC cxx_std_20)
target_include_directories(tandem_interop PUBLIC include PRIVATE src ${OPENGL_INCLUDE_DIR})
# The static runtime loads the driver on first use, so programs start on machines without one.
target_link_libraries(tandem_interop PUBLIC CUDA::cudart_static Vulkan::Headers)
