#include "reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>

#include "core/buffer.h"
#include "describe.h"
#include "paint.h"

namespace weft::test {
namespace {

using Channels = std::array<double, 4>;

Channels load_channels(PixelFormat format, const std::byte* pixel) {
  Channels values{};
  const auto load = [&]<class Channel>(Channel value) {
    for (int c = 0; c < channel_count(format); ++c) {
      std::memcpy(&value, pixel + c * sizeof value, sizeof value);
      values[c] = value / full_scale(format);
    }
  };
  if (holds_floats(format))
    load(float{});
  else if (format == PixelFormat::rgba16)
    load(std::uint16_t{});
  else
    load(std::uint8_t{});
  return values;
}

void blend_behind(Channels& front, const Channels& back) {
  const double shows = 1 - front[3];
  for (int c = 0; c < 4; ++c) front[c] += shows * back[c];
}

/// The right answer for one pixel at a time.
class Reference {
 public:
  explicit Reference(const Shot& shot)
      : shot_(shot), layer_(shot.color_bytes()), bytes_(shot.color_bytes()) {}

  void work_out(int x, int y) {
    depth_ = 1;
    switch (shot_.merge) {
      case Operator::nearest: return nearest(x, y);
      case Operator::over: return over(x, y);
      case Operator::maximum: return maximum(x, y);
      case Operator::deep: return deep(x, y);
      case Operator::custom: return custom(x, y);
    }
  }

  [[nodiscard]] bool empty() const { return empty_; }

  [[nodiscard]] std::string color_fault(const std::byte* color) const {
    if (shot_.merge == Operator::nearest || shot_.merge == Operator::custom) {
      const auto [right, found] = std::mismatch(bytes_.begin(), bytes_.end(), color);
      if (right == bytes_.end()) return {};
      return text_of("byte ", found - color, " is ", int(*found), ", not ", int(*right));
    }
    const Channels found = load_channels(shot_.format, color);
    const double scale = full_scale(shot_.format);
    for (int c = 0; c < channel_count(shot_.format); ++c)
      if (found[c] != channels_[c] && !(std::abs(found[c] - channels_[c]) <= tolerance_))
        return text_of("channel ", c, " is ", found[c] * scale, ", not ", channels_[c] * scale,
                       " within ", tolerance_ * scale);
    return {};
  }

  [[nodiscard]] std::string depth_fault(float depth) const {
    if (std::bit_cast<std::uint32_t>(depth) == std::bit_cast<std::uint32_t>(depth_)) return {};
    return text_of("the depth is ", depth, ", not ", depth_);
  }

 private:
  /// Calls `visit` with each rank's depth, front to back, while its colour is in `layer_`.
  template <class Visit>
  void each_layer(int x, int y, const Visit& visit) {
    for (int i = 0; i < shot_.ranks(); ++i)
      visit(paint_pixel(shot_, shot_.order.empty() ? i : shot_.order[i], x, y, layer_.data()));
  }

  void nearest(int x, int y) {
    std::ranges::fill(bytes_, std::byte{0});
    each_layer(x, y, [&](float depth) {
      if (!(depth < depth_)) return;
      depth_ = depth;
      bytes_ = layer_;
    });
    empty_ = depth_ == 1;
  }

  void over(int x, int y) {
    channels_ = {};
    each_layer(x, y,
               [&](float) { blend_behind(channels_, load_channels(shot_.format, layer_.data())); });
    empty_ = channels_ == Channels{};
    allow(holds_floats(shot_.format) ? 1e-5 : shot_.ranks() / 65535.);
  }

  void maximum(int x, int y) {
    Channels lowest;
    lowest.fill(holds_floats(shot_.format) ? -HUGE_VAL : 0);
    channels_ = lowest;
    each_layer(x, y, [&](float) {
      const Channels layer = load_channels(shot_.format, layer_.data());
      for (int c = 0; c < channel_count(shot_.format); ++c)
        if (layer[c] > channels_[c]) channels_[c] = layer[c];
    });
    empty_ = channels_ == lowest;
  }

