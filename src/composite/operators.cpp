#include "composite/operators.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/launch.h"
#include "image/pixels.h"

namespace weft::composite {
namespace {

template <class Pixel, const Pixel& empty>
constexpr PlaneFormat plane{sizeof(Pixel), [](void* pixels, int count) {
                              std::fill_n(static_cast<Pixel*>(pixels), count, empty);
                            }};

template <class Job>
void merge(Device device, const MergeRows& job, int rows) {
  launch(device, Job{job}, rows, row_grain(job.width));
}

constexpr Rgba8 no_color{};
constexpr Rgba16 transparent{};
constexpr float no_peak = -std::numeric_limits<float>::infinity();

constexpr std::array nearest_planes{plane<float, empty_depth>, plane<Rgba8, no_color>};
constexpr std::array over_planes{plane<Rgba16, transparent>};
constexpr std::array maximum_planes{plane<float, no_peak>};

}  // namespace

const Operator nearest_operator{nearest_planes, merge<NearestJob>};
const Operator over_operator{over_planes, merge<OverJob>};
const Operator maximum_operator{maximum_planes, merge<MaximumJob>};

}  // namespace weft::composite
