find_package(CUDAToolkit 13.0 REQUIRED)
find_package(Vulkan 1.3 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)
find_package(reproc++ CONFIG REQUIRED)
foreach(package glad glfw3 imgui CLI11 nlohmann_json tomlplusplus libjpeg-turbo SPIRV-Headers SPIRV-Tools-opt
    OpenEXR)
  find_package(${package} CONFIG REQUIRED)
endforeach()
# These ship no CMake package, or one that asks for libraries that are not needed.
find_path(GLM_INCLUDE_DIR glm/glm.hpp REQUIRED)
find_path(VMA_INCLUDE_DIR vma/vk_mem_alloc.h REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
find_library(EXIF_LIBRARY exif REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_library(IMPLOT_LIBRARY implot REQUIRED)
find_library(SHADERC_LIBRARY NAMES shaderc_shared shaderc REQUIRED)
find_file(TANDEM_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf REQUIRED
  PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/truetype/dejavu)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/kernels/* ${PROJECT_SOURCE_DIR}/shaders/*
  ${PROJECT_SOURCE_DIR}/assets/starter/* ${CMAKE_CURRENT_SOURCE_DIR}/ui/server/page/*)
set(embedded font.ttf ${TANDEM_FONT})
foreach(name IN LISTS texts)
  list(APPEND embedded ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
tandem_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${embedded})

# All but main(), so that the tests can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(tandem_app STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_include_directories(tandem_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tandem_app SYSTEM PUBLIC ${GLM_INCLUDE_DIR} ${VMA_INCLUDE_DIR})
target_include_directories(tandem_app SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(tandem_app PUBLIC
  TANDEM_VERSION="${PROJECT_VERSION}" GLFW_INCLUDE_NONE EGL_NO_X11
  VULKAN_HPP_NO_CONSTRUCTORS VULKAN_HPP_NO_SPACESHIP_OPERATOR VULKAN_HPP_NO_SMART_HANDLE
  VULKAN_HPP_NO_TO_STRING VULKAN_HPP_ENABLE_DYNAMIC_LOADER_TOOL=0)
target_link_libraries(tandem_app PUBLIC
  tandem::interop CUDA::nvrtc CUDA::nvtx3 Vulkan::Vulkan OpenGL::EGL glad::glad glfw imgui::imgui
  ${IMPLOT_LIBRARY} ${SHADERC_LIBRARY} PNG::PNG reproc++ CLI11::CLI11 nlohmann_json::nlohmann_json
  tomlplusplus::tomlplusplus libjpeg-turbo::turbojpeg ${EXIF_LIBRARY} ${ISAL_LIBRARY}
  SPIRV-Headers::SPIRV-Headers SPIRV-Tools-opt)
target_link_libraries(tandem_app PRIVATE ${ZIP_LIBRARY} $<LINK_ONLY:OpenEXR::OpenEXR>)
# Only this file needs the headers of OpenEXR, whose own warnings are no concern here.
set_source_files_properties(data/exr.cpp PROPERTIES COMPILE_OPTIONS
  "-isystem$<JOIN:$<TARGET_PROPERTY:OpenEXR::OpenEXR,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>")

add_executable(tandem main.cpp)
target_link_libraries(tandem PRIVATE tandem_app)
set_target_properties(tandem PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program finds the example scenes in the same place as when it is installed.
set(assets ${PROJECT_BINARY_DIR}/share/tandem/assets)
file(MAKE_DIRECTORY ${assets})
file(RELATIVE_PATH examples ${assets} ${PROJECT_SOURCE_DIR}/assets/scenes)
file(CREATE_LINK ${examples} ${assets}/scenes SYMBOLIC)
