#include "io/vtk/xml_file.h"

#include <algorithm>
#include <cstring>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/vtk/data_set.h"

namespace weft {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Takes everything before the next tag off the front of `rest`. It may be gigabytes.
std::string_view take_text(std::string_view& rest) {
  constexpr std::size_t window = 1 << 20;
  const char* start = rest.data();
  for (std::size_t found = none; found == none && !rest.empty();) {
    const std::string_view ahead = rest.substr(0, window);
    found = ahead.find('<');
    if (found == none) release_pages(ahead);
    rest.remove_prefix(std::min(found, ahead.size()));
  }
  return {start, rest.data()};
}

/// Takes a tag or comment off the front of `rest`.
std::string_view take_tag(std::string_view& rest, const std::string& path) {
  std::size_t last = 0;
  if (rest.starts_with("<!--")) {
    last = rest.find("-->", 4);
    if (last != none) last += 2;
  } else {
    while (last != none && rest[last] != '>') {
      if (last > 0) last = rest.find(rest[last], last + 1);
      if (last != none) last = rest.find_first_of("\"'>", last + 1);
    }
  }
  if (last == none) fail("{} is cut short: it ends inside {}", path, excerpt(rest.substr(0, 60)));
  const std::string_view tag = rest.substr(0, last + 1);
  rest.remove_prefix(tag.size());
  return tag;
}

bool opens(std::string_view tag, std::string_view name) {
  return tag.substr(1).starts_with(name) && !tag.ends_with("/>");
}

std::optional<ValueType> type_of(pugi::xml_node array) {
  const std::string_view name = trimmed(array.attribute("type").value());
  return is_keyword(name, "bit") ? ValueType::uint8 : value_type_named(name);
}

bool attribute_is(pugi::xml_node element, const char* name, std::string_view keyword) {
  return is_keyword(trimmed(element.attribute(name).value()), keyword);
}

/// Without the closing tags, which would pass for values if bytes before them are lost. Some
/// solvers write none.
std::size_t appended_size(std::string_view rest, const std::string& path) {
  constexpr std::size_t tail_bytes = 256;
  const std::size_t start = rest.size() - std::min(rest.size(), tail_bytes);
  if (const std::size_t tag = rest.find("</AppendedData>", start); tag != rest.npos) return tag;
  if (rest.size() >= tail_bytes && rest.find_first_not_of('\0', start) == rest.npos &&
      !rest.substr(0, rest.find_last_not_of(std::string_view(" \r\n\0", 4)) + 1)
           .ends_with("</VTKFile>"))
    fail("{} ends in zeros where </AppendedData> should be, as after a crash", path);
  return rest.size();
}

}  // namespace

std::string xml_vtk_kind(InputFile& file) {
  TextCursor text(file);
  while (text.more() && text.rest().starts_with('<')) {
    std::string_view rest = text.rest();
    const std::string_view tag = take_tag(rest, file.path());
    text = text.over(rest);
    if (tag[1] == '?' || tag[1] == '!') continue;
    const std::string element = std::string(tag) + "</VTKFile>";
    pugi::xml_document document;
    document.load_buffer(element.data(), element.size());
    if (const pugi::xml_attribute type = document.child("VTKFile").attribute("type"))
      return type.value();
    break;
  }
  fail(
      "{} is cut short or is not a VTK file: it starts with neither '# vtk DataFile' nor "
      "'<VTKFile type='",
      file.path());
}

// The XML parser sees only the tags: text can be huge, and raw appended data is not XML at all.
XmlFile::XmlFile(InputFile& file) : file_(file), text_(file) {
  std::string_view rest = text_.rest();
  take_text(rest);
  while (!rest.empty()) {
    const std::string_view tag = take_tag(rest, path());
    const bool appended = opens(tag, "AppendedData");
    const bool last = appended || tag.starts_with("</VTKFile");
    markup_.push_back({outline_.size(), tag, last ? "" : take_text(rest)});
    outline_ += tag;
    if (appended) {
      outline_ += "</AppendedData></VTKFile>";
      TextCursor data = text_.over(rest);
      if (data.more() && data.accept('_'))
        appended_ = StoredBytes{data.offset(), data.offset() + appended_size(data.rest(), path())};
    }
    if (last) break;
    if (rest.empty()) fail("{} is cut short: it ends before </VTKFile>", path());
  }
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      outline_.data(), outline_.size(), pugi::parse_default | pugi::parse_comments,
      pugi::encoding_utf8);
  if (!result)
    text_.over(markup_at(result.offset).tag)
        .fail_here(fmt::format("this is not valid XML ({})", result.description()));
  root_ = document_.child("VTKFile");
  read_encoding();
}

