#include <algorithm>

#include "core/error.h"
#include "core/names.h"
#include "io/volume/file_names.h"
#include "io/volume/nrrd_axes.h"
#include "io/volume/volume_readers.h"

namespace weft {
namespace {

bool lists_files(const HeaderFields& fields) {
  if (!fields.has("data file")) return false;
  const auto words = words_of(fields.text("data file"));
  return !words.empty() && words[0] == "LIST" && (words.size() == 1 || number_in<int>(words[1]));
}

/// A misspelt field would otherwise lose a spacing or an origin without a word.
void check_known(const std::string& path, std::string_view name) {
  static const auto words = words_of(
      "type,dimension,sizes,encoding,endian,data file,line skip,byte skip,block size,spacings,"
      "thicknesses,axis mins,axis maxs,centers,centerings,kinds,labels,units,space,"
      "space dimension,space directions,space origin,space units,measurement frame,content,"
      "number,min,max,old min,old max,sample units",
      ",");
  if (std::ranges::none_of(words, [&](auto word) { return HeaderFields::same_name(word, name); }))
    fail("{}: {} is not a NRRD field{}", path, excerpt(name),
         suggest(name.substr(0, 60), {words.begin(), words.end()}));
}

HeaderFields read_nrrd_fields(const std::string& path, HeaderLines& lines) {
  if (!lines.next().value_or("").starts_with("NRRD"))
    fail("{} is not a NRRD file: it does not start with 'NRRD'", path);
  HeaderFields fields(path);
  // A blank line ends the header, and so does the start of a list of files.
  while (!lists_files(fields)) {
    const std::string_view line = lines.next().value_or("");
    if (line.empty()) break;
    if (line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos)
      fail("{}: {} is not a NRRD field such as 'dimension: 3'", path, excerpt(line));
    if (line.find(":=") < line.find(": ")) continue;  // the writer's own notes
    check_known(path, line.substr(0, colon));
    fields.add(line.substr(0, colon), line.substr(colon + 1));
  }
  return fields;
}

/// NRRD takes C's names for types, in most of their spellings.
ValueType nrrd_type(const HeaderFields& fields) {
  std::string name = lower_case(fields.text("type"));
  std::erase(name, ' ');
  if (name.ends_with("_t")) name.resize(name.size() - 2);
  if (name.starts_with("unsigned")) name.replace(0, 8, "u");
  if (name.starts_with("signed")) name.erase(0, 6);
  const std::string sign = name.starts_with('u') ? "u" : "";
  const std::string base = name.substr(sign.size());
  if (base == "char") name = sign + "int8";
  if (base == "short" || base == "shortint") name = sign + "int16";
  if (base == "int") name = sign + "int32";
  if (base == "longlong" || base == "longlongint") name = sign + "int64";
  if (const auto type = value_type_named(name)) return *type;
  fields.reject("type", "a number type such as uchar, short or float");
}

Encoding nrrd_encoding(const HeaderFields& fields) {
  const std::string name = lower_case(fields.text("encoding"));
  if (name == "raw") return Encoding::raw;
  if (name == "gzip" || name == "gz") return Encoding::deflate;
  if (name == "bzip2" || name == "bz2") return Encoding::bzip2;
  if (name == "ascii" || name == "text" || name == "txt") return Encoding::text;
  fields.reject("encoding", "raw, gzip, bzip2 or ascii");
}

bool is_big_endian(const HeaderFields& fields, const StoredArray& array) {
  if (size_of(array.type) == 1 || array.encoding == Encoding::text) return false;
  const std::string order = lower_case(fields.text("endian"));
  if (order != "big" && order != "little") fields.reject("endian", "little or big");
  return order == "big";
}

std::int64_t after_lines(const ArrayPiece& piece, std::int64_t lines) {
  if (lines == 0) return piece.offset;
  const InputFile file(piece.path);
  std::string block;
  for (std::uint64_t offset = piece.offset; offset < file.size(); offset += block.size()) {
    block.resize(std::min<std::uint64_t>(64 << 10, file.size() - offset));
    file.read(offset, std::as_writable_bytes(std::span(block)));
    for (std::size_t at = 0; at < block.size(); ++at)
      if (block[at] == '\n' && --lines == 0) return static_cast<std::int64_t>(offset + at + 1);
  }
  fail("{} ends within the lines that 'line skip' passes over", piece.path);
}

std::vector<ArrayPiece> nrrd_files(const HeaderFields& fields, HeaderLines& lines,
                                   std::int64_t slices) {
  const std::string& path = fields.path();
  if (!fields.has("data file")) return {{path, static_cast<std::int64_t>(lines.offset())}};
  std::vector<ArrayPiece> pieces;
  if (lists_files(fields)) {
    for (const std::string& name : lines.rest()) pieces.push_back({file_beside(path, name)});
    return pieces;
  }
  for (std::string& file : numbered_files(path, fields.text("data file"), slices))
    pieces.push_back({std::move(file)});
  if (pieces.empty()) pieces.push_back({file_beside(path, fields.text("data file"))});
  return pieces;
}

/// Lines are skipped in the file; bytes are skipped after decompressing.
void apply_skips(const HeaderFields& fields, StoredArray& array) {
  const std::int64_t lines = fields.integer_or("line skip", 0);
  const std::int64_t bytes = fields.integer_or("byte skip", 0);
  if (lines < 0) fields.reject("line skip", "0 or more");
  if (bytes < (array.encoding == Encoding::raw ? ArrayPiece::at_end : 0) || bytes >= INT64_MAX / 4)
    fields.reject("byte skip", "a number of bytes, or -1 with the raw encoding");
  for (ArrayPiece& piece : array.pieces) {
    piece.offset = bytes == ArrayPiece::at_end ? bytes : after_lines(piece, lines);
    if (bytes > 0) (array.encoding == Encoding::text ? piece.offset : piece.skip) += bytes;
  }
}

Stance nrrd_stance(const HeaderFields& fields, ValueType type) {
  if (!fields.has("space directions"))
    return type < ValueType::float32 ? first_slice_on_top : Stance{};
  const std::string space = fields.has("space") ? fields.text("space") : "";
  const bool anterior = space.starts_with("RAS") || space.starts_with("LAS") ||
                        space.find("anterior") != std::string::npos;
  return anterior ? facing_plus_y : Stance{};
}

}  // namespace

Source open_nrrd(const DataSpec& spec) {
  HeaderLines lines(spec.path);
  const HeaderFields fields = read_nrrd_fields(spec.path, lines);
  if (!fields.has("data file") && has_extension(spec.path, ".nhdr") &&
      lines.offset() == InputFile(spec.path).size())
    fail("{}: the header has no 'data file'", spec.path);
  NrrdAxes layout = nrrd_axes(fields);
  StoredArray array{std::move(layout.axes), nrrd_type(fields)};
  array.encoding = nrrd_encoding(fields);
  array.big_endian = is_big_endian(fields, array);
  array.pieces = nrrd_files(fields, lines, array.axes.back().size);
  apply_skips(fields, array);
  layout.meaning.stance = nrrd_stance(fields, array.type);
  return open_array(spec.path, std::move(array), layout.meaning);
}

}  // namespace weft
