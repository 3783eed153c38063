#pragma once

#include <array>

#include "scenes/view/loader.hpp"
#include "ui/panels/file_chooser.hpp"
#include "ui/panels/panels.hpp"

namespace app::ui {

/// Shows files in the window, and follows their changes. It only changes what the controls want.
class FileViewer {
 public:
  /// `loader` reads the files on the command line, if there are any, and `settings` are the values
  /// of `--set` for them.
  FileViewer(std::shared_ptr<view::Loader> loader, std::vector<std::string> settings);
  FileViewer(const FileViewer&) = delete;
  FileViewer& operator=(const FileViewer&) = delete;
  ~FileViewer();

  /// Returns the request with the files' scene, if they have been read by now.
  Request first_request(Request request, const DeviceTraits& device);

  /// Starts to read the files. The running scene goes on until they can be shown.
  void open(std::vector<std::filesystem::path> files);

  /// Is called between frames. Throws only if the files on the command line cannot be shown at all.
  void advance(Controls& controls, const Simulation& simulation);
  /// Tells whether files are being read, so that the window must not sleep.
  [[nodiscard]] bool busy() const;

  /// Draws the file chooser, the progress of a long reading, why the picture is not that of the
  /// newest files, or what the reading left out.
  void draw(const PictureArea& area);

 private:
  Scene& keep(view::OpenedFiles opened);
  void follow_chooser(Controls& controls);
  void take_opened(Controls& controls, const DeviceTraits& device);
  void take_changed(Controls& controls, const DeviceTraits& device);

  FileChooser chooser_;
  /// One loader reads files that are not yet shown, and the other follows those that are.
  std::shared_ptr<view::Loader> opening_;
  std::shared_ptr<view::Loader> following_;
  /// These are set until the files on the command line are shown.
  std::optional<std::vector<std::string>> typed_settings_;
  /// Configurations point into these.
  std::vector<std::unique_ptr<Scene>> versions_;
  std::array<const Scene*, 2> last_run_{};
  std::vector<std::string> notes_;
  bool notes_dismissed_ = false;
  std::string problem_;
  bool cancelled_ = false;
};

}  // namespace app::ui
