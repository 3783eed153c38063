find_package(CUDAToolkit 13.0 REQUIRED)

# Only headers are needed: the library calls both APIs through the caller's own loaders.
find_path(TANDEM_GL_INCLUDE_DIR GL/glext.h REQUIRED)
find_path(TANDEM_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
set(found_vulkan OFF)
if(TANDEM_VULKAN_INCLUDE_DIR)
  set(found_vulkan ON)
endif()
option(TANDEM_WITH_VULKAN "Build the library's Vulkan half" ${found_vulkan})
option(TANDEM_BUILD_VIEWER "Build tandem::viewer, which needs nvcc" ON)
message(STATUS "tandem: Vulkan ${TANDEM_WITH_VULKAN}, viewer ${TANDEM_BUILD_VIEWER}")

include(${PROJECT_SOURCE_DIR}/cmake/library.cmake)

file(GLOB sources CONFIGURE_DEPENDS src/core/*.cpp src/core/diagnosis/*.cpp src/gl/*.cpp)
tandem_add_library(interop ${sources})
# The static runtime loads the driver on first use, so programs start on machines without one.
target_link_libraries(tandem_interop PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})

if(TANDEM_WITH_VULKAN)
  file(GLOB sources CONFIGURE_DEPENDS src/vulkan/*.cpp)
  target_sources(tandem_interop PRIVATE ${sources})
  target_include_directories(tandem_interop SYSTEM PRIVATE ${TANDEM_VULKAN_INCLUDE_DIR})
endif()

if(TANDEM_BUILD_VIEWER)
  include(viewer/viewer.cmake)
endif()

if(TANDEM_INSTALL)
  tandem_install_package()
endif()
if(TANDEM_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
