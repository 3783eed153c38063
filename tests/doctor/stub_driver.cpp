// A Vulkan driver that has the fault which FAULT names.

#include <unistd.h>

#include <csignal>
#include <string_view>

namespace {

constexpr std::string_view fault = FAULT;

void crash() {
  std::signal(SIGSEGV, SIG_DFL);  // in place of a sanitizer's handler
  std::raise(SIGSEGV);
}

[[gnu::constructor]] void on_loading() {
  if (fault == "crashes_on_loading") crash();
}

}  // namespace

/// The loader's first call.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int vk_icdNegotiateLoaderICDInterfaceVersion(unsigned* /*version*/) {
  if (fault == "crashes") crash();
  for (;;) pause();
}
