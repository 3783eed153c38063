#include "ui/tool.hpp"
#include "ui/widgets.hpp"

namespace app::ui {
namespace {

class DoctorTool final : public Tool {
 public:
  using Tool::Tool;

  [[nodiscard]] bool busy() const override { return false; }
  void draw() override {
    for (const Route& route : routes()) {
      const auto obstacle = bench.controls.obstacles.find(&route);
      text(route.name + ": " +
           (obstacle == bench.controls.obstacles.end() ? "available" : obstacle->second));
    }
  }
  void advance() override {}
  void close() override {}
};

}  // namespace

std::unique_ptr<Tool> make_doctor_tool(const Workbench& workbench) {
  return std::make_unique<DoctorTool>(workbench);
}

}  // namespace app::ui
