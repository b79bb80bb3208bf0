#include "scene/colormaps.h"

#include <algorithm>
#include <cstdint>

#include "core/error.h"
#include "core/names.h"

namespace weft {
namespace {

struct Colormap {
  std::string_view name;
  std::vector<std::uint32_t> stops;  ///< 0xPP'RRGGBB: a position out of 255, and its colour.
};

/// Stops placed so that straight lines between them stay within 1/255 of the published maps, which
/// docs/scene.md credits.
const std::vector<Colormap>& colormaps() {
  // clang-format off
  static const std::vector<Colormap> maps{
    {"viridis", {0x00'440154, 0x13'481c6e, 0x23'46307e, 0x37'3f4889, 0x58'2f6b8e, 0x7f'21908d,
      0x8d'1e9d89, 0x9a'23a983, 0xa6'2fb47c, 0xb5'48c16e, 0xc5'69cd5b, 0xda'9dd93b, 0xec'cde11d,
      0xf3'dfe318, 0xf9'efe51c, 0xff'fde725}},
    {"plasma", {0x00'0d0887, 0x07'20068f, 0x1a'43039e, 0x32'6900a8, 0x40'7e03a8, 0x4c'8f0da4,
      0x63'ad2793, 0x80'cc4778, 0xa7'eb7556, 0xc4'fa9b3d, 0xdd'fec029, 0xec'fad824, 0xfb'f2f227,
      0xfe'f0f724, 0xff'f0f921}},
    {"inferno", {0x00'000004, 0x04'02010a, 0x0c'07051b, 0x19'160b39, 0x23'260c51, 0x2c'360961,
      0x38'4a0c6b, 0x47'62146e, 0x5b'82206c, 0x72'a62d60, 0x88'c73e4c, 0x9e'e25734, 0xb2'f3761b,
      0xc2'fa9207, 0xc9'fc9f07, 0xd1'fcae12, 0xdf'f9c932, 0xe9'f4dd4f, 0xf2'f1ed71, 0xfa'f5f992,
      0xff'fcffa4}},
    {"magma", {0x00'000004, 0x06'02020d, 0x14'0e0b2b, 0x25'241253, 0x30'36106b, 0x3a'471078,
      0x4a'601880, 0x68'902a81, 0x81'b83779, 0x98'dc4869, 0xa7'ee5b5e, 0xb4'f7725c, 0xc1'fc8a62,
      0xd2'feaa74, 0xeb'fed89a, 0xff'fcfdbf}},
    {"cividis", {0x00'00224e, 0x14'003070, 0x17'013271, 0x1c'123570, 0x25'233c6e, 0x38'3b496c,
      0x5c'5e626e, 0x86'828079, 0xab'a69c74, 0xcb'c7b767, 0xe4'e2cd54, 0xf4'f5dc41, 0xfb'fde334,
      0xfe'fee636, 0xff'fee838}},
    {"turbo", {0x00'30123b, 0x07'38276d, 0x0e'3f3b97, 0x16'4451bf, 0x1e'4666dd, 0x24'4776ee,
      0x2b'4687fb, 0x31'4196ff, 0x38'37a8fa, 0x3f'2ab9ee, 0x4a'1ad2d2, 0x51'18dec0, 0x55'1ae4b6,
      0x5c'27eea4, 0x64'3ff68a, 0x71'71fe5f, 0x7b'96fe44, 0x83'acfb38, 0x8b'c1f334, 0x99'e1dd37,
      0xa4'f4c73a, 0xac'fbb637, 0xb5'fe9e2f, 0xc0'fb7e21, 0xcd'ef5811, 0xd6'e2430a, 0xe3'ca2a04,
      0xf1'a71401, 0xfe'7e0502, 0xff'7a0403}},
    {"coolwarm", {0x00'3b4cc0, 0x15'5470de, 0x2a'6f91f3, 0x3f'8caffe, 0x54'a9c6fe, 0x68'c3d5f4,
      0x7b'd8dce2, 0x81'dedcda, 0x91'edd2c3, 0xa4'f6bfa6, 0xb7'f7a688, 0xcc'ee8568, 0xe2'db5b49,
      0xf3'c63433, 0xfa'bc1e2b, 0xfd'b71128, 0xff'b40426}},
    {"gray", {0x00'000000, 0xff'ffffff}},
    {"bone", {0x00'000000, 0x60'545574, 0xc0'a9c8c8, 0xff'ffffff}},
    {"hot", {0x00'0b0000, 0x5d'ff0000, 0xbe'fffe00, 0xff'ffffff}},
    {"blackbody", {0x00'000000, 0x66'e60000, 0xcc'e6e600, 0xff'ffffff}},
    {"jet", {0x00'000080, 0x1c'0000ff, 0x20'0000ff, 0x57'00dcfe, 0x59'00e4f8, 0x5f'13fce4,
      0x60'16ffe1, 0xa3'eeff09, 0xa6'f8f500, 0xa8'feed00, 0xe3'ff1300, 0xe8'e80000, 0xff'800000}},
    {"rainbow", {0x00'0000ff, 0x40'00fffe, 0x7f'00ff02, 0x80'02ff00, 0xbf'feff00, 0xff'ff0000}},
  };
  // clang-format on
  return maps;
}

}  // namespace

std::vector<std::string> colormap_names() {
  std::vector<std::string> names;
  for (const Colormap& map : colormaps()) names.emplace_back(map.name);
  return names;
}

std::vector<ColorStop> colormap_stops(std::string_view name) {
  std::string plain = lower_case(name);
  const bool reversed = plain.ends_with("_r");
  if (reversed) plain.resize(plain.size() - 2);
  if (plain == "grey") plain = "gray";
  const auto map = std::ranges::find(colormaps(), plain, &Colormap::name);
  if (map == colormaps().end())
    fail("unknown colour map '{}'{}", name, suggest(plain, colormap_names()));

  std::vector<ColorStop> stops;
  for (const std::uint32_t stop : map->stops) {
    const auto byte = [&](int shift) { return (stop >> shift & 255) / 255.0; };
    stops.push_back({reversed ? 1 - byte(24) : byte(24), {byte(16), byte(8), byte(0)}});
  }
  if (reversed) std::ranges::reverse(stops);
  return stops;
}

}  // namespace weft
