#pragma once

// Members are named as in the JSON, which docs/benchmark.md describes.

#include <filesystem>
#include <string>
#include <vector>

namespace app {

struct Pace {
  double frame_us = 0;
  double frame_p99_us = 0;
  double latency_us = 0;
  /// How far the rounds' frame times lay apart, as a share of their median.
  double noise = 0;
  bool operator==(const Pace&) const = default;
};

struct SceneResult {
  std::string scene;
  std::string backend;
  /// Describes all else that decides the times. Only results with equal settings are compared.
  std::string settings;
  Pace pace;
  // These four add up to the frame.
  double compute_us = 0;
  double hand_over_us = 0;
  double drawing_us = 0;
  double other_us = 0;
  /// The GPU time of compute and drawing that the frame does not pay for, since they overlap.
  double overlap_us = 0;
  double kernel_us = 0;
  double kernel_noise = 0;
  double work_per_second = 0;
  std::string work_unit;
  double bytes_per_second = 0;
  std::size_t device_bytes = 0;
  std::string error_name;
  double error = 0;

  /// Sets the parts of `pace.frame_us` from the GPU times of the frame's kernels and draws. The
  /// time that they leave is the hand-over, if the backend has one.
  void divide_frame(double gpu_compute_us, double gpu_drawing_us, bool hands_over);

  bool operator==(const SceneResult&) const = default;
};

struct HandOverResult {
  std::string route;
  /// The route is a naive pattern for comparison, and no backend.
  bool naive = false;
  unsigned buffers = 0;
  std::size_t buffer_bytes = 0;
  unsigned frames_in_flight = 0;
  Pace pace;
  bool operator==(const HandOverResult&) const = default;
};

struct PictureResult {
  std::string route;
  bool naive = false;
  unsigned width = 0;
  unsigned height = 0;
  Pace pace;
  bool operator==(const PictureResult&) const = default;
};

/// One curve of an experiment.
struct ExperimentResult {
  std::string experiment;
  std::string variant;
  std::string backend;
  std::string x_label;
  std::string y_label;
  std::vector<double> x;
  std::vector<double> y;
  bool operator==(const ExperimentResult&) const = default;
};

struct BenchResults {
  std::string gpu;
  /// This is empty if it is not known, or if the GPU does not both draw and compute.
  std::string uuid;
  std::string driver;
  double copy_bytes_per_second = 0;
  std::vector<SceneResult> scenes;
  std::vector<HandOverResult> hand_over;
  std::vector<PictureResult> pictures;
  std::vector<ExperimentResult> experiments;
  /// Has "BACKEND: REASON" for each backend that could not be measured.
  std::vector<std::string> skipped;
  std::string recommendation;
  bool operator==(const BenchResults&) const = default;
};

std::string to_json(const BenchResults& results);

/// Throws an InputError that names the file and what is wrong with it.
BenchResults read_results(const std::filesystem::path& path);

std::string to_tables(const BenchResults& results);

/// Says which backend to use. It prefers none on a difference that is within the noise.
std::string recommend(const std::vector<SceneResult>& scenes);

/// Tells whether the runs used one card, whose name differs between APIs and driver versions, or
/// two cards of one model.
bool same_gpu(const BenchResults& a, const BenchResults& b);

/// Each list has one line for each time or result that it applies to.
struct BaselineFindings {
  std::vector<std::string> slower;
  std::vector<std::string> too_noisy;
  std::vector<std::string> not_compared;

  [[nodiscard]] bool passes() const {
    return slower.empty() && too_noisy.empty() && not_compared.empty();
  }
};

/// Compares the scene results. Throws an InputError if the runs have none in common.
BaselineFindings compare_with_baseline(const BenchResults& now, const BenchResults& baseline);

}  // namespace app
