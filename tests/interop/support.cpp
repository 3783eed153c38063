#include "support.hpp"

#include <cstdlib>

namespace {
thread_local std::size_t allocations = 0;
}

// Not inlined, or GCC takes their malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(std::max<std::size_t>(size, 1))) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace tandem::test {

namespace {

/// Closes the devices after the last test, since the drivers may shut down before static objects.
struct SharedDevices : testing::Environment {
  void TearDown() override { opened.reset(); }

  std::optional<app::Devices> opened;
};

auto* const shared_devices =
    static_cast<SharedDevices*>(testing::AddGlobalTestEnvironment(new SharedDevices));

}  // namespace

app::Devices& devices() {
  std::optional<app::Devices>& opened = shared_devices->opened;
  return opened ? *opened : opened.emplace(app::DeviceOptions{.validate = true});
}

std::string why_no_cuda() {
  try {
    cuda_devices();
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

std::size_t allocation_count() { return allocations; }

}  // namespace tandem::test
