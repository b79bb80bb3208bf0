#include "composite/pixels/deep_jobs.h"
#include "composite/pixels/operators.kernel.h"

namespace weft::WEFT_TARGET {
namespace {

using namespace composite;

WEFT_KERNEL bool in_front(const Record& a, const Record& b) {
  if (a.x != b.x) return a.x < b.x;
  return a.depth != b.depth ? a.depth < b.depth : a.first < b.first;
}

struct RecordRow {
  PackedRow* entry;
  Record* records;
};

WEFT_KERNEL RecordRow record_row(std::byte* packed, int index) {
  PackedRow* entry = deep_shape(0).entry(packed, index);
  return {entry, reinterpret_cast<Record*>(pixels_of(packed, *entry))};
}

WEFT_KERNEL Rgba16 over(Rgba16 front, Rgba16 back) {
  const auto channel = [&](std::uint32_t near, std::uint32_t far) {
    return static_cast<std::uint16_t>(
        min(near + (far * (65535U - front.a) + 32767) / 65535, 65535U));
  };
  return {channel(front.r, back.r), channel(front.g, back.g), channel(front.b, back.b),
          channel(front.a, back.a)};
}

/// Appends a record, unless it is hidden or continues the one before.
WEFT_KERNEL void append(Record* records, std::uint32_t& count, const Record record) {
  if (count > 0 && records[count - 1].x == record.x) {
    Record& last = records[count - 1];
    if (last.color.a == 65535) return;
    if (last.next >= 0 && last.next == record.first) {
      last.color = over(last.color, record.color);
      last.next = record.next;
      return;
    }
  }
  records[count++] = record;
}

/// The records of all sources in one row, from front to back.
class Interleaved {
 public:
  WEFT_KERNEL Interleaved(const MergeRows& job, Row row) {
    for (int i = 0; i < job.source_count; ++i) {
      const Source& source = job.sources[i];
      if (!row.crosses(source.drawn)) continue;
      const RecordRow theirs = record_row(source.raster.color, row.turn - source.raster.top);
      if (theirs.entry->count == 0) continue;
      lists_[count_++] = {theirs.records, theirs.records + theirs.entry->count};
      total_ += theirs.entry->count;
    }
  }

  /// Moves the list that lies at `target`, if one does, so far back that writing cannot overtake
  /// it.
  WEFT_KERNEL void make_room(Record* target) {
    for (int i = 0; i < count_; ++i) {
      if (lists_[i].next != target) continue;
      Record* to = target + total_;
      for (const Record* from = lists_[i].end; from != target;) *--to = *--from;
      lists_[i] = {to, target + total_};
      return;
    }
  }

  /// Null after the last.
  WEFT_KERNEL const Record* take() {
    if (count_ == 0) return nullptr;
    int first = 0;
    for (int i = 1; i < count_; ++i)
      if (in_front(*lists_[i].next, *lists_[first].next)) first = i;
    const Record* record = lists_[first].next++;
    if (lists_[first].next == lists_[first].end)
      for (--count_; first < count_; ++first) lists_[first] = lists_[first + 1];
    return record;
  }

 private:
  struct List {
    const Record* next;
    const Record* end;
  } lists_[most_sources];
  int count_ = 0;
  std::uint32_t total_ = 0;
};

}  // namespace

template <>
WEFT_KERNEL void run(const CountFragmentsJob& job, std::int64_t item) {
  const int width = job.lists.area.width();
  const std::uint32_t* starts = job.lists.starts_of(job.lists.area.top + static_cast<int>(item));
  Mask falls{};
  for (int x = 0; x < width; x += lanes)
    falls |= load_first<Uint>(starts + x + 1, width - x) < load_first<Uint>(starts + x, width - x);
  const bool valid = !any(falls) && starts[width] <= job.lists.fragment_count;
  job.counts[item] = valid ? starts[width] - starts[0] : CountFragmentsJob::invalid;
}
WEFT_EXPORT_JOB(CountFragmentsJob);

template <>
WEFT_KERNEL void run(const LoadFragmentsJob& job, std::int64_t item) {
  const Row row = job.rows.at(item);
  const Rect area = job.lists.area;
  if (!row.crosses(area)) return;
  const RecordRow target = record_row(job.packed, row.turn);
  const std::uint32_t* starts = job.lists.starts_of(row.y);
  std::uint32_t count = 0;
  for (int x = area.left; x < area.right; ++x, ++starts) {
    Record* const sorted = target.records + count;
    Record* end = sorted;
    for (std::uint32_t i = starts[0]; i < starts[1]; ++i) {
      const Fragment fragment = job.lists.fragments[i];
      if (fragment.depth != fragment.depth) continue;  // NOLINT(misc-redundant-expression): NaN
      const Record record{x, fragment.depth, fragment.color, fragment.first, fragment.next};
      Record* place = end++;
      for (; place != sorted && in_front(record, place[-1]); --place) *place = place[-1];
      *place = record;
    }
    for (const Record* record = sorted; record != end; ++record)
      append(target.records, count, *record);
  }
  target.entry->count = count;
}
WEFT_EXPORT_JOB(LoadFragmentsJob);

template <>
WEFT_KERNEL void run(const PackRecordsJob& job, std::int64_t item) {
  const Row row = job.rows.at(item);
  const PackedShape shape = deep_shape(job.rows.turns.count());
  const RecordRow from = record_row(job.source.raster.color, row.turn - job.source.raster.top);
  const std::uint32_t count = row.crosses(job.source.drawn) ? from.entry->count : 0;
  const auto units = [](std::size_t bytes) {
    return static_cast<std::uint32_t>(bytes / packed_alignment);
  };
  const PackedRow entry{
      units(shape.directory_bytes()) + crew_reserve(job.used, units(shape.row_bytes(count))),
      count};
  *shape.entry(job.packed, static_cast<int>(item)) = entry;
  crew_copy(pixels_of(job.packed, entry), from.records, count * sizeof(Record));
}
WEFT_EXPORT_JOB(PackRecordsJob);

template <>
WEFT_KERNEL void run(const MergeRecordsJob& job, std::int64_t item) {
  const Row row = job.rows.at(item);
  if (!row.crosses(job.area)) return;
  const RecordRow target = record_row(job.target.color, row.turn);
  Interleaved all(job, row);
  all.make_room(target.records);
  std::uint32_t count = 0;
  while (const Record* record = all.take()) append(target.records, count, *record);
  target.entry->count = count;
}
WEFT_EXPORT_JOB(MergeRecordsJob);

template <>
WEFT_KERNEL void run(const FlattenJob& job, std::int64_t item) {
  const Row row = job.rows.at(item);
  if (!row.crosses(job.area)) return;
  Interleaved all(job, row);
  const Record* record = all.take();
  while (record && record->x < job.area.left) record = all.take();
  for (int x = job.area.left; x < job.area.right; x += lanes) {
    const int count = min(job.area.right - x, lanes);
    float sums[4][lanes] = {};
    for (; record && record->x < x + count; record = all.take()) {
      const int at = record->x - x;
      const float through = (1.f - sums[3][at]) * (1.f / 65535);
      sums[0][at] += through * record->color.r;
      sums[1][at] += through * record->color.g;
      sums[2][at] += through * record->color.b;
      sums[3][at] += through * record->color.a;
    }
    store_colors(
        job.target.color_at(x, row, job.target_bytes), job.target_bytes,
        {{load<Float>(sums[0]), load<Float>(sums[1]), load<Float>(sums[2])}, load<Float>(sums[3])},
        count);
  }
}
WEFT_EXPORT_JOB(FlattenJob);

}  // namespace weft::WEFT_TARGET
