#include "backends/gl/stage.hpp"

#include <algorithm>

#include "backends/gl/pixel_format.hpp"
#include "backends/gl/staging.hpp"
#include "data/batches.hpp"

namespace app::gl {
namespace {

// Every way in which a pass can consume an earlier pass's writes.
constexpr GLbitfield pass_barrier = GL_SHADER_STORAGE_BARRIER_BIT |
                                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                                    GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT;
constexpr GLbitfield transfer_barrier =
    GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT;

std::pair<GLsizei, GLsizei> size_of(const Resource& image) {
  return {static_cast<GLsizei>(image.extent().width), static_cast<GLsizei>(image.extent().height)};
}

void set_enabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

void clear_colour(GLuint framebuffer) {
  std::array<GLfloat, 4> black{};
  glClearNamedFramebufferfv(framebuffer, GL_COLOR, 0, black.data());
}

Object create_volume(const Resource& volume) {
  Object texture(GL_TEXTURE_3D);
  const PixelFormat format = pixel_format(volume.format);
  const auto [width, height] = size_of(volume);
  glTextureStorage3D(texture.name(), 1, format.internal, width, height,
                     static_cast<GLsizei>(volume.depth()));
  check_errors();
  glClearTexImage(texture.name(), 0, format.channels, format.type, nullptr);
  return texture;
}

/// Asked to clear a new buffer, NVIDIA's driver does it on the host, in twice the buffer's size,
/// and crashes if the GPU's memory is full.
void upload_zeros(const Stage& stage, std::span<const ResourceId> buffers) {
  if (buffers.empty()) return;
  const std::vector<Part> parts = parts_of(stage.plan(), buffers);
  Staging zeros(stage, parts, 1);
  std::ranges::fill(zeros.memory(), std::byte{0});
  for (const Part& part : parts) zeros.upload(part, 0);
  zeros.wait(0);
}

/// Names the commands in its scope for Nsight and RenderDoc.
struct Label {
  explicit Label(const Pass& pass) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, pass.label.c_str());
  }
  Label(const Label&) = delete;
  Label& operator=(const Label&) = delete;
  ~Label() { glPopDebugGroup(); }
};

}  // namespace

Stage::Stage(Device& device, const Plan& plan, Placement placement, const RunOptions& options,
             const Importer& import)
    : app::Stage(plan, std::move(placement), options),
      device_(device),
      storage_(plan.resources.size()),
      in_flight_(options.frames_in_flight) {
  for (const Drawing& drawing : plan.drawings)
    programs_.push_back(device.programs().drawing(plan, drawing));
  std::vector<ResourceId> own_buffers;
  for (ResourceId id = 0; id < storage_.size(); ++id) {
    const bool shared = this->placement().home(id) == Home::shared;
    for (unsigned slot = 0; slot < this->placement().copies(id); ++slot)
      storage_[id].push_back(create(id, slot, shared ? import : nullptr));
    if (!storage_[id].empty() && !(shared && import) && plan.resources[id].kind == Kind::buffer)
      own_buffers.push_back(id);
  }
  upload_zeros(*this, own_buffers);

  for (InFlight& frame : in_flight_) {
    while (frame.marks.size() < marks_per_frame) frame.marks.emplace_back(GL_TIMESTAMP);
  }
  check_errors();
}

