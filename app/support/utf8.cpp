#include "support/utf8.hpp"

#include <nlohmann/json.hpp>

namespace app {

std::string to_valid_utf8(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace app
