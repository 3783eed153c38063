#include "ui/panels/gravity_rows.hpp"

#include "scenes/builtin/galaxy/multipole.hpp"
#include "ui/panels/widgets.hpp"

namespace app::ui {
namespace {

void row(const std::string& label, const std::string& value, const std::string& help) {
  row_label(label);
  ImGui::AlignTextToFramePadding();
  text(value);
  tooltip(help);
}

}  // namespace

void GravityRows::operator()() {
  const Configuration& running = simulation_->configuration();
  if (!galaxy::is_galaxy(*running.scene)) return;
  if (running.parameters["tolerance"] == 0) {
    return row("gravity", "exact, all pairs",
               "The time grows with the square of the bodies. A tolerance makes it linear.");
  }
  update_error();
  row("gravity", "fast multipole",
      "The time grows linearly. A tolerance of 0 makes gravity exact.");
  row("error", error_ ? number_text(*error_, 2) + ", sampled" : "not yet sampled",
      "The relative L2 error of 128 bodies' accelerations, against their exact sums");
}

void GravityRows::update_error() {
  if (std::exchange(read_at_build_, simulation_->builds()) != simulation_->builds()) error_.reset();
  // Reading waits for the GPU, so it is done only once a second.
  if (simulation_->steps() == read_at_step_ || (error_ && ImGui::GetTime() < next_read_)) return;
  read_at_step_ = simulation_->steps();
  next_read_ = ImGui::GetTime() + 1;
  const galaxy::StepReport report = galaxy::read_report(
      simulation_->plan(), std::bind_front(&Backend::read, &simulation_->backend()));
  if (report.attempts != 0) error_ = report.sampled_error;
}

}  // namespace app::ui
