#include "devices/gl/device.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>

#include "support/errors.hpp"

namespace app::gl {
namespace {

std::size_t limit(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return static_cast<std::size_t>(value);
}

Size3 limits(GLenum name) {
  const auto axis = [&](GLuint index) {
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return static_cast<unsigned>(value);
  };
  return {axis(0), axis(1), axis(2)};
}

/// GL has no query for this.
DeviceClass class_of(std::string_view renderer) {
  const auto mentions = [&](std::string_view word) {
    return renderer.find(word) != std::string_view::npos;
  };
  if (std::ranges::any_of(std::array{"llvmpipe", "softpipe"}, mentions))
    return DeviceClass::software;
  const std::array discrete{"NVIDIA", "Quadro", "Tesla", "Radeon RX", "Radeon Pro", "Radeon PRO"};
  return std::ranges::any_of(discrete, mentions) ? DeviceClass::discrete : DeviceClass::integrated;
}

bool has_spirv_extension(std::string_view name) {
  if (GLAD_GL_ARB_spirv_extensions == 0) return false;
  for (GLuint i = 0; i < limit(GL_NUM_SPIR_V_EXTENSIONS); ++i) {
    if (reinterpret_cast<const char*>(glGetStringi(GL_SPIR_V_EXTENSIONS, i)) == name) return true;
  }
  return false;
}

DeviceTraits query_traits() {
  const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  DeviceTraits traits{
      .name = renderer.substr(0, renderer.find("/PCIe")),
      .driver = reinterpret_cast<const char*>(glGetString(GL_VERSION)),
      .device_class = class_of(renderer),
      .atomics64 = GLAD_GL_NV_shader_atomic_int64 != 0,
      .float_atomic_add = has_spirv_extension("SPV_EXT_shader_atomic_float_add"),
      .max_block_threads = static_cast<unsigned>(limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS)),
      .max_block = limits(GL_MAX_COMPUTE_WORK_GROUP_SIZE),
      .max_grid = limits(GL_MAX_COMPUTE_WORK_GROUP_COUNT),
      .max_buffer_bindings = static_cast<unsigned>(limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS) - 1),
      .max_image_bindings = static_cast<unsigned>(
          std::min(limit(GL_MAX_COMPUTE_IMAGE_UNIFORMS), limit(GL_MAX_IMAGE_UNITS))),
      .max_bindings = static_cast<unsigned>(limit(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES) - 1),
      .max_shared_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
      .max_buffer_bytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
      .max_image_side = static_cast<unsigned>(
          std::min(limit(GL_MAX_TEXTURE_SIZE), limit(GL_MAX_RENDERBUFFER_SIZE))),
      .max_volume_side = static_cast<unsigned>(limit(GL_MAX_3D_TEXTURE_SIZE))};
  // GL_SUBGROUP_SIZE_KHR is only a maximum: Mesa picks a width for each program, and OpenGL can
  // neither require nor report it. Only NVIDIA's extension promises one, so others emulate warps.
  if (GLAD_GL_KHR_shader_subgroup != 0 && GLAD_GL_NV_shader_thread_group != 0) {
    traits.subgroups = true;
    traits.warp_size = static_cast<unsigned>(limit(GL_WARP_SIZE_NV));
  }
  if (GLAD_GL_NVX_gpu_memory_info != 0 && traits.device_class == DeviceClass::discrete) {
    traits.memory_bytes = 1024 * limit(GL_GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX);
  }
  if (traits.device_class == DeviceClass::software) {
    // The host's memory does not run out with an error: the kernel kills the process.
    traits.memory_bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    // Llvmpipe addresses pixels with 32 bits, and OpenGL has no query for that.
    traits.max_image_bytes = std::size_t{2} << 30;
  }
  return traits;
}

void APIENTRY on_debug_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                               GLsizei /*length*/, const GLchar* message, const void* log) {
  if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR ||
      type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR) {
    static_cast<DriverLog*>(const_cast<void*>(log))->report("OpenGL", message);
  }
}

}  // namespace

Device::Device(std::unique_ptr<Context> context, DriverLog* log) : context_(std::move(context)) {
  make_current();
  if (gladLoadGLLoader(context_->loader()) == 0 || GLAD_GL_VERSION_4_5 == 0)
    throw Unavailable("the driver has no OpenGL 4.5");
  if (GLAD_GL_ARB_gl_spirv == 0) throw Unavailable("the OpenGL driver does not take SPIR-V");
  if (limit(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS) < 8) {
    throw Unavailable("the OpenGL driver's vertex shaders cannot read storage buffers");
  }
  if (log != nullptr) {
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_debug_message, log);
  }
  // The driver may use as many threads as it likes. This is called only once, since NVIDIA's driver
  // waits here for every compile under way.
  if (GLAD_GL_ARB_parallel_shader_compile != 0) glMaxShaderCompilerThreadsARB(~0U);
  traits_ = query_traits();
  if (GLAD_GL_EXT_memory_object != 0)
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, traits_.uuid.emplace().data());

  // Vulkan's conventions, so that both APIs run the same shaders.
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glDisable(GL_DITHER);
  check_errors();
}

Device::~Device() { try_make_current(); }

void Device::make_current() {
  if (!context_->make_current())
    throw std::runtime_error("the OpenGL context cannot be made current");
}

}  // namespace app::gl
