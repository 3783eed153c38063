#pragma once

#include <tandem/viewer.hpp>

#include <chrono>

#include "support.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {

using Rgb = std::array<int, 3>;

/// Returns false if `holds` is still false after a minute.
bool eventually(const std::function<bool()>& holds);

bool is_running(int process);

Rgb color_at(const Snapshot& snapshot, int x, int y);

/// Runs the real viewer with validation on, and expects no complaint from it. It first runs the
/// shell commands in the file "environment" of the folder.
class ViewerTest : public testing::Test {
 protected:
  void TearDown() override;

  /// The viewer serves a page that nobody opens, so it needs no display.
  [[nodiscard]] ViewerOptions hidden(const std::string& backend = "gl-glsl") const;
  [[nodiscard]] ViewerOptions in_window() const;

  app::ScratchFolder folder;
  std::unique_ptr<Viewer> viewer;

 private:
  std::string program_ = write_program();

  [[nodiscard]] std::string write_program() const;
};

}  // namespace tandem::test
