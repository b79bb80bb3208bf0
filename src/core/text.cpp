#include "weft/text.h"

#include <fmt/core.h>

#include <locale>

namespace weft {
namespace {

constexpr char32_t replacement = U'\uFFFD';

struct Character {
  char32_t code;
  std::size_t bytes;
};

Character first_character(std::string_view text) {
  const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* begin = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* next = begin;
  std::mbstate_t state{};
  char32_t code = 0;
  char32_t* written = &code;
  utf8.in(state, begin, begin + text.size(), next, &code, &code + 1, written);
  if (written == &code) return {replacement, 1};
  return {code, static_cast<std::size_t>(next - begin)};
}

}  // namespace

std::u32string decode_utf8(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    codes += code;
    text.remove_prefix(bytes);
  }
  return codes;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    const bool unsafe =
        code < 0x20 || (code >= 0x7f && code < 0xa0) || (code == replacement && bytes == 1);
    for (const char byte : text.substr(0, bytes))
      shown += unsafe ? fmt::format("\\x{:02x}", static_cast<unsigned char>(byte))
                      : std::string(1, byte);
    text.remove_prefix(bytes);
  }
  return shown;
}

}  // namespace weft
