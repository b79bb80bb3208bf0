#include "io/foam/document.h"

#include <bit>

#include "core/error.h"
#include "io/foam/dictionary.h"
#include "io/volume/header_text.h"

namespace weft::foam {
namespace {

constexpr std::string_view collated_type = "decomposedBlockData";

/// Such as "LSB;label=32;scalar=64".
void apply_architecture(const Token& arch, Format& format) {
  for (const std::string_view part : words_of(arch.text, "; ")) {
    if (part == "LSB" || part == "MSB")
      format.swapped = (part == "LSB") != (std::endian::native == std::endian::little);
    const bool label = part.starts_with("label=");
    if (!label && !part.starts_with("scalar=")) continue;
    const int bytes = part.ends_with("=32") ? 4 : part.ends_with("=64") ? 8 : 0;
    if (bytes == 0 && format.binary)
      arch.place.fail(fmt::format("{} is not a width that weft reads", excerpt(part)));
    (label ? format.label_bytes : format.scalar_bytes) = bytes;
  }
}

bool has_header(Scanner in) { return in.peek() == 'F' && in.word() == "FoamFile"; }

/// Passes the header at the start of the body. What it does not say stays as it was.
Entry read_header(Document& document) {
  Scanner& in = document.body;
  if (!has_header(in)) {
    if (in.peek() == '\0') in.fail("expected the header, but found zeros, as after a crash");
    if (std::string_view("FoamFile").starts_with(in.rest()) || in.rest() == "/")
      in.at(in.offset() + in.rest().size()).fail_expecting("the header");
    throw NoHeader(in.file().place_of(in.offset()) + ": expected the header, FoamFile { ... }");
  }
  in.word();
  Entry header = read_braced(in);
  if (header.find("class")) document.type = header.text_of("class");
  document.note = header.text_of("note");
  if (header.find("format")) in.format.binary = header.text_of("format") == "binary";
  if (const Entry* arch = header.find("arch"); arch && !arch->tokens.empty())
    apply_architecture(arch->tokens[0], in.format);
  return header;
}

}  // namespace

/// A header, then `size (bytes)` for each subdomain. The blocks' own header is in the file's, or at
/// the start of the first block or of each.
struct Documents::Collated {
  Document common;  ///< Its body is at the next block.
  std::vector<Scanner> blocks;

  Document block(std::size_t index, Extent extent) {
    // A subdomain without particles may leave its block of a cloud's file empty.
    while (blocks.size() <= index || common.type.empty()) find_next(extent);
    Document document = common;
    document.body = blocks[index];
    document.body.format = common.body.format;
    document.is_blank = document.body.rest().empty();
    if (has_header(document.body)) read_header(document);
    return document;
  }

  void find_next(Extent extent) {
    Scanner in = common.body;
    const std::uint64_t size = in.count();
    const bool bracketed = size > 0 || in.peek() == '(';
    if (bracketed) in.expect('(');
    const bool head_only = extent == Extent::header;
    const Scanner block = in.take(head_only ? std::min(size, in.rest().size()) : size);
    if (bracketed && !(head_only && in.rest().empty())) in.expect(')');
    if (size > 0 && (common.type.empty() || (blocks.empty() && has_header(block)))) {
      Document first{.body = block};
      read_header(first);
      common.type = first.type;
      in.format = first.body.format;
    }
    blocks.push_back(block);
    common.body = in;
    if (blocks.size() % 64 == 0) in.file().release();
  }
};

Document Documents::open(const Location& location, Extent extent) {
  if (location.block > 0) extent = Extent::whole;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& collated : recent_)
      if (collated->common.body.file().path() == location.path)
        return collated->block(location.block, Extent::whole);
  }
  Document document{.body = Scanner(std::make_shared<const File>(location.path, extent))};
  const Entry header = read_header(document);
  if (document.type != collated_type) return document;

  document.type = header.text_of("data.class");
  if (header.find("data.format"))
    document.body.format.binary = header.text_of("data.format") == "binary";
  const auto collated = std::make_shared<Collated>(Collated{document});
  document = collated->block(location.block, extent);
  if (extent == Extent::whole) {
    constexpr std::size_t remembered = 16;
    const std::lock_guard lock(mutex_);
    recent_.push_front(collated);
    if (recent_.size() > remembered) recent_.pop_back();
  }
  return document;
}

void Documents::forget() {
  const std::lock_guard lock(mutex_);
  recent_.clear();
}

}  // namespace weft::foam
