#include "composite/pixels/operators.kernel.h"
#include "composite/pixels/runs.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

using composite::MergeJob;

WEFT_KERNEL void merge(const MergeJob& job, const Stretch& stretch) {
#ifndef __CUDACC__
  if (job.blank.pixels)
    return stretch.sources == 0 ? fill_blocks(stretch, job.blank.pixels)
                                : merge_custom(stretch, job);
#endif
  if (stretch.sources == 0) {
    fill_words(stretch.color, job.blank.word, stretch.pixels * stretch.color_bytes / 4);
    if (stretch.depth)
      fill_words(stretch.depth, bit_cast<std::uint32_t>(+empty_depth), stretch.pixels);
  } else if (job.merge == Operator::nearest) {
    keep_nearest(stretch);
  } else if (job.merge == Operator::over) {
    blend(stretch);
  } else {
    keep_largest(stretch, job.sources[0].pixel.channel_bytes, job.blank.word);
  }
}

}  // namespace

// Packed rows are read as they are: the row is cut wherever any source's pixels begin or end.
template <>
WEFT_KERNEL void run(const MergeJob& job, std::int64_t item) {
  const composite::Row row = job.rows.at(item);
  if (!row.crosses(job.area)) return;
  Runs all_runs[composite::most_sources];
  for (int i = 0; i < job.source_count; ++i) all_runs[i].start(job.sources[i], row);

  Stretch stretch;
  stretch.color_bytes = job.target_bytes;
  for (int x = job.area.left; x < job.area.right; x += stretch.pixels) {
    int end = job.area.right;
    stretch.sources = 0;
    for (int i = 0; i < job.source_count; ++i) {
      Runs& runs = all_runs[i];
      while (runs.end <= x) runs.next();
      end = min(end, runs.begin > x ? runs.begin : runs.end);
      if (runs.begin <= x)
        stretch.inputs[stretch.sources++] = {runs.color_at(x), runs.depth_at(x),
                                             job.sources[i].pixel.color_bytes};
    }
    stretch.pixels = end - x;
    stretch.color = job.target.color_at(x, row, job.target_bytes);
    stretch.depth = job.target.depth_at(x, row);
    merge(job, stretch);
  }
}
WEFT_EXPORT_JOB(MergeJob);

}  // namespace weft::WEFT_TARGET
