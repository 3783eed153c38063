#include "scenes/draws/text.hpp"

#include <imgui.h>
#include <imgui_internal.h>
// Dear ImGui ships these two libraries, but does not export them.
#define STBRP_STATIC
#define STB_RECT_PACK_IMPLEMENTATION
#include <imstb_rectpack.h>
#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <stdexcept>

#include "support/embedded.hpp"

namespace app::draws {
namespace {

/// The program's font, with lines of a given height in pixels.
class Font {
 public:
  explicit Font(int height) : height_(height) {
    const auto* file =
        reinterpret_cast<const unsigned char*>(embedded_files().at("font.ttf").data());
    if (stbtt_InitFont(&info_, file, 0) == 0) throw std::logic_error("the font cannot be read");
    scale_ = stbtt_ScaleForPixelHeight(&info_, static_cast<float>(height));
    int ascent = 0;
    stbtt_GetFontVMetrics(&info_, &ascent, nullptr, nullptr);
    baseline_ = static_cast<int>(std::lround(scale_ * static_cast<float>(ascent)));
  }

  [[nodiscard]] int advance(int code_point) const {
    int units = 0;
    stbtt_GetCodepointHMetrics(&info_, code_point, &units, nullptr);
    return static_cast<int>(std::lround(scale_ * static_cast<float>(units)));
  }

  /// Adds a glyph's coverage to a line of text that is `width` pixels wide, from column `pen` on.
  void draw(int code_point, int pen, std::span<std::uint32_t> line, int width) const {
    glm::ivec2 low;
    glm::ivec2 high;
    stbtt_GetCodepointBitmapBox(&info_, code_point, scale_, scale_, &low.x, &low.y, &high.x,
                                &high.y);
    const glm::ivec2 size = high - low;
    std::vector<unsigned char> ink(static_cast<std::size_t>(size.x) *
                                   static_cast<std::size_t>(size.y));
    stbtt_MakeCodepointBitmap(&info_, ink.data(), size.x, size.y, size.x, scale_, scale_,
                              code_point);
    for (int i = 0; i < std::ssize(ink); ++i) {
      const int x = pen + low.x + i % size.x;
      const int y = baseline_ + low.y + i / size.x;
      if (x < 0 || x >= width || y < 0 || y >= height_) continue;
      const int index = y * width + x;
      line[index] = std::max<std::uint32_t>(line[index], ink[i]);
    }
  }

 private:
  stbtt_fontinfo info_{};
  int height_;
  float scale_ = 0;
  int baseline_ = 0;
};

}  // namespace

void bind_glyphs(Canvas& canvas, PassBuilder& pass) {
  static constexpr std::string_view characters = "0123456789.-e";
  const int height = canvas.layout.em;
  const Font font(height);
  const int width = font.advance('0');
  const auto cell = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  const ResourceId glyphs = canvas.add_constant(
      std::format("glyphs_{}", height), one_uint, characters.size() * cell, [=] {
        Array cells(Scalar::u32, {characters.size() * cell});
        for (std::size_t i = 0; i < characters.size(); ++i)
          font.draw(characters[i], 0, cells.as<std::uint32_t>().subspan(i * cell, cell), width);
        return cells;
      });
  pass.bind("glyphs", glyphs)
      .argument("glyph_width", static_cast<unsigned>(width))
      .argument("glyph_height", static_cast<unsigned>(height));
}

void add_title(Canvas& canvas, const Rect& rect, const std::string& text) {
  const int height = canvas.layout.em;
  const Font font(height);
  std::vector<std::pair<int, int>> glyphs;
  int width = 1;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data(); next < end && width < rect.width;) {
    unsigned code_point = 0;
    next += std::max(ImTextCharFromUtf8(&code_point, next, end), 1);
    glyphs.emplace_back(code_point, width);
    width += font.advance(glyphs.back().first);
  }
  const auto pixels = static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  const std::string key =
      std::format("title_{}x{}_{:x}", width, height, std::hash<std::string>{}(text));
  PassBuilder pass("title");
  pass.bind("text", canvas.add_constant(key, one_uint, pixels, [=] {
    Array line(Scalar::u32, {pixels});
    for (const auto& [code_point, pen] : glyphs)
      font.draw(code_point, pen, line.as<std::uint32_t>(), width);
    return line;
  }));
  canvas.paint(pass.argument("text_width", width).argument("text_height", height), rect);
}

}  // namespace app::draws
