#pragma once

#include <atomic>
#include <map>

#include "backends/gl/context_thread.hpp"
#include "backends/gl/object.hpp"
#include "compile/source.hpp"

namespace app::gl {

/// Links each source once, and keeps its program. The context must be current for every call.
class Programs {
 public:
  explicit Programs(const Context& context) : context_(context) {}

  GLuint compute(const std::string& label, const std::string& source);
  GLuint drawing(const std::string& label, const DrawingSource& source);

  /// Starts on what compute() is about to be asked for, so that several compile side by side.
  void start(const std::string& source);
  /// Has it made in the background. Tells whether that has ended, or cannot be done.
  bool prepare(const std::string& source);

 private:
  using Shaders = std::map<GLenum, std::string>;

  /// A program whose outcome nobody has looked at yet.
  struct Linking {
    explicit Linking(const Shaders& sources);

    Object program{GL_PROGRAM};
    std::vector<Object> shaders;
  };

  struct Errand {
    /// By whichever thread comes to it first.
    std::atomic_flag claimed;
    std::unique_ptr<Linking> result;
  };
  struct Sent {
    std::shared_ptr<Errand> errand;
    std::future<void> done;
  };

  void start(const Shaders& sources);
  Sent send(const Shaders& sources);
  GLuint program(const std::string& label, const Shaders& sources);

  const Context& context_;
  std::map<Shaders, Object> linked_;
  std::map<Shaders, Linking> linking_;
  std::map<Shaders, Sent> sent_;
  /// NVIDIA's driver makes the machine code, in up to 0.2 s a program, on the first thread that
  /// asks for the outcome. Only if that thread also started the link is the work kept for the
  /// others.
  std::unique_ptr<ContextThread> second_context_;
};

}  // namespace app::gl
