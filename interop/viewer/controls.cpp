#include "controls.hpp"

#include <cmath>

#include "request.hpp"

namespace tandem::viewer {

using detail::fail;

std::size_t Controls::find_or_add(const std::string& name, bool is_button, double initial,
                                  double low, double high) {
  protocol::SharedState& shared = connection_.shared();
  const protocol::Name key = to_name(name);
  const std::uint32_t index =
      find_entry(shared.controls, shared.control_count, key, "sliders and buttons");
  protocol::Control& control = shared.controls[index];
  if (index == shared.control_count) {
    if (!std::isfinite(high - low) || !(low < high) || !(initial >= low && initial <= high)) {
      fail(ErrorCode::invalid_argument,
           "the slider '{}' needs a finite low below its high, and a first value between them, "
           "not {} from {} to {}",
           name, initial, low, high);
    }
    control.name = key;
    control.is_button = is_button;
    control.low = low;
    control.high = high;
    control.value = initial;
    ++shared.control_count;
    connection_.wake_viewer();
  }
  if (control.is_button != is_button) {
    fail(ErrorCode::invalid_argument, "'{}' is a {} already; pass another name", name,
         control.is_button ? "button" : "slider");
  }
  return index;
}

double Controls::slider(const std::string& name, double initial, double low, double high) {
  return connection_.shared().controls[find_or_add(name, false, initial, low, high)].value;
}

bool Controls::button(const std::string& name) {
  const std::size_t index = find_or_add(name, true, 0, 0, 1);
  const double clicks = connection_.shared().controls[index].value;
  return std::exchange(clicks_seen_[index], clicks) != clicks;
}

void Controls::plot(const std::string& name, double value) {
  protocol::SharedState& shared = connection_.shared();
  const protocol::Name key = to_name(name);
  const std::uint32_t index = find_entry(shared.plots, shared.plot_count, key, "plots");
  protocol::Plot& plot = shared.plots[index];
  if (index == shared.plot_count) {
    plot.name = key;
    ++shared.plot_count;
  }
  plot.ring[plot.count % plot.ring.size()] = value;
  ++plot.count;
  connection_.wake_viewer();
}

}  // namespace tandem::viewer