Stage::Storage Stage::create(ResourceId id, unsigned slot, const Importer& import) const {
  const Resource& resource = plan().resources[id];
  if (resource.kind == Kind::buffer) {
    Storage storage{Object(GL_BUFFER)};
    if (import) {
      import(id, slot, storage.object.name());
      glClearNamedBufferData(storage.object.name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                             nullptr);
    } else {
      glNamedBufferStorage(storage.object.name(), static_cast<GLsizeiptr>(resource.bytes()),
                           nullptr, 0);
    }
    check_errors();
    return storage;
  }

  if (resource.is_volume()) return {create_volume(resource)};

  const Traffic& traffic = placement().traffic(id);
  const bool shaders_touch =
      traffic.drawn_from || (traffic.compute() && placement().home(id) == Home::graphics);
  const bool uploaded = resource.role == Role::state || resource.initial || traffic.kernel_writes;
  Storage storage{Object(shaders_touch || uploaded || import ? GL_TEXTURE_2D : GL_RENDERBUFFER)};
  const GLuint name = storage.object.name();
  const GLuint framebuffer = storage.framebuffer.name();
  const auto [width, height] = size_of(resource);
  if (storage.object.target() == GL_RENDERBUFFER) {
    glNamedRenderbufferStorage(name, pixel_format(resource.format).internal, width, height);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  } else {
    if (import) {
      import(id, slot, name);
    } else {
      glTextureStorage2D(name, 1, pixel_format(resource.format).internal, width, height);
    }
    sample_linearly(storage.object);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, name, 0);
  }
  if (traffic.depth_tested) {
    glNamedRenderbufferStorage(storage.depth.name(), GL_DEPTH_COMPONENT32F, width, height);
    glNamedFramebufferRenderbuffer(framebuffer, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                   storage.depth.name());
  }
  check_errors();
  clear_colour(framebuffer);
  return storage;
}

void Stage::begin_frame(const Frame& frame) {
  device_.make_current();
  next_submission(frame);
  upload_arguments(frame);
  mark(Mark::begin);
  draw(frame.before);
  mark_after_first_draws(frame);
}

/// Through mapped memory: an upload command costs the GPU as much as a short pass.
void Stage::upload_arguments(const Frame& frame) {
  InFlight& own = in_flight_[in_flight_index()];
  const std::size_t count = frame.before.size() + frame.dispatches.size() + frame.after.size();
  if (count > own.mapped_arguments.size()) {
    own.mapped_arguments = {};
    own.arguments = Object(GL_BUFFER);
    std::byte* const mapped =
        allocate_mapped(own.arguments, count * sizeof(AlignedArguments), GL_MAP_WRITE_BIT).data();
    own.mapped_arguments = {reinterpret_cast<AlignedArguments*>(mapped), count};
  }
  auto next = own.mapped_arguments.begin();
  const auto append = [&](const auto& passes) {
    for (const auto& pass : passes) (next++)->words = pass.arguments;
  };
  append(frame.before);
  append(frame.dispatches);
  append(frame.after);
  next_arguments_ = 0;
}

void Stage::end_frame(const Frame& frame) {
  mark(Mark::after_compute);
  next_arguments_ = frame.before.size() + frame.dispatches.size();
  draw(frame.after);
  mark(Mark::end);
  in_flight_[in_flight_index()].fence.place();
  check_errors();
}

void Stage::write_timestamp(Mark mark) {
  // Without this a driver may take the time while the last dispatch is still running.
  if (mark == Mark::after_compute ||
      (mark == Mark::before_compute && std::exchange(dispatched_untimed_, false)))
    glMemoryBarrier(pass_barrier);
  glQueryCounter(in_flight_[in_flight_index()].marks[static_cast<unsigned>(mark)].name(),
                 GL_TIMESTAMP);
}

void Stage::retire(unsigned index) {
  InFlight& frame = in_flight_[index];
  if (!frame.fence.wait() || !options().timed) return;
  std::array<std::uint64_t, marks_per_frame> ticks{};
  for (unsigned i = 0; i < marks_per_frame; ++i)
    glGetQueryObjectui64v(frame.marks[i].name(), GL_QUERY_RESULT, &ticks[i]);
  add_timing(index, ticks, 1);
}

void Stage::finish() {
  device_.make_current();
  const unsigned depth = options().frames_in_flight;
  for (unsigned age = 1; age <= depth; ++age) retire((in_flight_index() + age) % depth);
  check_errors();
}

