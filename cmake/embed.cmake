# tandem_embed(OUTPUT NAME PATH [NAME PATH]...) writes a source file that holds the given files and
# defines app::embedded_files(). The assembler reads them, so large fonts cost no compile time.
function(tandem_embed output)
  set(blobs "")
  set(entries "")
  set(paths "")
  while(ARGN)
    list(POP_FRONT ARGN name path)
    string(MAKE_C_IDENTIFIER "tandem_${name}" id)
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${id}: .incbin \"${path}\"\n${id}_end:\n.popsection)\");\n"
      "extern \"C\" const char ${id}[], ${id}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${id}, ${id}_end}},\n")
    list(APPEND paths "${path}")
  endwhile()
  file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
#include "support/embedded.hpp"
@blobs@
const std::map<std::string_view, std::string_view>& app::embedded_files() {
  static const std::map<std::string_view, std::string_view> files{
@entries@  };
  return files;
}
]])
  # A unity build would drop these dependencies, and so keep the old text of an edited file.
  set_source_files_properties("${output}" PROPERTIES
    OBJECT_DEPENDS "${paths}" SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
