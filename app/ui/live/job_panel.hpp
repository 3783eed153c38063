#pragma once

#include "scenes/live/connection.hpp"
#include "scenes/live/plot_history.hpp"

namespace app::ui {

/// Shows the job's sliders, buttons and plots, to the right of the picture.
class JobPanel {
 public:
  explicit JobPanel(const live::Connection& connection) : connection_(connection) {}

  [[nodiscard]] bool has_news() const;
  void follow();

  /// Returns the number of sliders, buttons and plots.
  [[nodiscard]] std::size_t size() const { return controls_ + plots_.size(); }
  /// Returns the ems that the panel wants, which are all of the window if it has no views.
  [[nodiscard]] float width(bool has_views) const;
  void draw(float width);

  bool shown = true;

 private:
  struct Plot {
    live::PlotHistory history;
    bool logarithmic = false;
  };

  static void draw_plot(const std::string& name, Plot& plot, float height);

  const live::Connection& connection_;
  std::size_t controls_ = 0;
  std::vector<Plot> plots_;
};

}  // namespace app::ui
