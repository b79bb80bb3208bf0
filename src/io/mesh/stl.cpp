#include <algorithm>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/mesh/distinct.h"
#include "io/mesh/mesh_readers.h"
#include "io/mesh/polygon_mesh.h"
#include "io/mesh/text_cursor.h"

namespace weft {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t facet_bytes = 50;

/// Gives the mesh one vertex for each set of equal corners.
template <class Real, class CornerAt>
void merge_corners(std::size_t corners, const CornerAt& corner_at, PolygonMesh& mesh) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  check_mesh_size(mesh.path, corners);
  const auto hash = [&](std::uint32_t corner) {
    const auto bits = [](Real value) { return std::bit_cast<Bits>(value + Real{0}); };  // -0 is 0
    const Vector3<Real> p = corner_at(corner);
    return mix_hash(mix_hash(mix_hash(0, bits(p.x)), bits(p.y)), bits(p.z));
  };
  const auto equal = [&](std::uint32_t a, std::uint32_t b) {
    const Vector3<Real> p = corner_at(a), q = corner_at(b);
    // Were NaN unequal to itself here, a file full of them would take quadratic time.
    return p == q || std::isnan(p.x + p.y + p.z);
  };
  Distinct sets = find_distinct(corners, hash, equal);
  const ValueType type = sizeof(Real) == 4 ? ValueType::float32 : ValueType::float64;
  mesh.coordinates = make_coordinates(type, sets.first_of_set.size());
  auto* points = mesh.coordinates.as<Vector3<Real>>();
  for_each_index(sets.first_of_set.size(),
                 [&](std::size_t i) { points[i] = corner_at(sets.first_of_set[i]); });
  mesh.polygons.corners = std::move(sets.set_of_item);
}

/// The spare 16 bits of a facet. Magics announces itself by COLOR= in the header, puts red lowest
/// and clears the top bit of a coloured facet; VisCAM and SolidView put blue lowest and set it.
Buffer<Rgba8> facet_colors(std::string_view bytes, std::size_t facets) {
  const auto spare = [&](std::size_t facet) {
    return load_value<std::uint16_t>(&bytes[header_bytes + facet * facet_bytes + 48]);
  };
  const std::size_t tag = bytes.substr(0, 76).find("COLOR=");
  const bool magics = tag != bytes.npos;
  std::uint16_t used_bits = 0;
  for (std::size_t facet = 0; facet < facets; ++facet) used_bits |= spare(facet);
  if (!magics && !(used_bits & 0x8000)) return {};

  Rgba8 usual = magics ? load_value<Rgba8>(&bytes[tag + 6]) : unpainted;
  usual.a = 255;
  Buffer<Rgba8> colors(facets);
  for_each_index(facets, [&](std::size_t facet) {
    const std::uint16_t bits = spare(facet);
    const auto channel = [&](int shift) { return to_channel((bits >> shift & 31) / 31.0); };
    const bool own = used_bits != 0 && ((bits & 0x8000) == 0) == magics;
    colors[facet] =
        own ? Rgba8{channel(magics ? 0 : 10), channel(5), channel(magics ? 10 : 0), 255} : usual;
  });
  return colors;
}

std::uint64_t facets_declared(std::string_view bytes) {
  return load_value<std::uint32_t>(&bytes[header_bytes - 4]);
}

std::size_t count_facets(std::string_view bytes, const std::string& path) {
  if (bytes.size() < header_bytes)
    fail("{} is cut short or is not STL: it holds only {} bytes", path, bytes.size());
  const std::uint64_t declared = facets_declared(bytes);
  const std::uint64_t body = bytes.size() - header_bytes;
  // A writer that streams cannot go back to fill in the count.
  if (declared == 0 && body % facet_bytes == 0) return body / facet_bytes;
  const std::uint64_t needed = header_bytes + declared * facet_bytes;
  const bool only_padding =
      bytes.size() >= needed &&
      (bytes.size() - needed < facet_bytes || bytes.find_first_not_of('\0', needed) == bytes.npos);
  if (!only_padding)
    fail("{} is {} or is not STL: it holds {} bytes, but its {} triangles need {}", path,
         bytes.size() < needed ? "cut short" : "damaged", bytes.size(), declared, needed);
  return declared;
}

