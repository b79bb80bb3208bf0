#include "io/foam/list.h"

#include <optional>

#include "core/error.h"
#include "core/parallel.h"
#include "io/mesh/text_cursor.h"

namespace weft::foam {
namespace {

/// Fits a core's cache beside what it decodes to.
constexpr std::uint64_t chunk_bytes = 128 << 10;

/// Digits, signs, points and letters all come after blanks and brackets in ASCII.
bool in_number(char c) { return static_cast<signed char>(c) > ')'; }

/// What a stretch of a text list holds, found without parsing.
struct Tally {
  std::uint64_t numbers = 0;  ///< That end here.
  std::uint64_t closers = 0;
  bool has_slash = false;
};

/// Also looks at the byte before `text`.
Tally tally(std::string_view text) {
  Tally sum;
  const auto add = [&](const char* at, std::size_t size) {
    std::uint8_t numbers = 0, closers = 0, slashes = 0;
    for (std::size_t i = 0; i < size; ++i) {
      numbers += in_number(*(at + i - 1)) & !in_number(at[i]);
      closers += at[i] == ')';
      slashes += at[i] == '/';
    }
    sum = {sum.numbers + numbers, sum.closers + closers, sum.has_slash || slashes > 0};
  };
  constexpr std::size_t stride = 240;  // counts in bytes, which the compiler vectorises
  for (; text.size() >= stride; text.remove_prefix(stride)) add(text.data(), stride);
  add(text.data(), text.size());
  return sum;
}

/// A block of `chunk_bytes`, and the last place in it that lies between items.
struct Survey {
  Tally all;
  std::optional<std::uint64_t> cut;
  std::uint64_t numbers_after_cut = 0;
};

Survey survey(const File& file, std::uint64_t offset, bool tuples, Buffer<char>& scratch) {
  file.copy(offset - 1, chunk_bytes + 1, scratch.data());
  const std::string_view text(scratch.data() + 1, chunk_bytes);
  const std::size_t last = tuples ? text.rfind(')') : text.find_last_of(" \t\r\n");
  if (last == text.npos) return {tally(text)};
  return {tally(text), offset + last + 1, tally(text.substr(last + 1)).numbers};
}

/// Adds chunks for the blocks that lie wholly inside the list, up to the first comment.
void survey_blocks(List& list, std::uint64_t file_end, bool tuples) {
  const std::uint64_t start = list.chunks[0].offset;
  std::uint64_t offset = start, items = 0, numbers = 0;
  while (items < list.size) {
    // The list's length in bytes is unknown, so each wave is a guess from the items so far.
    const double item_bytes = items ? static_cast<double>(offset - start) / items : 16;
    const double guess = std::min(item_bytes * (list.size - items), 1.0 * (file_end - offset));
    const auto count = static_cast<std::size_t>(guess / chunk_bytes);
    if (count == 0) return;
    std::vector<Survey> wave(items ? count : 1);
    parallel_for(wave.size(), 4, [&](std::int64_t begin, std::int64_t end) {
      Buffer<char> scratch(chunk_bytes + 1);
      for (std::int64_t i = begin; i < end; ++i)
        wave[i] = survey(list.place.file(), offset + i * chunk_bytes, tuples, scratch);
    });
    for (const auto& [all, cut, numbers_after_cut] : wave) {
      items += tuples ? all.closers : all.numbers;
      numbers += all.numbers;
      offset += chunk_bytes;
      if (all.has_slash || !cut || items > list.size || (!tuples && all.closers > 0)) return;
      list.chunks.push_back({*cut, items - (tuples ? 0 : numbers_after_cut),  //
                             numbers - numbers_after_cut});
    }
  }
}

/// Walks from the start of the last chunk to the bracket that ends the list.
void pass_last_chunk(List& list, Scanner& in, bool tuples) {
  List::Chunk end = list.chunks.back();
  in = in.at(end.offset);
  for (int depth = 0;;) {
    const int next = in.peek();
    if (next == Scanner::end_of_text || next == ';' || next == '}') in.fail_expecting("')'");
    if (next == ')' && depth == 0) break;
    const std::string_view text = in.rest();
    std::size_t size = 1;
    if (in_number(text[0])) {
      while (size < text.size() && in_number(text[size]) && text[size] != '/') ++size;
      ++end.numbers_before;
      end.items_before += !tuples;
    }
    depth += (next == '(') - (next == ')');
    end.items_before += next == ')';
    in.skip(size);
  }
  end.offset = in.offset();
  list.chunks.push_back(end);
}

void pass_text(List& list, Scanner& in) {
  const bool tuples = in.peek() == '(' || list.type.kind == ItemType::face;
  list.chunks.push_back({in.offset()});
  survey_blocks(list, in.offset() + in.rest().size(), tuples);
  pass_last_chunk(list, in, tuples);
}

/// Without an `arch` header, the width is the usual one unless only the other ends at a bracket.
int number_bytes(const Scanner& in, ItemType::Kind kind, std::uint64_t numbers) {
  if (kind == ItemType::byte) return 1;
  const bool scalar = kind == ItemType::scalar;
  if (const int stated = scalar ? in.format.scalar_bytes : in.format.label_bytes) return stated;
  const auto ends_list = [&, text = in.rest()](int bytes) {
    const std::string_view after = text.substr(std::min(numbers * bytes, text.size()));
    return after == ")" || after.starts_with(");") ||
           (after.starts_with(')') && is_blank(after[1]));
  };
  const int usual = scalar ? 8 : 4, other = scalar ? 4 : 8;
  return !ends_list(usual) && ends_list(other) ? other : usual;
}

void end_binary(Scanner& in) {
  if (!in.rest().starts_with(')'))
    in.fail(in.rest().empty() ? "the file is cut short where ')' should follow"
                              : "expected ')' after as much binary data as the list's size says");
}

void pass_binary(List& list, Scanner& in) {
  list.form = List::Form::binary;
  list.number_bytes = number_bytes(in, list.type.kind, list.size * list.type.width);
  const std::uint64_t item_bytes = list.number_bytes * list.type.width;
  const std::uint64_t start = in.take(list.size * item_bytes).offset();
  for (std::uint64_t item = 0; item < list.size; item += chunk_bytes / item_bytes)
    list.chunks.push_back({start + item * item_bytes, item});
  list.chunks.push_back({in.offset(), list.size});
  end_binary(in);
}

/// As foam-extend and early versions write them: a binary list for each face.
void pass_binary_faces(List& list, Scanner& in) {
  list.form = List::Form::binary;
  List::Chunk next{in.offset()};
  for (; next.items_before < list.size; ++next.items_before) {
    if (list.chunks.empty() || next.offset - list.chunks.back().offset >= chunk_bytes)
      list.chunks.push_back(next);
    const std::uint64_t corners = in.count();
    in.expect('(');
    if (list.number_bytes == 0) list.number_bytes = number_bytes(in, ItemType::label, corners);
    in.take(corners * list.number_bytes);
    end_binary(in);
    in.skip(1);
    next.offset = in.offset();
    next.numbers_before += 1 + corners;
  }
  list.chunks.push_back(next);
  in.file().release();
}

void pass_repeated(List& list, Scanner& in) {
  list.form = List::Form::repeated;
  list.chunks.push_back({in.offset()});
  const bool tuple = in.accept('(');
  do in.real();
  while (tuple && !in.accept(')'));
  in.expect('}');
}

}  // namespace

void List::expect_size(std::uint64_t count, std::string_view things) const {
  if (size != count)
    place.fail(fmt::format("this list has {} items, but there are {} {}", size, count, things));
}

void drop_tail(List& labels, std::uint64_t size) {
  labels.size = size;
  if (labels.form == List::Form::repeated) return;
  while (labels.chunks.back().items_before > size) labels.chunks.pop_back();
  List::Chunk end = labels.chunks.back();
  Scanner in = labels.place.at(end.offset);
  for (; end.items_before < size; ++end.items_before)
    labels.form == List::Form::text ? void(in.word()) : in.skip(labels.number_bytes);
  end.offset = in.offset();
  labels.chunks.push_back(end);
}

List pass_list(Scanner& in, ItemType type) {
  const bool counted = in.peek() != '(';
  List list{.place = in, .type = type};
  if (counted) list.size = in.count();
  if (counted && type.kind != ItemType::face && in.accept('{')) {
    pass_repeated(list, in);
  } else if (counted && list.size == 0 && in.peek() != '(') {
    list.chunks.emplace_back();  // an empty binary list has no brackets
  } else {
    in.expect('(');
    if (!in.format.binary || !counted || list.size == 0)
      pass_text(list, in);
    else if (type.kind == ItemType::face)
      pass_binary_faces(list, in);
    else
      pass_binary(list, in);
    const std::uint64_t found = list.chunks.back().items_before;
    if (counted && found != list.size)
      list.place.fail(fmt::format("this list should have {} items, but has {}", list.size, found));
    list.size = found;
    in.expect(')');
  }
  return list;
}

}  // namespace weft::foam