void XmlFile::read_encoding() {
  const auto choose = [&](pugi::xml_node element, const char* name,
                          std::initializer_list<std::string_view> keywords) -> std::size_t {
    const std::string_view value = trimmed(element.attribute(name).value());
    const auto found = std::ranges::find_if(
        keywords, [&](std::string_view keyword) { return is_keyword(value, keyword); });
    if (found == keywords.end() && !value.empty())
      fail_at(element, fmt::format("the {} {} is not known", name, excerpt(value)));
    return value.empty() ? 0 : found - keywords.begin();
  };
  big_endian_ = choose(root_, "byte_order", {"littleendian", "bigendian"}) == 1;
  header_word_ = choose(root_, "header_type", {"uint32", "uint64"}) == 1 ? 8 : 4;
  compression_ = static_cast<Compression>(
      choose(root_, "compressor",
             {"", "vtkzlibdatacompressor", "vtklz4datacompressor", "vtklzmadatacompressor"}));
  if (appended_)
    appended_->base64 = choose(root_.child("AppendedData"), "encoding", {"base64", "raw"}) == 0;
}

pugi::xml_node XmlFile::data_set() const {
  const char* type = root_.attribute("type").value();
  if (!root_.child(type)) fail_at(root_, fmt::format("there is no <{}> element", type));
  return root_.child(type);
}

const XmlFile::Markup& XmlFile::markup_at(std::ptrdiff_t outline_offset) const {
  const auto offset = static_cast<std::size_t>(std::max<std::ptrdiff_t>(outline_offset, 0));
  return *(std::ranges::upper_bound(markup_, offset, {}, &Markup::outline_offset) - 1);
}

void XmlFile::fail_at(pugi::xml_node element, const std::string& cause) const {
  text_.over(markup_at(element.offset_debug()).tag).fail_here(cause);
}

std::optional<TextCursor> XmlFile::find(pugi::xml_node element, const char* attribute) const {
  const char* value = element.attribute(attribute).value();
  if (trimmed(value).empty()) return std::nullopt;
  // Parsing in place has left the value where it was in the outline.
  const std::size_t offset = value - outline_.data();
  const Markup& markup = markup_at(static_cast<std::ptrdiff_t>(offset));
  const std::string_view rest = markup.tag.substr(offset - markup.outline_offset - 1);
  return text_.over(rest.substr(1, rest.find(rest[0], 1) - 1));
}

TextCursor XmlFile::require(pugi::xml_node element, const char* attribute) const {
  if (const auto text = find(element, attribute)) return *text;
  fail_at(element, fmt::format("<{}> has no {}", element.name(), attribute));
}

/// The first that is not blank, before or after any children.
std::string_view XmlFile::text_of(pugi::xml_node element) const {
  const Markup* markup = &markup_at(element.offset_debug());
  for (int depth = 0; markup != &markup_.back(); ++markup) {
    const std::string_view tag = markup->tag;
    if (tag[1] != '!' && tag[1] != '?' && !tag.ends_with("/>")) depth += tag[1] == '/' ? -1 : 1;
    if (depth == 0) break;
    if (const std::string_view text = trimmed(markup->text); depth == 1 && !text.empty())
      return text;
  }
  return markup->tag.substr(0, 0);
}

bool XmlFile::holds_numbers(pugi::xml_node element) {
  const std::string_view name = element.name();
  return (name == "DataArray" || name == "Array") && !attribute_is(element, "type", "string") &&
         !attribute_is(element, "type", "variant");
}

StoredBytes XmlFile::binary_data_of(pugi::xml_node element) const {
  if (!attribute_is(element, "format", "appended") && !element.attribute("offset")) {
    const std::string_view text = text_of(element);
    const std::uint64_t begin = text_.over(text).offset();
    return {begin, begin + text.size(), true};
  }
  if (!appended_) fail("{} is cut short or damaged: its appended data is missing", path());
  return {appended_->begin + require(element, "offset").count(), appended_->end, appended_->base64};
}

void XmlFile::fail_cut(const StoredValues& values) const {
  fail("{} is cut short or damaged: the array {} runs past the end of its data", path(),
       excerpt(values.info.name));
}

