#pragma once

#include "compile/compute_shader.hpp"
#include "devices/gl/context.hpp"
#include "devices/gl/object.hpp"
#include "support/recently_used.hpp"
#include "support/thread_pool.hpp"

namespace app::gl {

/// A program that is made from SPIR-V in steps. The first compiles on another core.
class Program {
 public:
  /// Each shader's type and code.
  using Shaders = std::map<GLenum, Spirv>;

  Program(std::string label, std::function<Shaders()> compile);

  /// Has the driver start linking, unless a thread has done so. With `wait`, the program is then
  /// ready for other contexts too.
  void link(bool wait = false);
  /// Returns the linked program. Throws a CompileError if it failed.
  GLuint name();

  /// Only the thread of the main context touches this. It is valid once a second one has the work.
  std::future<void> linked_elsewhere;

 private:
  std::string label_;
  Job<Shaders> shaders_;
  std::mutex linking_;
  std::optional<Object> program_;
  bool checked_ = false;
};

/// Links each source once while it is in use. The context must be current for every call.
class Programs {
 public:
  Programs(const Context& context, const DeviceTraits& traits)
      : context_(context), traits_(traits) {}

  /// Returns a linked program for each of the plan's kernels.
  std::vector<std::shared_ptr<Program>> compute(const Plan& plan, Math math);
  std::shared_ptr<Program> drawing(const Plan& plan, const Drawing& drawing);

  /// Has what compute() will return made in the background. Tells whether that has ended, or
  /// cannot be done.
  bool prepare(const Plan& plan, Math math);

 private:
  [[nodiscard]] bool is_nvidia() const {
    return traits_.driver.find("NVIDIA") != std::string::npos;
  }
  std::vector<std::shared_ptr<Program>> start(const Plan& plan, Math math);

  const Context& context_;
  const DeviceTraits& traits_;
  RecentlyUsed<Program> programs_;
  std::unique_ptr<Context> second_context_;
  /// NVIDIA's driver makes the machine code, in up to 0.2 s a program, on the first thread that
  /// asks for the outcome. Only if that thread also started the link is the work kept for the
  /// others.
  ThreadPool linker_{1, [this] { second_context_->release(); }};
};

}  // namespace app::gl
