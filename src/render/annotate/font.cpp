#include "render/annotate/font.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include <cmath>
#include <map>
#include <tuple>
#include <vector>

#include "core/error.h"

asm(".pushsection .rodata\n"
    ".global weft_font_begin, weft_font_end\n"
    ".hidden weft_font_begin, weft_font_end\n"
    ".balign 16\n"
    "weft_font_begin: .incbin \"" WEFT_FONT
    "\"\n"
    "weft_font_end:\n"
    ".popsection");
extern "C" const FT_Byte weft_font_begin[], weft_font_end[];

namespace weft {
namespace {

constexpr double cap_height = 0.73;

void check(FT_Error error) {
  if (error != 0) fail("cannot draw text: FreeType error {}", error);
}

FT_Pos in_64ths(double pixels) { return std::lround(pixels * 64); }

/// A pixel that a glyph covers, counted from the pen's position.
struct Dot {
  int x, y;
  float coverage;
};

}  // namespace

struct Font::Face {
  std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library{nullptr, FT_Done_FreeType};
  FT_Face face = nullptr;  // goes with the library

  std::map<std::tuple<FT_UInt, FT_Pos, FT_Pos>, std::vector<Dot>> drawn;

  /// `size` and `shift`, to the right, are in 64ths of a pixel.
  const std::vector<Dot>& dots_of(FT_UInt glyph, FT_Pos size, FT_Pos shift) {
    constexpr std::size_t most_kept = 1000;
    if (const auto kept = drawn.find({glyph, size, shift}); kept != drawn.end())
      return kept->second;
    if (drawn.size() == most_kept) drawn.clear();
    check(FT_Set_Char_Size(face, 0, size, 0, 0));
    FT_Vector offset{shift, 0};
    FT_Set_Transform(face, nullptr, &offset);
    check(FT_Load_Glyph(face, glyph, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP));
    const FT_GlyphSlotRec& slot = *face->glyph;
    std::vector<Dot>& dots = drawn[{glyph, size, shift}];
    for (int y = 0; y < static_cast<int>(slot.bitmap.rows); ++y)
      for (int x = 0; x < static_cast<int>(slot.bitmap.width); ++x)
        if (const int level = slot.bitmap.buffer[y * slot.bitmap.pitch + x]; level > 0)
          dots.push_back(
              {slot.bitmap_left + x, y - slot.bitmap_top, static_cast<float>(level) / 255});
    return dots;
  }

  /// Calls `place(glyph, x)` for each character, and returns the width of them all.
  template <class Place>
  double lay_out(std::u32string_view text, double size, const Place& place) const {
    FT_Pos pen = 0;
    const auto pixels = [&] { return static_cast<double>(pen) * size / face->units_per_EM; };
    FT_UInt previous = 0;
    for (const char32_t code : text) {
      const FT_UInt glyph = FT_Get_Char_Index(face, code < U' ' ? U' ' : code);
      FT_Vector kerning{};
      FT_Fixed advance = 0;
      check(FT_Get_Kerning(face, previous, glyph, FT_KERNING_UNSCALED, &kerning));
      check(FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &advance));
      pen += kerning.x;
      place(glyph, pixels());
      pen += advance;
      previous = glyph;
    }
    return pixels();
  }
};

Font::Font() : face_(std::make_unique<Face>()) {
  FT_Library library = nullptr;
  check(FT_Init_FreeType(&library));
  face_->library.reset(library);
  check(FT_New_Memory_Face(library, weft_font_begin, weft_font_end - weft_font_begin, 0,
                           &face_->face));
}

Font::~Font() = default;

double Font::width(std::u32string_view text, double size) {
  return face_->lay_out(text, size, [](FT_UInt, double) {});
}

void Font::draw(Canvas& canvas, std::u32string_view text, double size, Point start, Rgba8 paint) {
  const int baseline = static_cast<int>(std::lround(start.y + size * cap_height / 2));
  face_->lay_out(text, size, [&](FT_UInt glyph, double offset) {
    const double left = std::floor(start.x + offset);
    const FT_Pos shift = in_64ths(start.x + offset - left) / 16 * 16;
    for (const Dot& dot : face_->dots_of(glyph, in_64ths(size), shift))
      canvas.blend(static_cast<int>(left) + dot.x, baseline + dot.y, paint, dot.coverage);
  });
}

}  // namespace weft
