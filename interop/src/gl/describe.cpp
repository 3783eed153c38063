#include <tandem/device.hpp>
#include <tandem/facts.hpp>

#include "gl/functions.hpp"

namespace tandem::diagnosis {

GraphicsDevice describe_gl() {
  const gl::detail::Functions& gl = gl::detail::Context::current().functions();
  GraphicsDevice device{.name = std::string(gl.renderer()),
                        .version = std::string(gl.text(GL_VERSION))};
  if (gl.text(GL_VENDOR).starts_with("NVIDIA")) device.vendor = Vendor::nvidia;
  if (device.name.find("llvmpipe") != std::string::npos || device.name.starts_with("softpipe"))
    device.vendor = Vendor::software;
  for (const char* extension :
       {"GL_EXT_memory_object_fd", "GL_EXT_semaphore_fd", "GL_KHR_shader_subgroup"})
    device.extensions[extension] = gl.has_extension(extension);
  if (gl.has_extension("GL_EXT_memory_object") || gl.has_extension("GL_EXT_semaphore")) {
    Uuid uuid{};
    gl.get<PFNGLGETUNSIGNEDBYTEI_VEXTPROC>("glGetUnsignedBytei_vEXT")(GL_DEVICE_UUID_EXT, 0,
                                                                      uuid.data());
    device.uuid = to_string(uuid);
    device.gpus = static_cast<unsigned>(gl.integer(GL_NUM_DEVICE_UUIDS_EXT));
  }
  return device;
}

}  // namespace tandem::diagnosis