  void deep(int x, int y) {
    std::vector<OwnedFragment> ray = paint_ray(shot_, x, y);
    std::erase_if(ray, [](const Fragment& fragment) { return std::isnan(fragment.depth); });
    std::ranges::sort(ray, {}, [&](const OwnedFragment& f) {
      const auto place = std::ranges::find(shot_.order, f.rank) - shot_.order.begin();
      return std::tuple(f.depth, f.first, place, f.rank);
    });
    channels_ = {};
    for (const Fragment& fragment : ray)
      blend_behind(channels_, load_channels(PixelFormat::rgba16,
                                            reinterpret_cast<const std::byte*>(&fragment.color)));
    empty_ = ray.empty();
    allow(static_cast<double>(ray.size()) / 65535);
  }

  void custom(int x, int y) {
    std::ranges::fill(bytes_, custom_empty);
    each_layer(x, y, [&](float) {
      merge_custom(bytes_.data(), layer_.data(), bytes_.data(), bytes_.size());
    });
    empty_ = std::ranges::all_of(bytes_, [](std::byte one) { return one == custom_empty; });
  }

  void allow(double rounding) {
    tolerance_ = empty_ ? 0 : shot_.format == PixelFormat::rgba8 ? 1. / 255 : rounding;
  }

  const Shot& shot_;
  std::vector<std::byte> layer_;
  std::vector<std::byte> bytes_;  // the answer of the operators that copy bits
  Channels channels_{};           // that of the others
  double tolerance_ = 0;
  float depth_ = 1;
  bool empty_ = true;
};

/// One array of an image, readable on the host.
class Readable {
 public:
  Readable(const OutputImage& image, const void* data, std::ptrdiff_t row_stride, int pixel_size,
           Memory memory)
      : image_(image),
        data_(static_cast<const std::byte*>(data)),
        row_stride_(row_stride ? row_stride : image.area.width() * pixel_size),
        pixel_size_(pixel_size) {
    if (memory == Memory::host || !data) return;
    const std::ptrdiff_t last_row = row_stride_ * (image.area.height() - 1);
    const std::ptrdiff_t lowest = std::min<std::ptrdiff_t>(last_row, 0);
    copy_.resize(std::abs(last_row) + image.area.width() * pixel_size);
    memory::copy(true, copy_.data(), data_ + lowest, copy_.size());
    data_ = copy_.data() - lowest;
  }

  [[nodiscard]] const std::byte* at(int x, int y) const {
    const Rect& area = image_.area;
    return data_ + (image_.bottom_up ? area.bottom - 1 - y : y - area.top) * row_stride_ +
           (x - area.left) * pixel_size_;
  }

 private:
  const OutputImage& image_;
  const std::byte* data_;
  std::ptrdiff_t row_stride_;
  int pixel_size_;
  std::vector<std::byte> copy_;
};

}  // namespace

std::string first_wrong_pixel(const Shot& shot, const OutputImage& image, Memory memory,
                              const Rect& area, const Rect& drawn) {
  const Readable colors(image, image.color.data, image.color.row_stride, shot.color_bytes(),
                        memory);
  const Readable depths(image, image.depth.data, image.depth.row_stride, sizeof(float), memory);
  Reference right(shot);
  for (int y = area.top; y < area.bottom; ++y)
    for (int x = area.left; x < area.right; ++x) {
      right.work_out(x, y);
      std::string fault = right.color_fault(colors.at(x, y));
      if (fault.empty() && shot.keep_depth)
        fault = right.depth_fault(*reinterpret_cast<const float*>(depths.at(x, y)));
      if (!right.empty() && drawn.within({x, y, x + 1, y + 1}).empty())
        fault = text_of("it is drawn, but outside ", drawn);
      if (!fault.empty()) return text_of("pixel (", x, ", ", y, ") of ", image.area, ": ", fault);
    }
  return {};
}

}  // namespace weft::test
