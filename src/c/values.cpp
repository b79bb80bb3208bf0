#include "c/values.h"

#include <algorithm>
#include <cstddef>

#include "c/boundary.h"

namespace weft::c {
namespace {

// Arrays of these are passed on as they lie.
static_assert(sizeof(weft_fragment) == sizeof(Fragment) &&
              offsetof(weft_fragment, color) == offsetof(Fragment, color) &&
              offsetof(weft_fragment, first) == offsetof(Fragment, first));
static_assert(sizeof(weft_tile) == sizeof(Tile) &&
              offsetof(weft_tile, owner) == offsetof(Tile, owner));

template <class Twin, class T>
std::span<const Twin> span_of(const T* data, std::size_t count, const char* name) {
  if (count > 0) required(data, name);
  return {reinterpret_cast<const Twin*>(data), count};
}

/// Both languages list an enum's values in the same order.
template <auto last, int last_in_c>
auto enum_of(int value, const char* type) {
  static_assert(static_cast<int>(last) == last_in_c);
  if (value < 0 || value > last_in_c) fail_usage("{} is not a {}", value, type);
  return static_cast<decltype(last)>(value);
}

Choice choice_of(weft_choice choice) {
  return enum_of<Choice::off, WEFT_OFF>(choice, "weft_choice");
}

Rect rect_of(const weft_rect& rect) { return {rect.left, rect.top, rect.right, rect.bottom}; }

std::optional<Rect> rect_of(const weft_rect* rect) {
  return rect ? std::optional(rect_of(*rect)) : std::nullopt;
}

template <class Data>
PixelArray<const Data> array_of(const weft_input_array& array) {
  return {static_cast<const Data*>(array.data), array.row_stride, array.pixel_stride};
}

std::optional<OutputImage> output_of(const weft_output_image* image) {
  if (!image) return std::nullopt;
  return OutputImage{.color = {image->color.data, image->color.row_stride},
                     .depth = {static_cast<float*>(image->depth.data), image->depth.row_stride},
                     .area = rect_of(image->area),
                     .bottom_up = image->bottom_up};
}

weft_phase phase_of(const CompositeStatistics::Phase& phase) { return {phase.ms, phase.bytes}; }

}  // namespace

Memory memory_from_c(weft_memory memory) {
  return enum_of<Memory::gpu, WEFT_GPU>(memory, "weft_memory");
}

CompositorOptions from_c(const weft_options& options) {
  if (!options.schedule) fail_usage("schedule is NULL\n  Start from weft_default_options().");
  return {.schedule = options.schedule,
          .ranks_per_node = options.ranks_per_node,
          .shared_bytes = options.shared_bytes,
          .coding = choice_of(options.coding),
          .skip_unchanged = options.skip_unchanged,
          .interlace = options.interlace,
          .gpu_aware = choice_of(options.gpu_aware),
          .progress = enum_of<ProgressMode::thread, WEFT_PROGRESS_THREAD>(options.progress,
                                                                          "weft_progress_mode"),
          .frames_at_once = options.frames_at_once,
          .fragment_budget = options.fragment_budget,
          .time_limit = options.time_limit,
          .threads = options.threads};
}

PartialImage from_c(const weft_image& image) {
  return {.color = array_of<void>(image.color),
          .depth = array_of<float>(image.depth),
          .drawn = rect_of(image.drawn),
          .area = rect_of(image.area),
          .bottom_up = image.bottom_up,
          .memory = memory_from_c(image.memory)};
}

DeepImage from_c(const weft_deep_image& image) {
  return {.starts = span_of<std::uint32_t>(image.starts, image.start_count, "starts"),
          .fragments = span_of<Fragment>(image.fragments, image.fragment_count, "fragments"),
          .area = rect_of(image.area),
          .bottom_up = image.bottom_up,
          .memory = memory_from_c(image.memory)};
}

Frame from_c(const weft_frame& frame, int rank_count) {
  const weft_custom_operator& custom = frame.custom;
  return {
      .size = {frame.width, frame.height},
      .merge = enum_of<Operator::custom, WEFT_CUSTOM>(frame.merge, "weft_operator"),
      .format = enum_of<PixelFormat::float32, WEFT_FLOAT32>(frame.format, "weft_format"),
      .order = span_of<int>(frame.order, frame.order ? rank_count : 0, "order"),
      .custom = {span_of<std::byte>(static_cast<const char*>(custom.empty), custom.pixel_bytes,
                                    "custom.empty"),
                 custom.merge, custom.context},
      .keep_depth = frame.keep_depth,
      .destination = enum_of<Destination::tiles, WEFT_TILES>(frame.destination, "weft_destination"),
      .root = frame.root,
      .tiles = span_of<Tile>(frame.tiles, frame.tile_count, "tiles"),
      .into = output_of(frame.into)};
}

weft_rect to_c(const Rect& rect) { return {rect.left, rect.top, rect.right, rect.bottom}; }

weft_output_image to_c(const OutputImage& image) {
  return {.color = {image.color.data, image.color.row_stride},
          .depth = {image.depth.data, image.depth.row_stride},
          .area = to_c(image.area),
          .bottom_up = image.bottom_up};
}

weft_statistics to_c(const CompositeStatistics& statistics) {
  return {.bounds = phase_of(statistics.bounds),
          .agree = phase_of(statistics.agree),
          .pack = phase_of(statistics.pack),
          .code = phase_of(statistics.code),
          .read_back = phase_of(statistics.read_back),
          .exchange = phase_of(statistics.exchange),
          .blend = phase_of(statistics.blend),
          .gather = phase_of(statistics.gather),
          .total_ms = statistics.total_ms,
          .messages = statistics.messages,
          .received_bytes = statistics.received_bytes,
          .shared_bytes = statistics.shared_bytes,
          .saved_by_coding = statistics.saved_by_coding,
          .saved_by_skipping_unchanged = statistics.saved_by_skipping_unchanged,
          .passes = statistics.passes};
}

}  // namespace weft::c

weft_options weft_default_options() {
  const weft::CompositorOptions defaults;
  return {.schedule = weft_schedule_name(0),
          .ranks_per_node = defaults.ranks_per_node,
          .shared_bytes = defaults.shared_bytes,
          .coding = static_cast<weft_choice>(defaults.coding),
          .skip_unchanged = defaults.skip_unchanged,
          .interlace = defaults.interlace,
          .gpu_aware = static_cast<weft_choice>(defaults.gpu_aware),
          .progress = static_cast<weft_progress_mode>(defaults.progress),
          .frames_at_once = defaults.frames_at_once,
          .fragment_budget = defaults.fragment_budget,
          .time_limit = defaults.time_limit,
          .threads = defaults.threads};
}

const char* weft_schedule_name(std::size_t index) {
  static const std::vector<std::string> names = weft::compositor_names();
  return index < names.size() ? names[index].c_str() : nullptr;
}

weft_status weft_project_box(const double box[6], const double clip_from_world[16], int width,
                             int height, weft_rect* covered, weft_error* error) {
  using namespace weft::c;
  return guarded(error, [&] {
    std::array<double, 6> limits{};
    std::array<double, 16> matrix{};
    std::copy_n(&required(box, "box"), limits.size(), limits.begin());
    std::copy_n(&required(clip_from_world, "clip_from_world"), matrix.size(), matrix.begin());
    required(covered, "covered") = to_c(weft::project_box(limits, matrix, {width, height}));
  });
}
