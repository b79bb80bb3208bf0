#include "io/mesh/obj_statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/mesh/text_cursor.h"

namespace weft {
namespace {

/// Of the things that corners refer to.
struct Counts {
  std::size_t vertices = 0, uvs = 0, normals = 0;
};

struct Cells {
  std::vector<std::uint32_t> corners, ends;
};

struct Label {
  std::string_view keyword, name;
  std::size_t first_polygon;
};

/// What one piece of the file holds, but for vertices, uvs and normals, which go straight to their
/// place.
struct Piece {
  Counts seen;  // in the file so far
  Cells dots, polylines, polygons;
  std::vector<std::uint64_t> corner_keys;
  std::vector<std::pair<std::size_t, Vec3f>> colors;
  std::vector<Label> labels;
};

/// The next line, with those that a backslash joins to it.
std::string_view next_statement(TextCursor& text) {
  std::string_view line = text.line();
  const char* start = line.data();
  while (line.ends_with('\\') && *start != '#' && !text.rest().empty()) line = text.line();
  return {start, line.data() + line.size()};
}

/// Whether the statement has another value.
bool has_value(TextCursor& line) {
  while (line.more() && line.accept('\\')) continue;
  return !line.rest().empty() && line.rest().front() != '#';
}

double next_real(TextCursor& line) { return has_value(line), line.real(); }

Vec3 next_vector(TextCursor& line) { return {next_real(line), next_real(line), next_real(line)}; }

std::vector<TextCursor> whole_statement_pieces(const TextCursor& text) {
  std::vector<TextCursor> pieces;
  for (const TextCursor& piece : text.pieces("\n")) {
    const std::string_view last = pieces.empty() ? "" : pieces.back().rest();
    if (last.ends_with("\\\n") || last.ends_with("\\\r\n"))
      pieces.back() = text.over({last.data(), last.size() + piece.rest().size()});
    else
      pieces.push_back(piece);
  }
  return pieces;
}

Counts count_statements(TextCursor text) {
  Counts counts;
  while (text.more()) {
    const std::string_view keyword = text.over(next_statement(text)).word();
    counts.vertices += keyword == "v";
    counts.uvs += keyword == "vt";
    counts.normals += keyword == "vn";
  }
  return counts;
}

class PieceReader {
 public:
  PieceReader(ObjFile& obj, Piece& piece)
      : obj_(obj),
        piece_(piece),
        total_{obj.mesh.vertex_count(), obj.uvs.size(), obj.normals.size()} {}

  void read(TextCursor text) {
    while (text.more()) {
      TextCursor line = text.over(next_statement(text));
      read_statement(line.word(), line);
    }
  }

 private:
  void read_statement(std::string_view keyword, TextCursor& line) {
    if (keyword == "v") {
      read_vertex(line);
    } else if (keyword == "f" || keyword == "fo") {
      read_cell(line, piece_.polygons, 3);
    } else if (keyword == "vn") {
      obj_.normals[piece_.seen.normals++] = vector_cast<float>(next_vector(line));
    } else if (keyword == "vt") {
      const double u = next_real(line), v = has_value(line) ? line.real() : 0;
      obj_.uvs[piece_.seen.uvs++] = {static_cast<float>(u), static_cast<float>(1 - v)};
    } else if (keyword == "l") {
      read_cell(line, piece_.polylines, 2);
    } else if (keyword == "p") {
      read_cell(line, piece_.dots, 1);
    } else if (keyword == "g" || keyword == "o" || keyword == "usemtl" || keyword == "mtllib") {
      piece_.labels.push_back({keyword, trimmed(line.rest()), piece_.polygons.ends.size()});
    } else if (keyword == "surf") {
      line.fail_here("free-form surfaces are not read\n  Export the model as polygons.");
    } else if (!is_passed_over(keyword)) {
      line.fail_here(fmt::format("{} is not an OBJ statement", excerpt(keyword)));
    }
  }

  /// Programs add statements of their own, but these are words; anything else is damage.
  static bool is_passed_over(std::string_view keyword) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    return keyword.front() == '#' || keyword == "\x1A" ||
           (is_letter(keyword.front()) && keyword != "V" && keyword != "F" &&
            std::ranges::all_of(keyword, [&](char c) {
              return is_letter(c) || c == '_' || (c == '2' && keyword.size() > 2);
            }));
  }

  void read_vertex(TextCursor& line) {
    const std::size_t vertex = piece_.seen.vertices++;
    obj_.mesh.coordinates.as<Vec3>()[vertex] = next_vector(line);
    // One more number is a weight for curves; three are a colour.
    std::array<double, 3> more{};
    std::size_t count = 0;
    for (; has_value(line); ++count) {
      const double value = line.real();
      if (count < more.size()) more[count] = value;
    }
    if (count >= more.size()) piece_.colors.emplace_back(vertex, vector_cast<float>(to_vec(more)));
  }

  /// Counts from 1. Negative numbers count back from the last one seen.
  static std::uint64_t read_number(TextCursor& line, std::size_t seen, std::size_t total,
                                   const char* what) {
    const std::int64_t given = line.integer();
    const std::int64_t number = given < 0 ? given + static_cast<std::int64_t>(seen) + 1 : given;
    if (number < 1 || static_cast<std::size_t>(number) > total)
      line.fail_here(fmt::format("there is no {} {}; the file has {}", what, given, total));
    return number;
  }

