// Someone else's program. It has no GL context and no display, and both libraries must say so.

#include <tandem/gl.hpp>
#include <tandem/viewer.hpp>

#include <iostream>

namespace {

bool throws(tandem::ErrorCode code, void (*action)()) {
  try {
    action();
  } catch (const tandem::Error& error) {
    std::cout << error.what() << '\n';
    return error.code() == code;
  }
  return false;
}

}  // namespace

int main() {
  const bool interop = throws(tandem::ErrorCode::no_current_context, [] { tandem::gl::Buffer{1}; });
  const bool viewer = throws(tandem::ErrorCode::no_window, [] { tandem::Viewer{}; });
  return interop && viewer ? 0 : 1;
}
