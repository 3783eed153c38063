#include "gl/functions.hpp"

#include <dlfcn.h>

#include <array>
#include <mutex>
#include <optional>

#include "core/fail.hpp"

namespace tandem::gl::detail {

using tandem::detail::fail;

struct WindowSystem {
  void* (*current_context)();
  Functions functions;
};

namespace {

struct Library {
  const char* file;
  const char* current_context;
  const char* get_proc_address;
};

constexpr std::array libraries{
    Library{"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    Library{"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    Library{"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"}};

/// A library that the program has not loaded has no context. One that it has is kept for good, so
/// that it can still be asked after the program's toolkit has shut down.
std::optional<WindowSystem> attach(const Library& library) {
  void* loaded = dlopen(library.file, RTLD_LAZY | RTLD_NOLOAD);
  if (loaded == nullptr) return std::nullopt;
  const auto current = reinterpret_cast<void* (*)()>(dlsym(loaded, library.current_context));
  const Loader loader{
      reinterpret_cast<Procedure (*)(const char*)>(dlsym(loaded, library.get_proc_address))};
  if (current == nullptr || loader.get_proc_address == nullptr) return std::nullopt;
  return WindowSystem{current, {loader}};
}

}  // namespace

Context Context::current() {
  static std::mutex mutex;
  static std::array<std::optional<WindowSystem>, libraries.size()> systems;
  const std::scoped_lock lock(mutex);
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    std::optional<WindowSystem>& system = systems[i];
    if (!system) system = attach(libraries[i]);
    if (!system) continue;
    if (void* handle = system->current_context()) return {*system, handle};
  }
  fail(ErrorCode::no_current_context,
       "no OpenGL context is current on this thread: create one and make it current first");
}

const Functions& Context::functions() const { return system_->functions; }

bool Context::is_current() const noexcept { return system_->current_context() == handle_; }

void Context::require_current() const {
  if (is_current()) return;
  fail(ErrorCode::no_current_context,
       "the OpenGL context that shared this object is not current on this thread: make it current");
}

GLint Functions::integer(GLenum name) const {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

bool Functions::has_extension(std::string_view name) const {
  const auto count = static_cast<GLuint>(integer(GL_NUM_EXTENSIONS));
  for (GLuint i = 0; i < count; ++i) {
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i))) return true;
  }
  return false;
}

std::string_view Functions::text(GLenum name) const {
  const GLubyte* letters = glGetString(name);
  return letters != nullptr ? reinterpret_cast<const char*>(letters) : "unknown";
}

void check_gl(GLenum error, std::string_view action) {
  if (error == GL_NO_ERROR) return;
  fail(ErrorCode::gl_call, "OpenGL could not {} (error {:#x}): {}", action, error,
       error == GL_OUT_OF_MEMORY ? "free some device memory"
                                 : "a debug context's output gives the driver's reason");
}

}  // namespace tandem::gl::detail