void Stage::bind(const Pass& pass, bool sampled) {
  const auto offset = static_cast<GLintptr>(next_arguments_++ * sizeof(AlignedArguments));
  glBindBufferRange(GL_UNIFORM_BUFFER, 0, in_flight_[in_flight_index()].arguments.name(), offset,
                    sizeof(ArgumentWords));
  for (GLuint slot = 0; slot < pass.bindings.size(); ++slot) {
    const Binding& binding = pass.bindings[slot];
    const Resource& resource = plan().resources[binding.resource];
    const GLuint name = object(binding.resource).name();
    if (resource.kind == Kind::buffer) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, slot, name);
    } else if (sampled) {
      glBindTextureUnit(slot, name);
    } else {
      constexpr std::array<GLenum, 3> uses{GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE};
      glBindImageTexture(slot, name, 0, resource.is_volume() ? GL_TRUE : GL_FALSE, 0,
                         uses.at(static_cast<std::size_t>(binding.use)),
                         pixel_format(resource.format).internal);
    }
  }
}

void Stage::dispatch(GLuint program, const Dispatch& dispatch) {
  const Kernel& kernel = plan().kernels[dispatch.kernel];
  mark_before(dispatch);
  dispatched_untimed_ = !dispatch.timed;
  const Label label(kernel.pass);
  if (hazards.barrier_before(kernel) != Barrier::none) glMemoryBarrier(pass_barrier);
  glUseProgram(program);
  bind(kernel.pass, false);
  glDispatchCompute(dispatch.grid.x, dispatch.grid.y, dispatch.grid.z);
}

void Stage::draw(std::span<const Draw> draws) {
  for (const Draw& draw : draws) {
    const Drawing& drawing = plan().drawings[draw.drawing];
    const Label label(drawing.pass);
    if (hazards.barrier_before(drawing) != Barrier::none) glMemoryBarrier(pass_barrier);
    const auto [width, height] = size_of(plan().resources[drawing.target]);
    const GLuint target = framebuffer(drawing.target);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
    glViewport(0, 0, width, height);
    set_enabled(GL_DEPTH_TEST, drawing.primitive == Primitive::mesh);
    set_enabled(GL_BLEND, drawing.primitive == Primitive::sprites);
    glBlendFunc(GL_ONE, GL_ONE);
    if (drawing.clear && draw.first_vertex == 0) {
      GLfloat farthest = 1;
      clear_colour(target);
      if (placement().traffic(drawing.target).depth_tested)
        glClearNamedFramebufferfv(target, GL_DEPTH, 0, &farthest);
    }
    glUseProgram(programs_[draw.drawing]->name());
    glBindVertexArray(no_attributes_.name());
    bind(drawing.pass, true);
    glDrawArrays(drawing.primitive == Primitive::sprites ? GL_POINTS : GL_TRIANGLES,
                 static_cast<GLint>(draw.first_vertex), static_cast<GLsizei>(draw.vertices));
  }
}

void Stage::read(ResourceId id, std::span<std::byte> bytes) { read_in_parts(id, sink_into(bytes)); }

// Both directions go through two slots, so that the host copies one part while the device copies
// another. Given a whole resource at once, a driver makes a whole copy of its own.

void Stage::read_in_parts(ResourceId id, const Sink& sink) {
  device_.make_current();
  glMemoryBarrier(transfer_barrier);
  const std::vector<Part> parts = parts_of(plan(), {&id, 1});
  Staging staging(*this, parts, std::min<std::size_t>(parts.size(), 2));
  staging.download(parts.front(), 0);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i + 1 < parts.size()) staging.download(parts[i + 1], i + 1);
    sink({staging.wait(i), parts[i].size});
  }
}

void Stage::write(ResourceId id, std::span<const std::byte> bytes) {
  device_.make_current();
  glMemoryBarrier(transfer_barrier);
  const std::vector<Part> parts = parts_of(plan(), {&id, 1});
  Staging staging(*this, parts, std::min<std::size_t>(parts.size(), 2));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    copy_bytes(staging.wait(i), bytes.subspan(parts[i].offset, parts[i].size));
    staging.upload(parts[i], i);
  }
  staging.wait(parts.size() - 1);
}

}  // namespace app::gl