  /// Reads the part of a corner after a slash. Some writers refer to uvs or normals and write none.
  static std::uint64_t read_optional(TextCursor& line, std::size_t seen, std::size_t total,
                                     const char* what) {
    if (!line.accept('/') || line.rest().empty()) return 0;
    if (const char next = line.rest().front(); next == '/' || is_blank(next)) return 0;
    return total == 0 ? (line.integer(), 0) : read_number(line, seen, total, what);
  }

  void read_cell(TextCursor& line, Cells& cells, std::size_t fewest) {
    const Counts& seen = piece_.seen;
    const bool keyed = &cells == &piece_.polygons && total_.uvs + total_.normals > 0;
    const std::size_t first = cells.corners.size();
    while (has_value(line)) {
      cells.corners.push_back(read_number(line, seen.vertices, total_.vertices, "vertex") - 1);
      const std::uint64_t uv = read_optional(line, seen.uvs, total_.uvs, "texture coordinate");
      const std::uint64_t normal = read_optional(line, seen.normals, total_.normals, "normal");
      if (keyed) piece_.corner_keys.push_back(normal << 32 | uv);
    }
    if (cells.corners.size() - first < fewest) line.fail_expecting("another vertex number");
    cells.ends.push_back(cells.corners.size());
  }

  ObjFile& obj_;
  Piece& piece_;
  Counts total_;
};

CornerLists join_cells(std::vector<Piece>& pieces, Cells Piece::*kind, const std::string& path) {
  std::vector<std::size_t> first_corner{0}, first_cell{0};
  for (const Piece& piece : pieces) {
    first_corner.push_back(first_corner.back() + (piece.*kind).corners.size());
    first_cell.push_back(first_cell.back() + (piece.*kind).ends.size());
  }
  check_mesh_size(path, first_corner.back());
  CornerLists all{Buffer<std::uint32_t>(first_corner.back()),
                  Buffer<std::uint32_t>(first_cell.back())};
  for_each_task(pieces.size(), [&](std::size_t i) {
    const Cells cells = std::move(pieces[i].*kind);
    std::ranges::copy(cells.corners, all.corners.data() + first_corner[i]);
    std::ranges::transform(cells.ends, all.ends.data() + first_cell[i],
                           [&](std::uint32_t end) { return end + first_corner[i]; });
  });
  return all;
}

Buffer<std::uint64_t> join_corner_keys(std::vector<Piece>& pieces) {
  std::size_t count = 0;
  for (const Piece& piece : pieces) count += piece.corner_keys.size();
  Buffer<std::uint64_t> keys(count);
  std::uint64_t* out = keys.data();
  for (Piece& piece : pieces)
    out = std::ranges::copy(std::exchange(piece.corner_keys, {}), out).out;
  return keys;
}

/// They run to 1 or, if any is well past that, to 255.
Buffer<Rgba8> join_colors(const std::vector<Piece>& pieces, std::size_t vertices) {
  float most = -1;
  for (const Piece& piece : pieces)
    for (const auto& [vertex, color] : piece.colors)
      most = std::max({most, color.x, color.y, color.z});
  if (most < 0) return {};
  Buffer<Rgba8> colors(vertices);
  std::ranges::fill(colors.span(), unpainted);
  for (const Piece& piece : pieces)
    for (const auto& [vertex, color] : piece.colors) {
      const Vec3f unit = color / (most < 2 ? 1.f : 255.f);
      colors[vertex] = {to_channel(unit.x), to_channel(unit.y), to_channel(unit.z), 255};
    }
  return colors;
}

void join_labels(const std::vector<Piece>& pieces, ObjFile& obj) {
  std::size_t polygons = 0;
  std::string_view object;
  for (const Piece& piece : pieces) {
    for (const auto& [keyword, name, first_polygon] : piece.labels) {
      if (keyword == "o") object = name;
      if (keyword == "mtllib")
        obj.material_libraries.emplace_back(name);
      else if (keyword == "usemtl")
        obj.material_runs.push_back({std::string(name), polygons + first_polygon});
      else
        obj.mesh.patches.push_back(
            {std::string(name.empty() ? object : name), polygons + first_polygon});
    }
    polygons += piece.polygons.ends.size();
  }
}

}  // namespace

ObjFile read_obj_statements(InputFile& file) {
  const std::vector<TextCursor> texts = whole_statement_pieces(TextCursor(file));
  std::vector<Piece> pieces(texts.size());
  for_each_task(texts.size(), [&](std::size_t i) { pieces[i].seen = count_statements(texts[i]); });
  Counts total;
  for (Piece& piece : pieces) {
    const Counts own = std::exchange(piece.seen, total);
    total = {total.vertices + own.vertices, total.uvs + own.uvs, total.normals + own.normals};
  }
  if (total.vertices == 0) fail("{} is not OBJ or is empty: it has no vertices", file.path());
  check_mesh_size(file.path(), std::max({total.vertices, total.uvs, total.normals}));

  ObjFile obj{{file.path(), "OBJ", make_coordinates(ValueType::float64, total.vertices)},
              Buffer<Vec2f>(total.uvs),
              Buffer<Vec3f>(total.normals)};
  for_each_task(texts.size(), [&](std::size_t i) { PieceReader(obj, pieces[i]).read(texts[i]); });
  join_labels(pieces, obj);
  obj.mesh.vertex_colors = join_colors(pieces, total.vertices);
  obj.mesh.dots = join_cells(pieces, &Piece::dots, file.path());
  obj.mesh.polylines = join_cells(pieces, &Piece::polylines, file.path());
  obj.mesh.polygons = join_cells(pieces, &Piece::polygons, file.path());
  obj.corner_keys = join_corner_keys(pieces);
  return obj;
}

}  // namespace weft
