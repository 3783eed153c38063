#pragma once

#include "plan/plan.hpp"
#include "scenes/user/entry.hpp"

namespace app::folder {

/// The types that a scene's buffers may hold: numbers, vectors and the scene's own structs.
class BufferTypes {
 public:
  BufferTypes();

  /// Reads one [structs.NAME] table.
  void read_struct(const Entry& entry);
  /// Returns the type that a buffer's `type` key names.
  [[nodiscard]] ElementFormat named(const Entry& entry) const;

 private:
  void add(ElementFormat format);

  std::vector<ElementFormat> formats_;
  Names names_;
};

}  // namespace app::folder
