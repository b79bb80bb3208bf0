#include "io/vtk/stored_values.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "core/error.h"
#include "io/mesh/arrays.h"
#include "io/volume/voxel_copy.h"

namespace weft {
namespace {

constexpr std::uint64_t values_a_text_block = 16 << 10;
constexpr std::uint64_t chunk_bytes = 256 << 10;

}  // namespace

void index_text(TextCursor& text, std::uint64_t most, StoredValues& values) {
  values.text = true;
  values.packed_bits = values.big_endian = false;
  values.block_bytes = values_a_text_block * size_of(values.info.type);
  values.block_starts = {text.offset()};
  for (values.count = 0; values.count < most && text.more();) {
    const char* start = text.rest().data();
    const std::uint64_t end = std::min(most, values.count + values_a_text_block);
    for (; values.count < end && text.more(); ++values.count) {
      // A keyword among the numbers is an error here, rather than a puzzle further on.
      if (text.rest().front() >= 'A')
        text.real();
      else
        text.word();
    }
    values.block_starts.push_back(text.offset());
    if (values.count > values_a_text_block) release_pages({start, text.rest().data()});
  }
}

void ValueCursor::read(std::uint64_t first, std::span<std::byte> out) {
  if (values_.packed_bits) {
    std::vector<std::byte> packed((first % 8 + out.size() + 7) / 8);
    read_decoded(first / 8, packed);
    for (std::size_t i = 0, bit = first % 8; i < out.size(); ++i, ++bit)
      out[i] = packed[bit / 8] >> (7 - bit % 8) & std::byte{1};
    return;
  }
  read_decoded(first * size_of(values_.info.type), out);
  if (values_.big_endian) swap_bytes(out, size_of(values_.info.type));
}

void ValueCursor::read_decoded(std::uint64_t position, std::span<std::byte> out) {
  if (values_.block_starts.empty()) return values_.bytes.read(file_, position, out);
  while (!out.empty()) {
    while (position < chunk_start_ || position >= chunk_start_ + chunk_.size())
      decode_chunk_towards(position);
    const std::size_t bytes = std::min(out.size(), chunk_start_ + chunk_.size() - position);
    std::memcpy(out.data(), &chunk_[position - chunk_start_], bytes);
    out = out.subspan(bytes);
    position += bytes;
  }
}

/// Some writers make the whole array one block, so blocks are streamed where the codec allows it.
void ValueCursor::decode_chunk_towards(std::uint64_t position) {
  const std::uint64_t block = position / values_.block_bytes;
  const std::uint64_t begin = block * values_.block_bytes;
  const std::uint64_t end = std::min(begin + values_.block_bytes, values_.decoded_bytes());
  const std::uint64_t next = chunk_start_ + chunk_.size();
  chunk_start_ = next > begin && next <= position ? next : begin;
  const bool whole = values_.text || values_.compression == Compression::lz4;
  chunk_.resize(whole ? end - begin : std::min(end - chunk_start_, chunk_bytes));
  if (values_.text) return parse_block(block);
  if (chunk_start_ == begin) {
    decompressor_->start_block();
    next_input_ = values_.block_starts[block];
    unused_input_ = {};
  }
  decompress_chunk(block, chunk_start_ + chunk_.size() == end);
}

void ValueCursor::parse_block(std::uint64_t block) {
  const std::uint64_t begin = values_.block_starts[block], end = values_.block_starts[block + 1];
  const std::string_view numbers = file_.map().substr(begin, end - begin);
  TextCursor text = TextCursor(file_).over(numbers);
  if (values_.unit_colors)
    for (std::byte& channel : chunk_) channel = std::byte{to_channel(text.real())};
  else
    text.values(values_.info.type, chunk_.size() / size_of(values_.info.type), chunk_.data());
  if (block > 0) release_pages(numbers);
}

void ValueCursor::decompress_chunk(std::uint64_t block, bool ends_block) {
  using State = Decompressor::State;
  // Room for a byte too many takes the decoder through the checksum, and shows up a long block.
  const std::size_t spare = ends_block ? 1 : 0;
  chunk_.resize(chunk_.size() + spare);
  std::span<std::byte> room = chunk_;
  State state = State::going;
  while (state == State::going && !room.empty()) {
    if (unused_input_.empty()) {
      const std::uint64_t left = values_.block_starts[block + 1] - next_input_;
      input_.resize(values_.compression == Compression::lz4 ? left : std::min(left, chunk_bytes));
      values_.bytes.read(file_, next_input_, input_);
      next_input_ += input_.size();
      unused_input_ = input_;
    }
    const std::size_t before = unused_input_.size() + room.size();
    state = decompressor_->step(unused_input_, room);
    if (unused_input_.size() + room.size() == before) break;
  }
  if (state != (ends_block ? State::finished : State::going) || room.size() != spare)
    fail("{} is damaged: block {} of the array {} does not decompress", file_.path(), block + 1,
         excerpt(values_.info.name));
  chunk_.resize(chunk_.size() - spare);
}

void read_in_tasks(InputFile& file, const StoredValues& values, std::int64_t tasks,
                   const Progress& progress,
                   const std::function<void(ValueCursor&, std::int64_t)>& work) {
  std::optional<ValueCursor> only;
  if (values.block_bytes > 2 * chunk_bytes) only.emplace(file, values);
  in_stages(tasks, progress, [&](std::int64_t first, std::int64_t last) {
    const auto run = [&](ValueCursor& cursor, std::int64_t begin, std::int64_t end) {
      for (std::int64_t task = begin; task < end; ++task) work(cursor, task);
    };
    if (only) return run(*only, first, last);
    parallel_for(last - first, 1, [&](std::int64_t begin, std::int64_t end) {
      ValueCursor cursor(file, values);
      run(cursor, first + begin, first + end);
    });
  });
}

void read_stretches(InputFile& file, const StoredValues& values,
                    const std::function<void(std::uint64_t, std::span<const std::byte>)>& use) {
  const std::uint64_t size = size_of(values.info.type), stretch = chunk_bytes / size;
  const auto tasks = static_cast<std::int64_t>((values.count + stretch - 1) / stretch);
  read_in_tasks(file, values, tasks, {}, [&](ValueCursor& cursor, std::int64_t task) {
    const std::uint64_t first = task * stretch;
    Buffer<std::byte> bytes(std::min(stretch, values.count - first) * size);
    cursor.read(first, bytes.span());
    use(first, bytes.span());
  });
}

}  // namespace weft
