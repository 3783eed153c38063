#pragma once

#include <string_view>

namespace tandem::gl::detail {

struct Functions;
struct WindowSystem;

/// A GL context, remembered so that its objects are never touched under another.
class Context {
 public:
  /// Throws ErrorCode::no_current_context if this thread has none.
  static Context current();

  [[nodiscard]] const Functions& functions() const;
  [[nodiscard]] bool is_current() const noexcept;
  void require_current() const;

 private:
  Context(const WindowSystem& system, void* handle) : system_(&system), handle_(handle) {}

  const WindowSystem* system_;
  void* handle_;
};

/// Throws ErrorCode::gl_call, naming `action`, unless `error` is GL_NO_ERROR.
void check_gl(unsigned error, std::string_view action);

}  // namespace tandem::gl::detail
