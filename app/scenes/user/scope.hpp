#pragma once

#include "scenes/user/description.hpp"
#include "scenes/user/entry.hpp"
#include "scenes/user/files.hpp"

namespace app::folder {

/// Tells whether the text starts with a to z, and goes on with letters, digits and single _.
bool is_identifier(std::string_view name);
void require_identifier(const Entry& place, const std::string& name);

/// Returns the one to three items of a size or a block.
std::vector<Entry> axes_of(const Entry& entry);

/// Holds what a scene.toml has declared so far, and resolves the entries that refer to it. Every
/// function throws an InputError with the entry's file and line if the entry is wrong.
class Scope {
 public:
  Scope(const std::filesystem::path& folder, Files& scene_files) : files(scene_files) {
    scene.folder = folder;
  }

  /// Reserves a name. Kernels see parameters, resources and supplied values side by side.
  void claim(const Entry& place, const std::string& name);
  /// Reserves the value's names, and lets passes take it as an argument.
  void offer(const Entry& place, Value value);

  [[nodiscard]] const Value& value_named(const Entry& entry) const;
  [[nodiscard]] ResourceId resource_named(const Entry& entry) const;
  /// Reads a whole number, an int parameter or an expression.
  [[nodiscard]] Expression count(const Entry& entry, unsigned least, unsigned most) const;
  [[nodiscard]] Size size(const Entry& entry) const;
  /// Reads the file that the table's member `key` names, and returns its key in
  /// Description::sources. Returns an empty text if there is no such member.
  std::string source(const Entry& table, std::string_view key);

  Description scene;
  Files& files;
  /// No pass has a source in the dialect or in GLSL, so their keywords are free as names.
  bool only_cuda = false;

 private:
  [[nodiscard]] Expression operand(const std::string& name) const;

  std::vector<Value> values_;
};

}  // namespace app::folder
