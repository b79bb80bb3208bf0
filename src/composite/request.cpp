#include "composite/request.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/error.h"
#include "weft/compositor.h"

namespace weft::composite {
namespace {

constexpr int largest_pixel = 1024;

template <class Enum>
void check_range(const char* name, Enum value, Enum last) {
  if (static_cast<unsigned>(value) > static_cast<unsigned>(last))
    fail_usage("there is no {} number {}", name, static_cast<int>(value));
}

void check_inside(const char* name, const Rect& rect, Extent size) {
  if (!rect.empty() && rect.within(Rect::of(size)) != rect)
    fail_usage("{}, from ({}, {}) to ({}, {}), reaches outside the frame of {}x{}", name, rect.left,
               rect.top, rect.right, rect.bottom, size.width, size.height);
}

int channel_bytes(PixelFormat format) {
  return format == PixelFormat::float32 ? 4 : pixel_bytes(format) / 4;
}

}  // namespace

void check_size(Extent size) {
  const auto [width, height] = size;
  if (std::min(width, height) < 1 || std::max(width, height) > Compositor::largest_side)
    fail_usage("the image size must be from 1 to {} pixels a side, not {}x{}",
               Compositor::largest_side, width, height);
}

void check_pixel_bytes(std::int64_t bytes) {
  if (bytes < 1 || bytes > largest_pixel)
    fail_usage("a pixel must have from 1 to {} bytes, not {}", largest_pixel, bytes);
}

void Request::clear() {
  image = {};
  refusal.reset();
  frame = {};
  order.set(frame, 0, 1);
  tiles.clear();
  blank_block.clear();
  area = {};
  gpu = no_gpu;
}

void Request::set(const Frame& given, const PartialImage& mine, int rank, int ranks) {
  if (given.merge == Operator::deep) fail_usage("the deep operator needs a deep image");
  set_frame(given, mine.memory, rank, ranks);
  image = mine;
  if (!mine.color.data) return;
  set_area(mine.area);
  if (mine.drawn) check_inside("the drawn rectangle", *mine.drawn, frame.size);
  check_array("colours", mine.color, area, form(Holding::image).pixel.color_bytes);
  if (const auto& into = frame.into;
      into && into->color.data == mine.color.data && into->bottom_up != mine.bottom_up)
    fail_usage("an image cannot be its own output the other way up");
  if (frame.merge != Operator::nearest) return;
  if (!mine.depth.data) fail_usage("an image needs depths for the nearest to be kept");
  check_array("depths", mine.depth, area, sizeof(float));
}

void Request::set(const Frame& given, const DeepImage& mine, int rank, int ranks) {
  if (given.merge != Operator::deep) fail_usage("a deep image needs the deep operator");
  set_frame(given, mine.memory, rank, ranks);
  image = mine;
  if (mine.starts.empty()) return;
  set_area(mine.area);
  const std::int64_t pixels = Extent{area.width(), area.height()}.pixels();
  if (std::ssize(mine.starts) != pixels + 1)
    fail_usage("a deep image of {}x{} needs {} starts, not {}", area.width(), area.height(),
               pixels + 1, mine.starts.size());
}

void Request::set_frame(const Frame& given, Memory memory, int rank, int ranks) {
  check_size(given.size);
  check_range("operator", given.merge, Operator::custom);
  check_range("pixel format", given.format, PixelFormat::float32);
  check_range("destination", given.destination, Destination::tiles);
  check_range("kind of memory", memory, Memory::gpu);
  const bool blends = given.merge == Operator::over || given.merge == Operator::deep;
  if (blends && given.format == PixelFormat::float32)
    fail_usage("pixels of one float have no alpha to blend by");
  if (given.keep_depth && given.merge != Operator::nearest)
    fail_usage("only the nearest operator gives depths");

  frame = given;
  frame.order = {};
  frame.tiles = {};
  frame.custom.empty = {};
  if (frame.merge == Operator::custom) {
    if (memory == Memory::gpu) fail_usage("a custom operator needs images on the host");
    set_custom(given.custom);
  }
  if (memory == Memory::gpu) gpu = gpu::current();
  order.set(given, rank, ranks);
  set_tiles(given, ranks);
  if (frame.into) check_output(*frame.into, rank);
}

void Request::set_custom(const CustomOperator& custom) {
  if (!custom.merge) fail_usage("the custom operator has no function");
  check_pixel_bytes(std::ssize(custom.empty));
  frame.format = {};
  for (int i = 0; i < block_pixels; ++i)
    blank_block.insert(blank_block.end(), custom.empty.begin(), custom.empty.end());
}

void Request::set_tiles(const Frame& given, int ranks) {
  if (given.destination == Destination::root) tiles.push_back({Rect::of(frame.size), given.root});
  if (given.destination == Destination::tiles) {
    if (given.tiles.empty()) fail_usage("the frame is to go to tiles, but there are none");
    tiles.assign(given.tiles.begin(), given.tiles.end());
  }
  for (const Tile& tile : tiles) {
    if (tile.owner < 0 || tile.owner >= ranks)
      fail_usage("the result is to go to rank {}, but the last rank is {}", tile.owner, ranks - 1);
    if (tile.area.empty()) fail_usage("a tile of rank {} has no pixels", tile.owner);
    check_inside("a tile", tile.area, frame.size);
  }
}

void Request::set_area(const std::optional<Rect>& given) {
  if (given) check_inside("the image's area", *given, frame.size);
  area = Rect::of(frame.size).within(given.value_or(Rect::of(frame.size)));
}

void Request::check_output(const OutputImage& into, int rank) const {
  const Rect mine = wanted(rank);
  if (mine.empty()) return;
  if (!into.color.data || (frame.keep_depth && !into.depth.data))
    fail_usage("the output image lacks its {}", into.color.data ? "depths" : "colours");
  check_inside("the output image", into.area, frame.size);
  if (mine.within(into.area) != mine)
    fail_usage("the output image must cover the pixels from ({}, {}) to ({}, {})", mine.left,
               mine.top, mine.right, mine.bottom);
  const auto check = [&](const char* name, const auto& array, int bytes) {
    if (array.pixel_stride != 0 && array.pixel_stride != bytes)
      fail_usage("there must be no gaps between the pixels of the {}", name);
    check_array(name, array, into.area, bytes);
  };
  check("output colours", into.color, form(Holding::result).pixel.color_bytes);
  if (frame.keep_depth) check("output depths", into.depth, sizeof(float));
}

template <class Data>
void Request::check_array(const char* name, const PixelArray<Data>& array, Rect covered,
                          int bytes) const {
  const auto [data, row, pixel] = from_top(array, covered, bytes, false);
  if (pixel == bytes && covered.height() > 1 && std::abs(row) < pixel * covered.width())
    fail_usage("the rows of the {} are {} bytes long, but {} apart\n  Strides are in bytes.", name,
               pixel * covered.width(), row);
  if (gpu != no_gpu && (reinterpret_cast<std::intptr_t>(data) | row | pixel) % 4 != 0)
    fail_usage("on a GPU, the {} and their strides must be aligned to 4 bytes", name);
}

Form Request::form(Holding holding) const {
  const bool merged = holding >= Holding::finished;
  if (frame.merge == Operator::custom)
    return {{static_cast<int>(blank_block.size() / block_pixels), 4, false},
            frame.merge,
            {0, blank_block.data()}};
  if (frame.merge == Operator::deep && !merged) return {record_shape, frame.merge};

  const bool widened = holding == Holding::partial && frame.merge == Operator::over &&
                       frame.format == PixelFormat::rgba8;
  const PixelFormat format = widened ? PixelFormat::rgba16 : frame.format;
  const bool has_depth = frame.merge == Operator::nearest && (!merged || frame.keep_depth);
  const bool least_is_infinite = frame.merge == Operator::maximum && channel_bytes(format) == 4;
  return {{pixel_bytes(format), channel_bytes(format), has_depth},
          // Finished colours are only ever copied, which is what blending does with one source.
          merged && !has_depth ? Operator::over : frame.merge,
          {least_is_infinite ? std::bit_cast<std::uint32_t>(-std::numeric_limits<float>::infinity())
                             : 0}};
}

FragmentLists Request::fragment_lists() const {
  const auto& deep = std::get<DeepImage>(image);
  return {deep.starts.data(), deep.fragments.data(), deep.fragments.size(), area, deep.bottom_up};
}

Rect Request::wanted(std::optional<int> rank) const {
  if (tiles.empty()) return Rect::of(frame.size);
  Rect around;
  for (const Tile& tile : tiles)
    if (tile.owner == rank.value_or(tile.owner)) around = around.joined(tile.area);
  return around;
}

}  // namespace weft::composite
