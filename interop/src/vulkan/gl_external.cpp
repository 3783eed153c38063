#include <tandem/gl_external.hpp>

#include <algorithm>

#include "core/scratch.hpp"
#include "gl/import.hpp"
#include "gl/storage.hpp"
#include "vulkan/memory.hpp"
#include "vulkan/semaphore.hpp"

namespace tandem::gl {
namespace {

using detail::check_gl;
using detail::Name;
using tandem::detail::fail;
using vulkan::detail::Internals;
using vulkan::detail::Resource;

struct Extensions : detail::Loader {
  // NOLINTBEGIN(readability-identifier-naming)
  TANDEM_GL_FUNCTION(decltype(&::glFinish), glFinish);
  TANDEM_GL_FUNCTION(PFNGLGETINTERNALFORMATIVPROC, glGetInternalformativ);
  TANDEM_GL_FUNCTION(PFNGLGETUNSIGNEDBYTEVEXTPROC, glGetUnsignedBytevEXT);
  TANDEM_GL_FUNCTION(PFNGLCREATEMEMORYOBJECTSEXTPROC, glCreateMemoryObjectsEXT);
  TANDEM_GL_FUNCTION(PFNGLDELETEMEMORYOBJECTSEXTPROC, glDeleteMemoryObjectsEXT);
  TANDEM_GL_FUNCTION(PFNGLMEMORYOBJECTPARAMETERIVEXTPROC, glMemoryObjectParameterivEXT);
  TANDEM_GL_FUNCTION(PFNGLNAMEDBUFFERSTORAGEMEMEXTPROC, glNamedBufferStorageMemEXT);
  TANDEM_GL_FUNCTION(PFNGLTEXTUREPARAMETERIPROC, glTextureParameteri);
  TANDEM_GL_FUNCTION(PFNGLTEXTURESTORAGEMEM2DEXTPROC, glTextureStorageMem2DEXT);
  TANDEM_GL_FUNCTION(PFNGLTEXTURESTORAGEMEM3DEXTPROC, glTextureStorageMem3DEXT);
  TANDEM_GL_FUNCTION(PFNGLGENSEMAPHORESEXTPROC, glGenSemaphoresEXT);
  TANDEM_GL_FUNCTION(PFNGLDELETESEMAPHORESEXTPROC, glDeleteSemaphoresEXT);
  TANDEM_GL_FUNCTION(PFNGLSIGNALSEMAPHOREEXTPROC, glSignalSemaphoreEXT);
  TANDEM_GL_FUNCTION(PFNGLWAITSEMAPHOREEXTPROC, glWaitSemaphoreEXT);
  // NOLINTEND(readability-identifier-naming)
};

/// The current context, proved able to import from a Vulkan device.
struct Importer {
  explicit Importer(const vulkan::detail::Device& device) {
    const vulkan::detail::Identity exporter =
        vulkan::detail::identify(device.loader, device.physical);
    detail::require_importer(core, tandem::detail::os::gl_extensions, exporter.device,
                             "Vulkan on " + exporter.name);
    Uuid uuid{};
    gl.glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, uuid.data());
    if (uuid != exporter.driver) {
      fail(ErrorCode::device_mismatch,
           "OpenGL's driver [{}] is not Vulkan's [{}]: use NVIDIA's driver for both",
           to_string(uuid), to_string(exporter.driver));
    }
  }

  /// Vulkan's shared images are all tiled optimally.
  void require_optimal_tiling(GLenum target, const Format& format) const {
    GLint count = 0;
    gl.glGetInternalformativ(target, format.gl, GL_NUM_TILING_TYPES_EXT, 1, &count);
    std::vector<GLint> tilings(static_cast<std::size_t>(count));
    if (count > 0)
      gl.glGetInternalformativ(target, format.gl, GL_TILING_TYPES_EXT, count, tilings.data());
    check_gl(core.glGetError(), "list a format's tilings");
    if (std::ranges::count(tilings, GL_OPTIMAL_TILING_EXT) != 0) return;
    fail(ErrorCode::unsupported_format,
         "OpenGL on {} cannot import an optimally tiled {} image of this shape: use another format",
         core.renderer(), format.name);
  }

  detail::Context context = detail::Context::current();
  const detail::Functions& core = context.functions();
  Extensions gl{core};
};

GLenum target_of(vulkan::Shape shape) {
  switch (shape) {
    case vulkan::Shape::volume: return GL_TEXTURE_3D;
    case vulkan::Shape::array: return GL_TEXTURE_2D_ARRAY;
    case vulkan::Shape::cube: return GL_TEXTURE_CUBE_MAP;
    case vulkan::Shape::plane: break;
  }
  return GL_TEXTURE_2D;
}

template <class State>
const State& present(const std::unique_ptr<State>& state) {
  if (!state) fail(ErrorCode::invalid_argument, "the import was moved from: use its new owner");
  state->context.require_current();
  return *state;
}

}  // namespace

