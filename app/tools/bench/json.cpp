#include <nlohmann/json.hpp>

#include <format>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "tools/bench/results.hpp"

namespace app {

constexpr int format_version = 1;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pace, frame_us, frame_p99_us, latency_us, noise)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SceneResult, scene, backend, settings, pace, compute_us,
                                   hand_over_us, drawing_us, other_us, overlap_us, kernel_us,
                                   kernel_noise, work_per_second, work_unit, bytes_per_second,
                                   device_bytes, error_name, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HandOverResult, route, naive, buffers, buffer_bytes,
                                   frames_in_flight, pace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PictureResult, route, naive, width, height, pace)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExperimentResult, experiment, variant, backend, x_label, y_label,
                                   x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchResults, gpu, uuid, driver, copy_bytes_per_second, scenes,
                                   hand_over, pictures, experiments, skipped, recommendation)

std::string to_json(const BenchResults& results) {
  nlohmann::ordered_json json{{"format_version", format_version},
                              {"tandem_version", TANDEM_VERSION}};
  json.update(nlohmann::ordered_json(results));
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

BenchResults read_results(const std::filesystem::path& path) {
  try {
    auto json = nlohmann::ordered_json::parse(read_file(path));
    const int version = json.at("format_version");
    if (version != format_version) {
      throw InputError(std::format("'{}' has format version {}, but this Tandem reads version {}",
                                   path.string(), version, format_version));
    }
    // Older files lack these members.
    json.emplace("pictures", nlohmann::ordered_json::array());
    json.emplace("uuid", "");
    if (json.contains("scenes")) {
      for (auto& scene : json["scenes"]) {
        scene.emplace("other_us", 0);
        scene.emplace("overlap_us", 0);
      }
    }
    return json.get<BenchResults>();
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(std::format("'{}' is not the output of 'tandem bench --json': {}",
                                 path.string(), cause.substr(cause.find(' ') + 1)));
  }
}

}  // namespace app
