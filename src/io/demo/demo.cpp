#include "io/demo/demo.h"

#include <charconv>
#include <optional>

#include "core/error.h"
#include "core/parallel.h"
#include "io/demo/knotted_flow.h"

namespace weft {
namespace {

constexpr std::string_view prefix = "demo:";
constexpr std::int64_t default_points = 160;
constexpr std::int64_t most_points = 1000000;
constexpr std::int64_t points_a_task = 65536;

std::optional<Index3> parse_size(std::string_view text) {
  std::vector<std::int64_t> counts;
  const char* end = text.data() + text.size();
  for (const char* at = text.data();;) {
    std::int64_t count = 0;
    const auto [after, error] = std::from_chars(at, end, count);
    if (error != std::errc{} || count < 1 || count > most_points) return std::nullopt;
    counts.push_back(count);
    if (after == end) break;
    if (*after != 'x' && *after != 'X') return std::nullopt;
    at = after + 1;
  }
  if (counts.size() == 1) return Index3{counts[0], counts[0], counts[0]};
  if (counts.size() == 3) return Index3{counts[0], counts[1], counts[2]};
  return std::nullopt;
}

Index3 points_asked_for(std::string_view path) {
  if (!path.starts_with(prefix)) return {default_points, default_points, default_points};
  if (const auto points = parse_size(path.substr(prefix.size()))) return *points;
  fail_usage(
      "{} is not a size of the demo\n  Use demo:N or demo:NXxNYxNZ, with 1 to {} points each.",
      path, most_points);
}

/// An axis with one point goes through the middle.
Grid grid_of(const Index3& points) {
  Grid grid{points};
  for (int axis = 0; axis < 3; ++axis) {
    if (points[axis] == 1) continue;
    grid.to_world.origin[axis] = -1;
    grid.to_world.axes[axis][axis] = 2 / static_cast<double>(points[axis] - 1);
  }
  return grid;
}

class DemoSource : public VolumeSource {
 public:
  // The fields are in the order of KnottedFlow::Quantity.
  explicit DemoSource(const Index3& points)
      : header_{"generated flow",
                grid_of(points),
                {{"dye"}, {"vorticity"}, {"speed"}, {"velocity", Association::point, 3}}} {
    header_.has_separate_planes = true;
  }

  [[nodiscard]] const VolumeHeader& header() const override { return header_; }

  void read(std::size_t field, std::size_t, const Box& box, std::span<std::byte> out,
            const Progress& progress) override {
    const Index3 size = box.size();
    const std::int64_t band_rows = points_a_task / size.x + 1;
    const std::int64_t bands_a_plane = (size.y + band_rows - 1) / band_rows;
    const auto fill_band = [&](std::int64_t band) {
      const Index3 low =
          box.low + Index3{0, band % bands_a_plane * band_rows, band / bands_a_plane};
      flow_.sample(static_cast<KnottedFlow::Quantity>(field), header_.grid,
                   Box{low, low + Index3{size.x, band_rows, 1}}.within(box),
                   reinterpret_cast<float*>(out.data()) +
                       box.offset(low) * header_.fields[field].components);
    };
    const std::int64_t bands = bands_a_plane * size.z;
    const std::int64_t batch = std::int64_t{256} * thread_count();
    for (std::int64_t done = 0; done < bands;) {
      const std::int64_t count = std::min(batch, bands - done);
      parallel_for(count, 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t band = begin; band < end; ++band) fill_band(done + band);
      });
      done += count;
      if (progress) progress(static_cast<double>(done) / static_cast<double>(bands));
    }
  }

 private:
  VolumeHeader header_;
  KnottedFlow flow_;
};

}  // namespace

Source open_demo(const DataSpec& spec) {
  return std::make_unique<DemoSource>(points_asked_for(spec.path));
}

}  // namespace weft
