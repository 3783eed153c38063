// The real command, on drivers that are really broken.

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "backends/registry.hpp"
#include "program/process.hpp"
#include "support/require_cuda.hpp"

namespace app {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Doctor : public testing::Test {
 protected:
  /// Returns the exit code.
  int examine(const Words& variables, const std::string& timeout = "120") {
    Words environment{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"};
    environment.insert(environment.end(), variables.begin(), variables.end());
    const Finished result = Process(tandem_command({"doctor", "--json", "--timeout", timeout}),
                                    folder.path(), environment)
                                .wait();
    report = nlohmann::json::parse(result.out);
    EXPECT_EQ(report["ok"], result.code == 0);
    return result.code;
  }

  std::string manifest(const std::string& name, const std::string& library) {
    const nlohmann::json json{{"file_format_version", "1.0.0"},
                              {"ICD", {{"library_path", library}, {"api_version", "1.3.0"}}}};
    return folder.write(name, json.dump());
  }

  std::string vulkan_stub(const std::string& fault) {
    return "VK_DRIVER_FILES=" + manifest("stub.json", TANDEM_STUBS "/libstub_" + fault + ".so");
  }

  /// The causes of the findings of one kind.
  std::string causes(const std::string& problem) {
    std::string all;
    for (const auto& finding : report["findings"]) {
      if (finding["problem"] == problem) all += finding["cause"].get<std::string>() + '\n';
    }
    return all;
  }

  std::string outcome(const std::string& name) {
    for (const auto& backend : report["backends"]) {
      if (backend["name"] == name) return backend["outcome"];
    }
    return "not tried";
  }

  ScratchFolder folder;
  nlohmann::json report;
};

TEST_F(Doctor, AgreesWithTheBackendsThemselves) {
  ASSERT_EQ(examine({}), 0);
  Devices devices({});
  for (const BackendInfo& backend_info : known_backends())
    EXPECT_EQ(outcome(backend_info.name), runs_here(backend_info, devices) ? "worked" : "failed")
        << backend_info.name;
  for (const ListedDevice& device : devices.list())
    EXPECT_THAT(report["devices"].dump(), HasSubstr(tandem::to_string(device.uuid)));
  EXPECT_FALSE(report["egl"].empty());
  EXPECT_TRUE(report["window"].is_null());
}

TEST_F(Doctor, PrintsTextByDefault) {
  const Finished result =
      Process(tandem_command({"doctor"}), folder.path(), {"CUDA_VISIBLE_DEVICES=\xff{}"}).wait();
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("works on"), HasSubstr("Remedy: "), HasSubstr("=\xff{}")));
}

TEST_F(Doctor, FailsWithNoDriversAtAll) {
  const std::string empty = folder.path();
  EXPECT_EQ(examine({"VK_DRIVER_FILES=" + empty, "__EGL_VENDOR_LIBRARY_FILENAMES=" + empty,
                     "CUDA_VISIBLE_DEVICES=\xff"}),
            1);
  EXPECT_THAT(causes("no_graphics_driver"), AllOf(HasSubstr("EGL"), HasSubstr("Vulkan")));
  EXPECT_EQ(causes("unexplained"), "");
}

TEST_F(Doctor, NamesAMissingLibrary) {
  // The exit code varies, since Vulkan fails too where it is NVIDIA's.
  examine({"__EGL_VENDOR_LIBRARY_FILENAMES=" + manifest("egl.json", "libEGL_gone.so.0")});
  EXPECT_THAT(causes("library_missing"),
              AllOf(HasSubstr("libEGL_gone.so.0"), HasSubstr("egl.json")));
  EXPECT_EQ(outcome("gl-glsl"), "failed");
}

TEST_F(Doctor, NamesAMissingDependency) {
  EXPECT_EQ(examine({vulkan_stub("dependent")}), 0);
  EXPECT_THAT(causes("dependency_missing"), HasSubstr("needs libstub_dependency.so"));
  EXPECT_EQ(causes("unexplained"), "");
}

TEST_F(Doctor, NamesManifestsThatAreDamagedOrAbsent) {
  folder.write("cut.json", R"({"ICD": {)");
  folder.write("odd.json", R"({"ICD": [7]})");
  manifest("relative.json", "./lib/driver.so");
  examine({"VK_DRIVER_FILES=" + folder.path().string() + ":absent.json"});
  EXPECT_THAT(causes("manifest_unreadable"), AllOf(HasSubstr("cut.json"), HasSubstr("odd.json"),
                                                   HasSubstr("absent.json cannot be opened")));
  EXPECT_THAT(causes("library_missing"), HasSubstr(folder / "./lib/driver.so"));
}

TEST_F(Doctor, SurvivesADriverThatCrashes) {
  EXPECT_EQ(examine({vulkan_stub("crashes")}), 0);
  EXPECT_THAT(causes("crash"), AllOf(HasSubstr("vk-glsl"), HasSubstr("Segmentation fault")));
  EXPECT_EQ(outcome("gl-glsl"), "worked");
  EXPECT_EQ(examine({vulkan_stub("crashes_on_loading")}), 0);
  EXPECT_THAT(causes("library_broken"),
              AllOf(HasSubstr("stub.json"), HasSubstr("crashes on loading")));
}

TEST_F(Doctor, GivesUpOnADriverThatHangs) {
  examine({vulkan_stub("hangs")}, "2");
  EXPECT_EQ(outcome("vk-glsl"), "hung");
  EXPECT_THAT(causes("hang"), HasSubstr("no answer in 2 s"));
}

TEST_F(Doctor, SaysOfAnOldDriverWhatTheLibrarySays) {
  const char* path = std::getenv("LD_LIBRARY_PATH");
  EXPECT_EQ(examine({std::string("LD_LIBRARY_PATH=" TANDEM_STUBS "/old:") +
                     (path != nullptr ? path : "")}),
            0);
  const std::string cause = "the NVIDIA driver supports CUDA 12.2, but 13 is needed";
  EXPECT_EQ(causes("driver_too_old"), cause + '\n');
  EXPECT_THAT(report["backends"][0]["error"].get<std::string>(), HasSubstr(cause));
  EXPECT_EQ(report["cuda"]["compatible"], false);
}

}  // namespace
}  // namespace app
