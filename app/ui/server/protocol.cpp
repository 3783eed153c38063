#include "ui/server/protocol.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "support/errors.hpp"

namespace app::ui::protocol {
namespace {

using Json = nlohmann::json;

double number(const Json& message, const char* key, double least, double most) {
  return std::clamp(message.at(key).get<double>(), least, most);
}

PointerState parse_pointer(const Json& message) {
  const auto bounded = [&](const char* key) {
    return static_cast<float>(number(message, key, -20, 20));
  };
  PointerState pointer{bounded("x"), bounded("y"),
                       static_cast<unsigned>(number(message, "buttons", 0, 31))};
  if (message.contains("wheelY")) {
    pointer.wheel_x = bounded("wheelX");
    pointer.wheel_y = bounded("wheelY");
  }
  return pointer;
}

/// A name may hold any bytes, and JSON only UTF-8.
std::string dump(const Json& message) {
  return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

Message parse(const std::string& text) try {
  const Json message = Json::parse(text);
  const auto string = [&](const char* key) { return message.at(key).get<std::string>(); };
  const std::string type = string("type");
  if (type == "layout") {
    return within_limits(number(message, "width", 0, 1e6), number(message, "height", 0, 1e6),
                         number(message, "pixelRatio", 0, 100), message.at("visible").get<bool>());
  }
  if (type == "pointer") return parse_pointer(message);
  if (type == "leave") return PointerLeft{};
  if (type == "key") return Key{string("name").substr(0, 32), message.at("down").get<bool>()};
  if (type == "text") return Text{string("text").substr(0, 256)};
  if (type == "paste") return Paste{string("text").substr(0, 4096)};
  if (type == "blur") return FocusLost{};
  if (type == "ack") {
    return Acknowledgment{static_cast<std::uint64_t>(number(message, "number", 0, 1e15)),
                          number(message, "milliseconds", 0, 1e6)};
  }
  if (type == "ping") return Ping{};
  if (type == "upload") return Upload{string("name")};
  if (type == "drop") return Drop{message.at("complete").get<bool>()};
  throw InputError("a message has an unknown type");
} catch (const Json::exception&) {
  throw InputError("a message is malformed");
}

Layout within_limits(double width, double height, double pixel_ratio, bool visible) {
  constexpr double shortest_side = 64;
  constexpr double longest_side = 8192;
  constexpr double most_pixels = 3840 * 2400;
  width = std::max(width, shortest_side);
  height = std::max(height, shortest_side);
  const double scale = std::min(
      {1.0, longest_side / std::max(width, height), std::sqrt(most_pixels / (width * height))});
  const auto side = [&](double wanted) {
    return static_cast<unsigned>(std::max(wanted * scale, shortest_side));
  };
  return {{side(width), side(height)},
          static_cast<float>(std::clamp(pixel_ratio * scale, 0.5, 4.0)),
          visible};
}

std::string text_message(std::string_view type, const std::string& text) {
  return dump({{"type", type}, {"text", text}});
}

std::string update_message(std::uint64_t number, const FrameEncoder& encoder,
                           const std::vector<Patch>& patches) {
  Json regions = Json::array();
  for (const auto& [region, file] : patches)
    regions.push_back({region.x, region.y, region.width, region.height});
  return dump({{"type", "update"},
               {"number", number},
               {"width", encoder.frame()->width()},
               {"height", encoder.frame()->height()},
               {"regions", std::move(regions)},
               {"exact", !encoder.due(encoder.frame())},
               {"divisor", encoder.quality().divisor},
               {"quality", encoder.quality().jpeg_quality}});
}

std::string download_message(std::uint64_t number, const std::string& name, bool last_part) {
  return dump({{"type", "download"}, {"number", number}, {"name", name}, {"last", last_part}});
}

}  // namespace app::ui::protocol
