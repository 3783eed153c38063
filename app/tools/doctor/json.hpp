#pragma once

// Converts the facts to and from JSON, for the answers of child processes and for `--json`.

#include <nlohmann/json.hpp>
#include <tandem/facts.hpp>

namespace tandem::diagnosis {

NLOHMANN_JSON_SERIALIZE_ENUM(ComputeMode, {{ComputeMode::shared, "default"},
                                           {ComputeMode::exclusive, "exclusive"},
                                           {ComputeMode::prohibited, "prohibited"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Vendor, {{Vendor::other, "other"},
                                      {Vendor::nvidia, "nvidia"},
                                      {Vendor::software, "software"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Api, {{Api::gl, "gl"}, {Api::vulkan, "vulkan"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Outcome, {{Outcome::worked, "worked"},
                                       {Outcome::failed, "failed"},
                                       {Outcome::crashed, "crashed"},
                                       {Outcome::hung, "hung"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Ability, {{Ability::cuda, "cuda"},
                                       {Ability::gl, "gl"},
                                       {Ability::vulkan, "vulkan"},
                                       {Ability::gl_sharing, "gl_sharing"},
                                       {Ability::vulkan_sharing, "vulkan_sharing"},
                                       {Ability::window_sharing, "window_sharing"}})

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, uuid, capability, compute_mode, mig, tcc, total_bytes,
                                   free_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cuda, driver_version, runtime_version, status, devices,
                                   load_error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Driver, version, cards)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GraphicsDevice, name, uuid, version, vendor, gpus, extensions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Library, api, file, manifest, hidden_by, outcome, error)

}  // namespace tandem::diagnosis

namespace app::doctor {

using Json = nlohmann::ordered_json;

/// Paths and drivers' words need not be UTF-8.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace app::doctor
