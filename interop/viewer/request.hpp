#pragma once

#include <tandem/viewer.hpp>

#include <span>

#include "source.hpp"

namespace tandem::viewer {

/// One call of show(), checked.
struct Request {
  protocol::Name name{};
  /// The parts' locations and generations are not yet known.
  protocol::Contents contents;
  std::array<std::optional<Source>, protocol::part_count> sources;
};

/// These throw ErrorCode::invalid_argument, and say what to pass instead.
Request make_request(const ArrayView& array, const ShowOptions& options,
                     std::span<const std::string> color_maps);
Request make_request(const void* pixels, ElementType type, int channels, const Picture& picture);
protocol::Name to_name(std::string_view text, std::string_view what = "a name");

}  // namespace tandem::viewer
