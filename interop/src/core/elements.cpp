#include "core/elements.hpp"

#include <cstdint>

#include "core/fail.hpp"

namespace tandem::detail {
namespace {

int count_of(const cudaChannelFormatDesc& channels) {
  return channels.w != 0 ? 4 : channels.z != 0 ? 3 : channels.y != 0 ? 2 : 1;
}

bool is_float(const cudaChannelFormatDesc& channels) {
  return channels.f == cudaChannelFormatKindFloat;
}

/// The CUDA type that holds one texel's bits. Half floats travel as ushort.
std::string type_name(const cudaChannelFormatDesc& channels) {
  const char* integer = channels.x == 8 ? "char" : channels.x == 16 ? "short" : "int";
  const std::string scalar =
      is_float(channels) && channels.x == 32
          ? "float"
          : std::string(channels.f == cudaChannelFormatKindSigned ? "" : "u") + integer;
  return scalar + std::to_string(count_of(channels));
}

}  // namespace

void require_usage(Usage usage, const Element& element) {
  if (element.is_raw) return;
  if (usage == Usage::read_only && !element.is_const) {
    fail(ErrorCode::wrong_usage,
         "the resource is read-only: ask for a const element type, or register it as read_write");
  }
  if (usage == Usage::write_discard && element.is_const) {
    fail(ErrorCode::wrong_usage,
         "the resource is write-discard, so it has nothing to read: register it as read_write");
  }
}

void require_whole_elements(std::span<const std::byte> memory, const Element& element) {
  if (memory.size() % element.size != 0) {
    fail(ErrorCode::wrong_element_type,
         "a buffer of {} bytes does not hold whole elements of {} bytes: use the type that it was "
         "sized for",
         memory.size(), element.size);
  }
  if (reinterpret_cast<std::uintptr_t>(memory.data()) % element.alignment != 0) {
    fail(ErrorCode::wrong_element_type,
         "the buffer is not aligned for this element type: place it at a multiple of {} bytes",
         element.alignment);
  }
}

void require_texel_type(const Level& level, const Element& element) {
  const bool holds_floats = is_float(level.channels) && level.channels.x == 32;
  const bool builtin = element.channels.f != cudaChannelFormatKindNone;
  if (element.size != level.texel_size() ||
      (builtin && is_float(element.channels) != holds_floats)) {
    fail(ErrorCode::wrong_element_type,
         "the image's texels are {} ({} bytes), not {} ({} bytes): ask for that type",
         type_name(level.channels), level.texel_size(),
         builtin ? type_name(element.channels) : "this type", element.size);
  }
}

cudaTextureReadMode read_mode_for(const Level& level, const Element& element,
                                  const Sampling& sampling) {
  const cudaChannelFormatDesc& held = level.channels;
  const cudaChannelFormatDesc& wanted = element.channels;
  const bool fetches_floats = is_float(held) || held.x < 32;
  const bool fits = is_float(wanted) ? fetches_floats : wanted.f == held.f && wanted.x == held.x;
  if (!fits || count_of(wanted) != count_of(held)) {
    fail(ErrorCode::wrong_element_type, "the image cannot be fetched as this type: ask for {}",
         fetches_floats ? "float" + std::to_string(count_of(held)) : type_name(held));
  }
  if (sampling.filter == cudaFilterModeLinear && !is_float(wanted)) {
    fail(ErrorCode::wrong_element_type,
         "integers cannot be filtered: fetch floats, or use cudaFilterModePoint");
  }
  return is_float(wanted) && !is_float(held) ? cudaReadModeNormalizedFloat
                                             : cudaReadModeElementType;
}

}  // namespace tandem::detail
