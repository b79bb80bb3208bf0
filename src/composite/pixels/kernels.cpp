#include "composite/pixels/kernels.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/gpu.h"
#include "core/launch.h"

namespace weft::composite {
namespace {

/// A deep row's pixels cost about so many plain ones.
constexpr int deep_cost = 8;
constexpr int sampled_row_step = 64;

}  // namespace

template <class Job>
void Kernels::launch_rows(const Job& job, int rows, int width) const {
  constexpr int pixels_worth_a_thread = 1 << 14;
  launch(device_, job, rows, 1 + pixels_worth_a_thread / (width + 1));
  if (device_ == Device::cuda) gpu::finish();
}

std::uint32_t* Kernels::zeroed_counters() {
  counters_.fill_bytes(0);
  return counters_.data();
}

std::array<std::uint32_t, 4> Kernels::read_counters() const {
  std::array<std::uint32_t, 4> values{};
  memory::copy(counters_.on_gpu(), values.data(), counters_.data(), sizeof values);
  return values;
}

Rect Kernels::find_bounds(const Source& source, const Blank& blank) {
  const Rect all = source.drawn;
  std::uint32_t* counters = zeroed_counters();
  const auto search = [&](int row_step) {
    launch_rows(BoundsJob{source, blank, row_step, counters}, all.height() / row_step, all.width());
    const auto reaches = read_counters();
    const auto reach = [&](int side) { return static_cast<int>(reaches[side]); };
    return all.within(
        {all.right - reach(0), all.bottom - reach(1), all.left + reach(2), all.top + reach(3)});
  };
  // Packing and blending pass over narrow margins faster than a search can measure them.
  const Rect sampled = search(sampled_row_step);
  const auto pixels = [](const Rect& rect) { return Extent{rect.width(), rect.height()}.pixels(); };
  return 4 * pixels(sampled) > pixels(all) ? all : search(1);
}

void Kernels::close_gaps(const CloseGapsJob& job, int rows) const {
  launch_rows(job, rows, job.width);
}

Kernels::Packed Kernels::pack(const Form& form, const Rows& rows, const Source& source,
                              const Raster* mirror, std::byte* packed) {
  const int count = rows.turns.count();
  std::uint32_t* used = zeroed_counters();
  if (form.deep())
    launch_rows(PackRecordsJob{rows, source, packed, used}, count, source.drawn.width());
  else
    launch_rows(PackJob{rows, source, form.blank, mirror ? *mirror : Raster{}, packed, used,
                        device_ != Device::cuda && thread_count() == 1},
                count, source.drawn.width());
  const auto units = read_counters();
  const auto bytes = [&](std::size_t payload) {
    return form.shape(source.drawn, count).directory_bytes() + payload * packed_alignment;
  };
  return {bytes(units[0]), bytes(units[mirror ? 1 : 0])};
}

void Kernels::paste(const Rows& rows, const Source& source, const Raster& target) const {
  launch_rows(PasteJob{rows, source, target}, rows.turns.count(), source.drawn.width());
}

void Kernels::merge(const Form& from, const Form& to, const CustomOperator& custom,
                    const MergeRows& rows) const {
  const int count = rows.rows.turns.count();
  const int width = rows.area.width();
  if (to.deep())
    launch_rows(MergeRecordsJob{rows}, count, deep_cost * width);
  else if (from.deep())
    launch_rows(FlattenJob{rows}, count, deep_cost * width);
  else
    launch_rows(MergeJob{{from.merge, from.blank, custom.merge, custom.context}, rows}, count,
                width);
}

void Kernels::count_fragments(const FragmentLists& lists, std::span<std::uint32_t> counts) {
  if (row_counts_.size() < counts.size()) row_counts_.ensure(device_, counts.size());
  launch_rows(CountFragmentsJob{lists, row_counts_.data()}, lists.area.height(),
              lists.area.width());
  memory::copy(row_counts_.on_gpu(), counts.data(), row_counts_.data(), counts.size_bytes());
  const auto invalid = std::ranges::find(counts, CountFragmentsJob::invalid);
  if (invalid != counts.end())
    fail_usage("in row {} the starts of a deep image fall, or lie past its {} fragments",
               lists.area.top + (invalid - counts.begin()), lists.fragment_count);
}

void Kernels::load_fragments(const LoadFragmentsJob& job) const {
  launch_rows(job, job.rows.turns.count(), deep_cost * job.lists.area.width());
}

}  // namespace weft::composite
