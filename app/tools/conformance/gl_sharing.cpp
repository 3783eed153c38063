#include <tandem/gl.hpp>
#include <tandem/gl_external.hpp>

#include "devices/vulkan/device.hpp"
#include "tools/conformance/gl_objects.hpp"

namespace app::conformance {
namespace {

namespace interop = tandem::vulkan;
using tandem::Usage;

class Registered final : public Subject {
 public:
  Registered(const GlStaging& staging, const Spec& spec)
      : staging_(staging), spec_(spec), object_(target_of(spec.kind.shape)) {
    give_storage(object_, spec);
    if (spec.is_buffer()) {
      shared_ = std::make_shared<tandem::gl::Buffer>(object_.name(), spec.kind.usage);
    } else {
      shared_ =
          std::make_shared<tandem::gl::Image>(object_.name(), object_.target(), spec.kind.usage);
    }
  }

  void upload() override { staging_.upload(object_, spec_); }

  void download(std::size_t offset, std::size_t delay) override {
    staging_.download(object_, spec_, offset, delay);
  }

  void visit(cudaStream_t stream, const Work& work) override {
    tandem::gl::Access access(stream, {*shared_});
    work(access, *shared_);
    access.end();
  }

 private:
  const GlStaging& staging_;
  Spec spec_;
  gl::Object object_;
  std::shared_ptr<tandem::SharedResource> shared_;
};

class Imported final : public Subject {
 public:
  Imported(const GlStaging& staging, const interop::Context& context, const Spec& spec)
      : staging_(staging),
        spec_(spec),
        object_(target_of(spec.kind.shape)),
        released_(context),
        computed_(context) {
    if (spec.is_buffer()) {
      import_ = share<interop::Buffer>(context, spec.buffer_info());
    } else {
      import_ = share<interop::Image>(context, spec.image_info(true));
    }
  }

  void upload() override {
    staging_.upload(object_, spec_);
    gl_released_.signal({*import_});
  }

  void download(std::size_t offset, std::size_t delay) override {
    gl_computed_.wait({*import_});
    staging_.download(object_, spec_, offset, delay);
    gl_released_.signal({*import_});
  }

  void visit(cudaStream_t stream, const Work& work) override {
    interop::Access access(stream, {*shared_}, {.wait = released_, .signal = computed_});
    work(access, *shared_);
    access.end();
  }

 private:
  template <class Shared>
  std::unique_ptr<tandem::gl::Import> share(const interop::Context& context, const auto& info) {
    const auto made = std::make_shared<Shared>(allocate<Shared>(context, info, spec_.kind.backing));
    shared_ = made;
    return std::make_unique<tandem::gl::Import>(*made, object_.name());
  }

  const GlStaging& staging_;
  Spec spec_;
  std::shared_ptr<tandem::SharedResource> shared_;
  gl::Object object_;
  std::unique_ptr<tandem::gl::Import> import_;
  interop::Semaphore released_;
  interop::Semaphore computed_;
  tandem::gl::ImportedSemaphore gl_released_{released_};
  tandem::gl::ImportedSemaphore gl_computed_{computed_};
};

class GlSharing : public Sharing {
 public:
  explicit GlSharing(Devices& devices) : context_(gl::open_compatibility_context(devices.gl())) {
    cuda_ordinal = tandem::gl::cuda_device().ordinal;
    staging = gl_staging().bytes();
  }

  void finish() override {
    glFinish();
    gl::check_errors();
  }

 protected:
  [[nodiscard]] const GlStaging& gl_staging() const { return staging_; }

 private:
  std::unique_ptr<gl::Context> context_;
  GlStaging staging_;
};

class Registration final : public GlSharing {
 public:
  explicit Registration(Devices& devices) : GlSharing(devices) {
    constexpr ObjectKind buffer = ObjectKind::buffer;
    ring_size = 1;
    kinds = common_kinds(
        {{"rectangle", ObjectKind::rectangle},
         {"renderbuffer", ObjectKind::renderbuffer},
         {.name = "2D read-only", .usage = Usage::read_only},
         {.name = "2D write-discard", .usage = Usage::write_discard},
         {.name = "buffer read-only", .shape = buffer, .usage = Usage::read_only},
         {.name = "buffer write-discard", .shape = buffer, .usage = Usage::write_discard}});
    for (Kind& kind : kinds) kind.separate_faces = kind.shape == ObjectKind::cube;
  }

  [[nodiscard]] bool offers(const Kind& kind, const tandem::Format& format) const override {
    if (kind.shape == ObjectKind::cube && kind.mipmapped && needs_mutable_storage(format))
      return false;
    const bool renderable = format.channels <= tandem::Channels::rgba;
    return format.registrable() && (kind.shape != ObjectKind::renderbuffer || renderable);
  }

  std::unique_ptr<Subject> create(const Spec& spec) override {
    return std::make_unique<Registered>(gl_staging(), spec);
  }
};

class Import final : public GlSharing {
 public:
  explicit Import(Devices& devices)
      : GlSharing(devices), vulkan_(devices.vulkan_with_cuda().context_info()) {
    tandem::gl::require_import_support(vulkan_);
    kinds = common_kinds(
        {{.name = "2D at offset", .backing = Backing::offset},
         {.name = "buffer at offset", .shape = ObjectKind::buffer, .backing = Backing::offset}});
  }

  [[nodiscard]] bool offers(const Kind& /*kind*/, const tandem::Format& format) const override {
    return format.gl != 0 && format.vulkan != 0;
  }

  std::unique_ptr<Subject> create(const Spec& spec) override {
    return std::make_unique<Imported>(gl_staging(), vulkan_, spec);
  }

 private:
  interop::Context vulkan_;
};

}  // namespace

std::unique_ptr<Sharing> open_gl_registration(Devices& devices) {
  return std::make_unique<Registration>(devices);
}

std::unique_ptr<Sharing> open_gl_import(Devices& devices) {
  return std::make_unique<Import>(devices);
}

}  // namespace app::conformance