struct Import::State : Importer {
  State(const Resource& resource, const detail::Object& tenant)
      : Importer(*resource.device), home(resource.home), object(tenant) {
    const detail::Storage storage = detail::inspect(core, object);
    if (storage.target != object.target || storage.width != 0) {
      fail(ErrorCode::invalid_argument,
           "{} cannot take imported memory: pass a new one, without storage, from "
           "glCreateBuffers or from glCreateTextures with the target of the image's shape",
           object.label());
    }
    const GLint dedicated = home->dedicated ? GL_TRUE : GL_FALSE;
    gl.glMemoryObjectParameterivEXT(memory.get(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    check_gl(core.glGetError(), "create a memory object");
    check_gl(
        home->export_handle().import_gl_memory(core.get_proc_address, memory.get(), home->size),
        "import memory");
  }

  std::shared_ptr<vulkan::detail::MemoryState> home;
  detail::Object object;
  Name memory{context, gl.glCreateMemoryObjectsEXT, gl.glDeleteMemoryObjectsEXT};
};

struct ImportedSemaphore::State : Importer {
  explicit State(std::shared_ptr<vulkan::detail::SemaphoreState> exporter)
      : Importer(*exporter->device), source(std::move(exporter)) {
    check_gl(source->export_handle().import_gl_semaphore(core.get_proc_address, name.get()),
             "import a semaphore");
  }

  ~State() {
    if (context.is_current()) gl.glFinish();
  }

  std::shared_ptr<vulkan::detail::SemaphoreState> source;
  Name name{context, gl.glGenSemaphoresEXT, gl.glDeleteSemaphoresEXT};
};

void require_import_support(const vulkan::Context& context) {
  const Importer proof(*Internals::device(context));
}

Import::Import(const vulkan::Buffer& buffer, unsigned name) {
  const Resource& resource = Resource::of(buffer);
  state_ = std::make_unique<State>(resource, detail::Object{name, GL_BUFFER});
  state_->gl.glNamedBufferStorageMemEXT(name, static_cast<GLsizeiptr>(resource.bytes.size()),
                                        state_->memory.get(), resource.offset);
  check_gl(state_->core.glGetError(), "give a buffer imported storage");
}

Import::Import(const vulkan::Image& image, unsigned name) {
  const Resource& resource = Resource::of(image);
  const vulkan::ImageInfo& info = resource.image_info;
  if (!info.for_opengl) {
    fail(ErrorCode::invalid_argument,
         "OpenGL would misread this image: create it with ImageInfo::for_opengl");
  }
  const Format& format = vulkan::detail::format_of(info.format);
  if (format.gl == 0)
    fail(ErrorCode::unsupported_format, "OpenGL has no {}: use an RGBA format", format.name);
  state_ = std::make_unique<State>(resource, detail::Object{name, target_of(info.shape)});

  state_->require_optimal_tiling(target_of(info.shape), format);
  const Extensions& gl = state_->gl;
  const auto size = [](std::uint32_t value) { return static_cast<GLsizei>(value); };
  gl.glTextureParameteri(name, GL_TEXTURE_TILING_EXT, GL_OPTIMAL_TILING_EXT);
  if (info.shape == vulkan::Shape::plane || info.shape == vulkan::Shape::cube) {
    gl.glTextureStorageMem2DEXT(name, size(info.levels), format.gl, size(info.extent.width),
                                size(info.extent.height), state_->memory.get(), resource.offset);
  } else {
    gl.glTextureStorageMem3DEXT(
        name, size(info.levels), format.gl, size(info.extent.width), size(info.extent.height),
        size(std::max(info.extent.depth, info.layers)), state_->memory.get(), resource.offset);
  }
  check_gl(state_->core.glGetError(), "give a texture imported storage");
}

Import::Import(Import&&) noexcept = default;
Import& Import::operator=(Import&&) noexcept = default;
Import::~Import() = default;

ImportedSemaphore::ImportedSemaphore(const vulkan::Semaphore& semaphore)
    : state_(std::make_unique<State>(Internals::state(semaphore))) {}

ImportedSemaphore::ImportedSemaphore(ImportedSemaphore&&) noexcept = default;
ImportedSemaphore& ImportedSemaphore::operator=(ImportedSemaphore&&) noexcept = default;
ImportedSemaphore::~ImportedSemaphore() = default;

void ImportedSemaphore::pass(std::span<const ImportRef> imports, bool signalling) const {
  const State& state = present(state_);
  tandem::detail::Scratch<GLuint> buffers;
  tandem::detail::Scratch<GLuint> textures;
  tandem::detail::Scratch<GLenum> layouts;
  for (const Import& import : imports) {
    const detail::Object& object = present(import.state_).object;
    (object.target == GL_BUFFER ? buffers : textures).items.push_back(object.name);
  }
  layouts.items.assign(textures.count(), GL_LAYOUT_GENERAL_EXT);

  vulkan::detail::Turns& turns = state.source->turns;
  if (signalling) {
    turns.require_can_signal(0);
    turns.signalled(0);
  } else {
    turns.require_can_wait();
    turns.waited(0);
  }
  (signalling ? state.gl.glSignalSemaphoreEXT : state.gl.glWaitSemaphoreEXT)(
      state.name.get(), buffers.count(), buffers.items.data(), textures.count(),
      textures.items.data(), layouts.items.data());
  check_gl(state.core.glGetError(), signalling ? "signal a semaphore, or an earlier call failed"
                                               : "wait for a semaphore, or an earlier call failed");
}

}  // namespace tandem::gl