void read_binary(std::string_view bytes, PolygonMesh& mesh) {
  const std::size_t facets = count_facets(bytes, mesh.path);
  const char* first_corner = bytes.data() + header_bytes + sizeof(Vec3f);
  const auto corner_at = [=](std::uint32_t corner) {
    return load_value<Vec3f>(first_corner + corner / 3 * facet_bytes + corner % 3 * sizeof(Vec3f));
  };
  merge_corners<float>(3 * facets, corner_at, mesh);
  mesh.cell_colors = facet_colors(bytes, facets);
  constexpr std::size_t two_facets = 2 * facet_bytes;
  const std::size_t end = header_bytes + facets * facet_bytes;
  if (facets > 2 && bytes.find_first_not_of('\0', end - two_facets) >= end)
    mesh.caveat = mesh.path + " may be damaged: its last triangles are zeros, as after a crash";
}

/// What a stretch of a text file holds.
struct Facets {
  std::vector<Vec3> corners;
  std::vector<PatchStart> solids;
  bool blank = true;
  bool ends_solid = false;
};

void read_facet(TextCursor& text, std::vector<Vec3>& corners) {
  // The normal is not used, and writers spell a missing one in many ways.
  if (text.accept("normal"))
    for (int i = 0; i < 3; ++i) text.word();
  text.expect("outer");
  text.expect("loop");
  for (int i = 0; i < 3; ++i) {
    text.expect("vertex");
    corners.push_back({text.real(), text.real(), text.real()});
  }
  text.expect("endloop");
  text.expect("endfacet");
}

Facets read_facets(TextCursor text) {
  Facets facets;
  // DOS programs end a file with Ctrl-Z, and others pad it with zeros.
  while (text.more() && text.rest().find_first_not_of({"\x1A\0\r\n", 4}) != std::string::npos) {
    facets.blank = false;
    facets.ends_solid = false;
    if (text.accept("facet")) {
      read_facet(text, facets.corners);
    } else if (is_keyword(text.rest().substr(0, 5), "solid")) {
      facets.solids.push_back(
          {std::string(trimmed(text.line().substr(5))), facets.corners.size() / 3});
    } else if (text.accept("color")) {
      text.line();
    } else if (is_keyword(text.rest().substr(0, 8), "endsolid") || text.accept("end")) {
      text.line();
      facets.ends_solid = true;
    } else {
      text.fail_expecting("'facet' or 'endsolid'");
    }
  }
  return facets;
}

void read_text(const TextCursor& text, PolygonMesh& mesh) {
  const std::vector<TextCursor> pieces = text.pieces("endfacet");
  std::vector<Facets> parts(pieces.size());
  for_each_task(pieces.size(), [&](std::size_t i) {
    parts[i] = read_facets(pieces[i]);
    release_pages(pieces[i].rest());
  });

  std::vector<std::size_t> starts{0};
  bool ended = false;
  for (Facets& part : parts) {
    for (PatchStart& solid : part.solids)
      mesh.patches.push_back({std::move(solid.name), starts.back() / 3 + solid.first_polygon});
    starts.push_back(starts.back() + part.corners.size());
    if (!part.blank) ended = part.ends_solid;
  }
  if (!ended) fail("{} is cut short: it ends before 'endsolid'", mesh.path);
  Buffer<Vec3> corners(starts.back());
  for_each_task(parts.size(), [&](std::size_t i) {
    std::ranges::copy(std::exchange(parts[i].corners, {}), corners.data() + starts[i]);
  });
  merge_corners<double>(
      corners.size(), [&](std::uint32_t corner) { return corners[corner]; }, mesh);
}

/// Many binary files start with "solid" too, but their count or first facet holds a zero byte.
bool is_text(InputFile& file) {
  const std::string_view bytes = file.map();
  if (bytes.size() >= header_bytes &&
      bytes.size() == header_bytes + facets_declared(bytes) * facet_bytes)
    return false;
  TextCursor text(file);
  return is_keyword(text.word().substr(0, 5), "solid") &&
         bytes.substr(0, header_bytes + facet_bytes).find('\0') == bytes.npos;
}

}  // namespace

Source open_stl(const DataSpec& spec) {
  return MeshSource([path = spec.path](const Progress&) {
    InputFile file(path);
    PolygonMesh mesh{path, "STL"};
    if (is_text(file))
      read_text(TextCursor(file), mesh);
    else
      read_binary(file.map(), mesh);
    return to_mesh_file(std::move(mesh));
  });
}

}  // namespace weft
