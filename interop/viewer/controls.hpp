#pragma once

#include "connection.hpp"
#include "core/fail.hpp"

namespace tandem::viewer {

/// The client's side of the sliders, buttons and plots.
class Controls {
 public:
  explicit Controls(Connection& connection) : connection_(connection) {}

  double slider(const std::string& name, double initial, double low, double high);
  bool button(const std::string& name);
  void plot(const std::string& name, double value);

 private:
  /// Returns the control's index, and adds it if it is new.
  std::size_t find_or_add(const std::string& name, bool is_button, double initial, double low,
                          double high);

  Connection& connection_;
  std::array<double, protocol::most_controls> clicks_seen_{};
};

/// Returns the index of the entry with this name among the first `count`, or else `count`. Throws
/// ErrorCode::invalid_argument if there is no room for one more.
template <class Entries>
std::uint32_t find_entry(const Entries& entries, std::uint32_t count, const protocol::Name& name,
                         std::string_view plural) {
  for (std::uint32_t index = 0; index < count; ++index) {
    if (entries[index].name == name) return index;
  }
  if (count < entries.size()) return count;
  detail::fail(ErrorCode::invalid_argument,
               "a viewer has at most {} {}; pass the name of one of them instead of '{}'",
               entries.size(), plural, name.data());
}

}  // namespace tandem::viewer
