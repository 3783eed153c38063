#include <cstring>
#include <random>

#include "support/text.hpp"
#include "tools/conformance/checks.hpp"

namespace app::conformance {
namespace {

using tandem::check;
using tandem::Encoding;
using tandem::Usage;

std::byte* bytes_of(const cuda::PinnedMemory& memory) {
  return static_cast<std::byte*>(memory.get());
}

/// Supplies random bytes. Each request starts at a new place, so leftovers of an earlier case never
/// pass.
class Patterns {
 public:
  Patterns() {
    std::mt19937_64 random;
    for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
      const std::uint64_t any = random();
      // OpenGL may change NaNs, denormals and the lowest SNORM value. Bytes of x01xxxxx form none.
      const std::uint64_t stable = (any & 0x9f9f9f9f9f9f9f9f) | 0x2020202020202020;
      std::memcpy(bytes_of(any_) + at, &any, sizeof(any));
      std::memcpy(bytes_of(stable_) + at, &stable, sizeof(stable));
    }
  }

  const std::byte* next(const tandem::Format& format) {
    start_ = (start_ + 48) % slack;
    const bool may_change =
        format.encoding == Encoding::floating || format.encoding == Encoding::snorm;
    return bytes_of(may_change ? stable_ : any_) + start_;
  }

 private:
  static constexpr std::size_t slack = 1 << 20;
  static constexpr std::size_t size = staging_bytes + slack;

  cuda::PinnedMemory any_ = cuda::allocate_pinned(size);
  cuda::PinnedMemory stable_ = cuda::allocate_pinned(size);
  std::size_t start_ = 0;
};

/// The variants of a 2D image are smaller, to save time.
Size3 odd_size(const Kind& kind) {
  const bool variant = kind.usage != Usage::read_write || kind.backing != Backing::dedicated;
  switch (kind.shape) {
    case ObjectKind::buffer: return {801 * 603, 1, 1};
    case ObjectKind::volume: return {67, 45, 13};
    case ObjectKind::array: return {201, 151, 3};
    case ObjectKind::cube: return {101, 101, 6};
    default: return variant ? Size3{201, 151} : Size3{801, 603};
  }
}

/// Sends bytes both ways through a resource. Returns the cell's mark in the matrix, and what went
/// wrong if anything did. `seen` is pinned memory for what CUDA reads.
std::pair<char, std::string> exchange(const CheckContext& checks, const Spec& spec,
                                      Patterns& patterns, std::byte* seen) try {
  Sharing& sharing = checks.sharing;
  const bool reads = spec.kind.usage != Usage::write_discard;
  const bool writes = spec.kind.usage != Usage::read_only;
  const std::byte* first = patterns.next(spec.format);
  const std::byte* second = patterns.next(spec.format);
  std::memcpy(sharing.staging.data(), first, spec.bytes());

  const std::unique_ptr<Subject> subject = sharing.create(spec);
  subject->upload();
  subject->visit(checks.kernels.stream(), [&](const auto& access, const auto& resource) {
    checks.kernels.exchange(access, resource, spec, reads ? seen : nullptr,
                            writes ? second : nullptr);
  });
  subject->download(0, 0);
  sharing.finish();
  check(cudaStreamSynchronize(checks.kernels.stream()));

  const bool to_cuda = !reads || std::memcmp(seen, first, spec.bytes()) == 0;
  const bool from_cuda =
      std::memcmp(sharing.staging.data(), writes ? second : first, spec.bytes()) == 0;
  if (!to_cuda && !from_cuda) return {'X', "wrong both ways"};
  if (!to_cuda) return {'R', "CUDA read wrong bits"};
  if (!from_cuda) return {'W', "CUDA wrote wrong bits"};
  return {'=', ""};
} catch (const std::exception& error) {
  return {'!', error.what()};
}

/// Returns one character for each format, with a space between the groups of channels.
std::string across_formats(const std::function<char(const tandem::Format&)>& mark) {
  std::string marks;
  auto group = tandem::formats().front().channels;
  for (const tandem::Format& format : tandem::formats()) {
    if (std::exchange(group, format.channels) != format.channels) marks += ' ';
    marks += mark(format);
  }
  return marks;
}

}  // namespace

std::string matrix_row(std::string_view backend, std::string_view kind, std::string_view marks) {
  return std::format("{:<12}{:<25}{}\n", backend, kind, marks);
}

std::string matrix_heading() {
  const std::array<std::string_view, 8> groups{"R",         "RG",    "RGBA",      "BG",
                                               "LUMINANCE", "ALPHA", "LUM_ALPHA", "INTENSITY"};
  std::array<std::size_t, groups.size()> written{};
  const auto group = [&](const tandem::Format& format) {
    const auto index = static_cast<std::size_t>(format.channels);
    const std::size_t letter = written.at(index)++;
    return letter < groups.at(index).size() ? groups.at(index)[letter] : ' ';
  };
  const auto bytes = [](const tandem::Format& format) {
    return format.sized ? static_cast<char>('0' + format.bits / 8) : '?';
  };
  const auto encoding = [](const tandem::Format& format) {
    return std::string_view("nsgfui").at(static_cast<std::size_t>(format.encoding));
  };
  return "= exact both ways   R, W, X wrong as CUDA reads, writes, does both   ! error   "
         ". no such image\n"
         "n unorm   s snorm   g sRGB   f float   u unsigned   i signed   ? unsized   BG is BGRA\n" +
         matrix_row("", "channels", across_formats(group)) +
         matrix_row("", "bytes in each", across_formats(bytes)) +
         matrix_row("", "encoding", across_formats(encoding));
}

std::string check_matrix(const CheckContext& checks) {
  std::string rows;
  checks.check("every kind and format", [&] {
    Patterns patterns;
    const cuda::PinnedMemory seen = cuda::allocate_pinned(staging_bytes);
    std::vector<std::string> faulty_kinds;
    std::size_t count = 0;
    for (const Kind& kind : checks.sharing.kinds) {
      std::vector<std::string> faults;
      const auto mark = [&](const tandem::Format& format) {
        if (!checks.sharing.offers(kind, format)) return '.';
        ++count;
        const auto [cell, fault] =
            exchange(checks, {kind, format, odd_size(kind)}, patterns, bytes_of(seen));
        if (cell != '=') faults.push_back(std::format("{}: {}", format.name, fault));
        return cell;
      };
      rows += matrix_row(checks.backend, kind.name,
                         kind.shape == ObjectKind::buffer ? std::string(1, mark(format_named("R8")))
                                                          : across_formats(mark));
      if (faults.empty()) continue;
      faulty_kinds.push_back(
          std::format("{} ({} wrong, first {})", kind.name, faults.size(), faults.front()));
    }
    if (!faulty_kinds.empty()) throw std::runtime_error(join(faulty_kinds, "; "));
    return std::vector<Measure>{{std::format("{} combinations; inexact", count)}};
  });
  return rows;
}

}  // namespace app::conformance
