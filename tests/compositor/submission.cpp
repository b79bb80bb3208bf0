#include "submission.h"

#include <cstring>

#include "describe.h"
#include "paint.h"
#include "reference.h"

namespace weft::test {
namespace {

LaidArray lay_depths(const Rect& area, bool bottom_up, const Spacing& spacing) {
  return {area, bottom_up, sizeof(float), sizeof(float), spacing};
}

void merge_custom_pixels(void* empty_pixel, const void* front, const void* back, void* result,
                         std::size_t count) {
  merge_custom(static_cast<const std::byte*>(front), static_cast<const std::byte*>(back),
               static_cast<std::byte*>(result),
               count * static_cast<std::vector<std::byte>*>(empty_pixel)->size());
}

OrderRule rule_for(const std::vector<int>& order) {
  using List = const std::vector<int>;
  return {[](const void* list, int place) { return static_cast<List*>(list)->at(place); },
          [](const void* list, int rank) {
            List& ranks = *static_cast<List*>(list);
            return static_cast<int>(std::ranges::find(ranks, rank) - ranks.begin());
          },
          &order};
}

}  // namespace

Submission::Submission(const Shot& shot, int rank, Compositor& compositor)
    : frame{.size = shot.size,
            .merge = shot.merge,
            .format = shot.format,
            .order = shot.order,
            .keep_depth = shot.keep_depth,
            .destination = shot.destination,
            .root = shot.root,
            .tiles = shot.tiles},
      shot_(shot),
      part_(shot.parts[rank]),
      rank_(rank),
      empty_pixel_(shot.custom_bytes, custom_empty) {
  if (shot.merge == Operator::custom)
    frame.custom = {empty_pixel_, merge_custom_pixels, &empty_pixel_};
  if (!shot.order.empty() && shot.paint % 2 == 1) {
    frame.order = {};
    frame.order_rule = rule_for(shot.order);
  }
  image.area = deep.area = part_.area;
  image.bottom_up = deep.bottom_up = part_.bottom_up;
  image.memory = deep.memory = part_.memory;
  if (part_.has_arrays) shot.merge == Operator::deep ? draw_fragments() : draw_pixels(compositor);
  if (part_.into != Into::compositor) prepare_output();
}

PendingComposite Submission::start(Compositor& compositor) const {
  return shot_.merge == Operator::deep ? compositor.start(frame, deep)
                                       : compositor.start(frame, image);
}

Composite Submission::composite(Compositor& compositor) const {
  return shot_.merge == Operator::deep ? compositor.composite(frame, deep)
                                       : compositor.composite(frame, image);
}

LaidArray Submission::lay_colors(const Rect& area, bool bottom_up, const Spacing& spacing) const {
  const int bytes = shot_.color_bytes();
  const int channel = shot_.merge == Operator::custom ? 1 : bytes / channel_count(shot_.format);
  return {area, bottom_up, bytes, part_.memory == Memory::gpu ? bytes : channel, spacing};
}

void Submission::draw_pixels(Compositor& compositor) {
  const bool with_depth = shot_.merge == Operator::nearest;
  const Rect area = part_.area.value_or(Rect::of(shot_.size));
  colors_ = lay_colors(area, part_.bottom_up, part_.color);
  if (with_depth) depths_ = lay_depths(area, part_.bottom_up, part_.depth);
  if (part_.tells_bounds) image.drawn = part_.bounds;

  const Rect painted = image.drawn.value_or(area);
  for (int y = painted.top; y < painted.bottom; ++y)
    for (int x = painted.left; x < painted.right; ++x) {
      const float depth = paint_pixel(shot_, rank_, x, y, colors_.at(x, y));
      if (with_depth) std::memcpy(depths_.at(x, y), &depth, sizeof depth);
    }

  if (part_.shared_image)
    shared_ = compositor.allocate(shot_.size, shot_.color_bytes(), with_depth, part_.memory);
  colors_.place(part_.memory, shared_.color);
  if (with_depth) depths_.place(part_.memory, shared_.depth);
  image.color = colors_.view<const void>();
  image.depth = depths_.view<const float>();
}

void Submission::draw_fragments() {
  const Rect area = part_.area.value_or(Rect::of(shot_.size));
  std::vector<std::uint32_t> starts{0};
  std::vector<Fragment> fragments;
  for (int row = 0; row < area.height(); ++row)
    for (int x = area.left; x < area.right; ++x) {
      const int y = part_.bottom_up ? area.bottom - 1 - row : area.top + row;
      for (const OwnedFragment& fragment : paint_ray(shot_, x, y))
        if (fragment.rank == rank_) fragments.push_back(fragment);
      starts.push_back(fragments.size());
    }
  const Device device = part_.memory == Memory::gpu ? Device::cuda : Device::scalar;
  starts_ = to_buffer(starts, device);
  fragments_ = to_buffer(fragments, device);
  deep.starts = {starts_.data(), starts_.size()};
  deep.fragments = {fragments_.data(), fragments_.size()};
}

void Submission::prepare_output() {
  if (part_.into == Into::own_image) {
    frame.into = {colors_.view<void>(), depths_.view<float>(), Rect::of(shot_.size),
                  part_.bottom_up};
    return;
  }
  Rect area;
  for (const Rect& owned : owned_areas()) area = area.joined(owned);
  if (area.empty()) area = Rect::of(shot_.size);
  output_colors_ = lay_colors(area, part_.into_bottom_up, part_.into_spacing);
  output_colors_.place(part_.memory);
  if (shot_.keep_depth) {
    output_depths_ = lay_depths(area, part_.into_bottom_up, part_.into_spacing);
    output_depths_.place(part_.memory);
  }
  frame.into = {output_colors_.view<void>(), output_depths_.view<float>(), area,
                part_.into_bottom_up};
}

/// None for a distributed frame, whose bands the compositor chooses.
std::vector<Rect> Submission::owned_areas() const {
  if (shot_.destination == Destination::root && shot_.root == rank_) return {Rect::of(shot_.size)};
  std::vector<Rect> areas;
  for (const Tile& tile : shot_.tiles)
    if (tile.owner == rank_) areas.push_back(tile.area);
  return areas;
}

std::string Submission::fault_in(const OutputImage& piece, const Rect& drawn) const {
  if (piece.area.empty() || piece.area.within(Rect::of(shot_.size)) != piece.area)
    return text_of("a piece covers ", piece.area);
  if (!piece.color.data || !piece.color.row_stride) return "a piece lacks colours or their stride";
  if (shot_.keep_depth && (!piece.depth.data || !piece.depth.row_stride))
    return "a piece lacks depths or their stride";
  std::string fault = first_wrong_pixel(shot_, piece, part_.memory, piece.area, drawn);
  if (!fault.empty() || !frame.into) return fault;
  fault = first_wrong_pixel(shot_, *frame.into, part_.memory, piece.area, drawn);
  return fault.empty() ? fault : "in Frame::into, " + fault;
}

std::string Submission::fault_in(const Composite& result) const {
  std::vector<Rect> areas;
  for (const OutputImage& piece : result.pieces()) {
    if (std::string fault = fault_in(piece, result.drawn()); !fault.empty()) return fault;
    areas.push_back(piece.area);
  }
  if (shot_.destination != Destination::distributed && areas != owned_areas())
    return text_of("its ", areas.size(), " pieces are not those that it owns");
  if (part_.into != Into::own_image && !(colors_.unchanged() && depths_.unchanged()))
    return "its image was written to";
  for (const LaidArray* array : {&colors_, &depths_, &output_colors_, &output_depths_})
    if (!array->padding_unchanged()) return "the padding between rows was written to";
  return {};
}

}  // namespace weft::test