std::vector<std::uint64_t> XmlFile::read_header(const StoredValues& values,
                                                std::uint64_t words) const {
  if (words > values.bytes.size() / header_word_) fail_cut(values);
  std::vector<std::byte> bytes(words * header_word_);
  values.bytes.read(file_, 0, bytes);
  std::vector<std::uint64_t> header(words);
  for (std::size_t i = 0; i < words; ++i)
    header[i] = header_word_ == 4 ? load_value<std::uint32_t>(&bytes[4 * i], big_endian_)
                                  : load_value<std::uint64_t>(&bytes[8 * i], big_endian_);
  return header;
}

/// The header is the number of bytes, which this returns.
std::uint64_t XmlFile::locate_plain(StoredValues& values) const {
  std::uint64_t bytes = read_header(values, 1)[0];
  values.bytes = values.bytes.after(file_, header_word_);
  // Solvers' own writers may count the header in, or let the count wrap round; VTK minds neither.
  const std::uint64_t needed = values.decoded_bytes();
  if (needed > 0 && (bytes == needed + header_word_ || bytes == (needed & UINT32_MAX)))
    bytes = needed;
  if (bytes > values.bytes.size()) fail_cut(values);
  return bytes;
}

/// The header is the number of blocks, their size, that of the last if it is short, and the
/// compressed size of each. Returns the decoded size.
std::uint64_t XmlFile::locate_blocks(StoredValues& values) const {
  const std::uint64_t blocks = read_header(values, 1)[0];
  if (blocks == 0) return 0;
  if (blocks > values.bytes.size()) fail_cut(values);
  const std::vector<std::uint64_t> header = read_header(values, 3 + blocks);
  values.bytes = values.bytes.after(file_, header.size() * header_word_);
  values.compression = compression_;
  const std::uint64_t last = header[2] == 0 ? header[1] : header[2];
  values.block_bytes = blocks == 1 ? last : header[1];
  values.block_starts = {0};
  for (std::uint64_t block = 0; block < blocks; ++block) {
    const std::uint64_t stored = header[3 + block];
    const std::uint64_t decoded = block + 1 == blocks ? last : values.block_bytes;
    if (stored > values.bytes.size() - values.block_starts.back()) fail_cut(values);
    if (decoded > values.block_bytes ||
        static_cast<double>(decoded) >
            static_cast<double>(stored) * greatest_expansion(compression_))
      fail("{} is damaged: a block of the array {} cannot decode from {} bytes to {}", path(),
           excerpt(values.info.name), stored, decoded);
    values.block_starts.push_back(values.block_starts.back() + stored);
  }
  return (blocks - 1) * values.block_bytes + last;
}

StoredValues XmlFile::array(pugi::xml_node element, std::optional<std::uint64_t> tuples) const {
  const std::optional<ValueType> type = type_of(element);
  if (!type)
    fail_at(element,
            fmt::format("{} is not a VTK type", excerpt(element.attribute("type").value())));
  auto width = find(element, "NumberOfComponents");
  const int components = width ? read_components(*width) : 1;
  const std::uint64_t needed = tuples.value_or(0) * components;
  StoredValues values{{element.attribute("Name").value(), Association::point, components, *type},
                      needed};
  if (tuples == 0) return values;

  if (attribute_is(element, "format", "binary") || attribute_is(element, "format", "appended") ||
      (element.attribute("offset") && !attribute_is(element, "format", "ascii"))) {
    values.bytes = binary_data_of(element);
    values.big_endian = big_endian_;
    values.packed_bits = attribute_is(element, "type", "bit");
    const std::uint64_t bytes =
        compression_ == Compression::none ? locate_plain(values) : locate_blocks(values);
    if (!tuples) values.count = values.packed_bits ? 8 * bytes : bytes / size_of(*type);
    if (bytes != values.decoded_bytes())
      fail_at(element, fmt::format("the array {} holds {} bytes, but {} {} values need {}",
                                   excerpt(values.info.name), bytes, values.count, name_of(*type),
                                   values.decoded_bytes()));
    return values;
  }
  TextCursor numbers = text_.over(text_of(element));
  index_text(numbers, UINT64_MAX, values);
  if (tuples && values.count != needed)
    fail_at(element, fmt::format("the array {} holds {} values, but needs {}",
                                 excerpt(values.info.name), values.count, needed));
  return values;
}

}  // namespace weft
