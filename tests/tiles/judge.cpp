#include "judge.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <memory>
#include <numbers>

#include "core/error.h"

namespace weft::test {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

template <class Values>
void read_into(Values& values, std::FILE* file) {
  if (!values.empty() &&
      std::fread(values.data(), sizeof values[0], values.size(), file) != values.size())
    fail("the decoder in Node.js ended early");
}

/// To the right of the middle of the picture, and above it.
struct Spot {
  double x, y;
};

/// For a turn about the vertical axis.
Spot turned(const Projection& p, double pivot, Spot spot, double nearness, double sin, double cos) {
  const double z = p.orthographic ? p.far_z - nearness * (p.far_z - p.near_z) : p.near_z / nearness;
  const double scale = p.orthographic ? p.focal : p.focal / z;
  const double x = spot.x / scale, y = spot.y / scale;
  const double new_z = pivot + (z - pivot) * cos - x * sin;
  const double new_scale = p.orthographic ? p.focal : p.focal / new_z;
  return {new_scale * (x * cos + (z - pivot) * sin), new_scale * y};
}

}  // namespace

bool has_node() { return std::system("command -v node >/dev/null") == 0; }

void decode_in_node(std::span<const CodedFrame> frames,
                    const std::function<void(std::size_t, const DecodedFrame&)>& take) {
  const File input(std::tmpfile(), std::fclose);
  if (!input) fail("cannot make a temporary file");
  for (const auto& [size, eye, bytes] : frames) {
    const int head[] = {size.width, size.height, eye, static_cast<int>(bytes.size())};
    std::fwrite(head, sizeof head, 1, input.get());
    if (!bytes.empty()) std::fwrite(bytes.data(), bytes.size(), 1, input.get());
  }
  std::fflush(input.get());

  const auto command =
      fmt::format("node '{}' </dev/fd/{}", WEFT_DECODE_SCRIPT, fileno(input.get()));
  const File output(popen(command.c_str(), "r"), pclose);
  if (!output) fail("cannot start Node.js");
  DecodedFrame frame;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    std::array<double, 4> head{};
    read_into(head, output.get());
    frame.ms = head[0];
    frame.color.resize(static_cast<std::size_t>(head[1]) / sizeof(Rgba8));
    frame.nearness.resize(static_cast<std::size_t>(head[2]));
    frame.error.resize(static_cast<std::size_t>(head[3]));
    read_into(frame.color, output.get());
    read_into(frame.nearness, output.get());
    read_into(frame.error, output.get());
    take(index, frame);
  }
}

std::vector<float> errors_of_a_turn(const stream::FrameView& frame, double pivot,
                                    std::span<const float> decoded) {
  const double angle = 5 * std::numbers::pi / 180, sin = std::sin(angle), cos = std::cos(angle);
  const Spot corner{frame.size.width / 2., frame.size.height / 2.};
  std::vector<float> errors;
  for (std::int64_t i = 0; i < frame.size.pixels(); ++i) {
    if (frame.nearness[i] == 0 || decoded[i] == 0) {
      if (frame.nearness[i] != decoded[i]) errors.push_back(std::numeric_limits<float>::infinity());
      continue;
    }
    const auto [row, column] = std::div(i, std::int64_t{frame.size.width});
    const Spot spot{column + 0.5 - corner.x, corner.y - row - 0.5};
    double worst = 0;
    // Swapping x and y makes it a turn about the other axis.
    for (const auto& [from, limit] :
         {std::pair{spot, corner}, {{spot.y, spot.x}, {corner.y, corner.x}}})
      for (const double way : {-sin, sin}) {
        const Spot right = turned(frame.projection, pivot, from, frame.nearness[i], way, cos);
        if (std::abs(right.x) > limit.x || std::abs(right.y) > limit.y) continue;
        const Spot found = turned(frame.projection, pivot, from, decoded[i], way, cos);
        const Spot off{found.x - right.x, found.y - right.y};
        worst = std::max(worst, off.x * off.x + off.y * off.y);
      }
    errors.push_back(static_cast<float>(std::sqrt(worst)));
  }
  return errors;
}

}  // namespace weft::test
